# Ansible's git module. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

: "${version:=HEAD}"
case $dest in
  \~/*) dest=$HOME/${dest#??} ;;
esac
export GIT_OPTIONAL_LOCKS=0 GIT_TERMINAL_PROMPT=0
if [ -n "$key_file" ] || [ "$accept_hostkey" = true ]; then
  export GIT_SSH_COMMAND="ssh -o BatchMode=yes${key_file:+ -o IdentitiesOnly=yes -i \"\$key_file\"}"
  [ "$accept_hostkey" != true ] || GIT_SSH_COMMAND="$GIT_SSH_COMMAND -o StrictHostKeyChecking=accept-new"
fi

here() {
  git -C "$dest" "$@"
}

# Sets $commit, and $ref unless the version is a commit itself.
resolve() {
  refs=$(git ls-remote --symref -- "$repo") || return
  ref=$(printf '%s\n' "$refs" | version=$version awk '
    $1 == "ref:" && $3 == ENVIRON["version"] { print $2; exit }
    $2 == "refs/heads/" ENVIRON["version"] || $2 == "refs/tags/" ENVIRON["version"] { print $2; exit }')
  commit=$(printf '%s\n' "$refs" | ref=$ref awk '
    $1 != "ref:" && ($2 == ENVIRON["ref"] || $2 == ENVIRON["ref"] "^{}") { last = $1 } END { print last }')
  : "${commit:=$version}"
}

is_clean() {
  changes=$(here status --porcelain --untracked-files=no) && [ -z "$changes" ]
}

has_checkout() {
  [ -e "$dest/.git" ] || return
  [ "$update" != false ] || return 0
  is_clean && [ "$(here config remote.origin.url)" = "$repo" ] && resolve &&
    [ "$(here rev-parse HEAD)" = "$(here rev-parse --verify --quiet --end-of-options "$commit^{commit}")" ]
}

make_checkout() {
  set -e
  resolve
  # A commit cannot be asked for by name, so its whole history is fetched.
  [ -n "$ref" ] || depth=
  if [ ! -e "$dest/.git" ]; then
    git -c advice.detachedHead=false clone --quiet ${depth:+--depth "$depth"} ${ref:+--branch "${ref#refs/*/}"} -- "$repo" "$dest"
  elif [ "$force" = true ] || is_clean; then
    here remote set-url origin -- "$repo"
    case $ref in
      refs/heads/*) wanted=+$ref:refs/remotes/origin/${ref#refs/heads/} ;;
      *) wanted=${ref:++$ref:$ref} ;;
    esac
    [ -n "$depth" ] || here fetch --quiet --force --tags origin
    [ -z "$wanted" ] || here fetch --quiet ${depth:+--depth "$depth"} origin "$wanted"
  else
    echo "$dest has local changes, and force is not set" >&2
    exit 1
  fi
  commit=$(here rev-parse --verify --end-of-options "$commit^{commit}")
  case $ref in
    refs/heads/*) here checkout --quiet --force -B "${ref#refs/heads/}" "$commit" ;;
    *) here checkout --quiet --force --detach "$commit" ;;
  esac
  [ "$recursive" = false ] || here submodule --quiet update --init --recursive
}
