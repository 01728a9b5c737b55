# What Ansible's file, copy and template modules do and no resource can. Their arguments are in the environment.
# shellcheck shell=sh disable=SC2154

case ${path-$dest} in
  /*[!/]*) ;;
  *) echo "${path-$dest} is not an absolute path below /" >&2 && exit 1 ;;
esac

# With five digits, chmod also clears a directory's set-group-ID bit.
[ -z "$mode" ] || mode=$(printf %05o "0${mode#0o}") || exit

# Whether all that `find "$@"` finds has the owners and the mode.
has_attributes() {
  other=$(find "$@" \( -false ${owner:+-o ! -user "$owner"} ${group:+-o ! -group "$group"} \
    ${mode:+-o ! -type l ! -perm "$mode"} \) -print -quit) && [ -z "$other" ]
}

# Gives them to $target. Its arguments are options of chown and chmod.
set_attributes() {
  [ -z "$owner$group" ] || chown "$@" "$owner${group:+:$group}" "$target"
  [ -z "$mode" ] || chmod "$@" "$mode" "$target"
}

has_tree() {
  has_attributes "$path/"
}

make_tree() {
  set -e
  target=$path/
  set_attributes -R --
}

# $bits is what $symbols turns on and off: first where an X counts, and then where it does not.
has_mode() {
  set -- -H "$path"
  [ "$recurse" = true ] || set -- "$@" -maxdepth 0
  kinds=$(find "$@" ! -type l -printf '%y 0%m\n') || return
  echo "$kinds" | sort -u | while read -r type had; do
    # shellcheck disable=SC2086
    set -- $bits
    [ "$type" = d ] || [ $((had & 0111)) != 0 ] || shift 2
    [ $(((had | 0$1) & ~0$2)) = $((had)) ] || exit
  done
}

make_mode() {
  umask 022
  [ "$recurse" != true ] || set -- -R
  chmod "$@" -- "$symbols" "$path"
}

has_directory() {
  [ -d "$path" ] && has_attributes "$path/" -maxdepth 0
}

# Each parent that is missing gets the same mode and owners.
make_directory() {
  set -e
  target=$path
  [ ! -d "$path" ] || set_attributes --
  while [ ! -d "$path" ]; do
    target=$path
    while [ ! -e "$(dirname -- "$target")" ]; do target=$(dirname -- "$target"); done
    mkdir -- "$target"
    set_attributes --
  done
}

has_nothing() {
  [ ! -e "$path" ] && [ ! -L "$path" ]
}

make_nothing() {
  rm -rf -- "$path"
}

find_target() {
  target=$dest
  case $dest in
    */) target=$dest${src##*/} ;;
    *) [ ! -d "$dest" ] || target=$dest/${src##*/} ;;
  esac
}

has_copy() {
  find_target
  if [ "$force" = false ]; then
    [ -e "$target" ]
  else
    [ ! -L "$target" ] && cmp -s -- "$src" "$target" && has_attributes "$target"
  fi
}

make_copy() {
  set -e
  [ -f "$src" ] || { echo "$src is not a file" >&2 && exit 1; }
  find_target
  replace_target <"$src"
}

has_content() {
  printf %s "$content" | src=- has_copy
}

make_content() {
  set -e
  target=$dest
  printf %s "$content" | replace_target
}

# Puts its input in the place of $target.
replace_target() {
  final=$target
  mkdir -p -- "${final%/*}/"
  target=$(mktemp -- "${final%/*}/.drover-XXXXXX")
  trap 'rm -f -- "$target"' EXIT
  cat >"$target"
  if [ -f "$final" ] && [ ! -L "$final" ]; then
    chown --reference="$final" -- "$target"
    : "${mode:=$(stat -c %a -- "$final")}"
  fi
  : "${mode:=644}"
  set_attributes --
  sync -- "$target"
  mv -fT -- "$target" "$final"
}
