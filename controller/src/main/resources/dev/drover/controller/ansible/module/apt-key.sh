# Ansible's apt_key module, with an id. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

export APT_KEY_DONT_WARN_ON_DANGEROUS_USAGE=1

keys() {
  apt-key ${keyring:+--keyring "$keyring"} "$@"
}

# An id is the end of a fingerprint. As in Ansible, a key that has expired does not count.
has_key() {
  list=
  if [ -z "$keyring" ] || [ -e "$keyring" ]; then
    list=$(keys adv --list-public-keys --with-colons) || return
  fi
  found=$(printf '%s\n' "$list" | awk -F: '
    BEGIN { id = toupper(ENVIRON["id"]); sub(/^0X/, "", id) }
    $1 == "pub" || $1 == "sub" { expired = $2 == "e" }
    $1 == "fpr" && !expired && length(id) >= 8 && substr($10, length($10) - length(id) + 1) == id { found = 1 }
    END { print found ? "present" : "absent" }')
  [ "$found" = "${state:-present}" ]
}

make_key() {
  set -e
  if [ "$state" = absent ]; then
    keys del "$id"
  elif [ -n "$keyserver" ]; then
    keys adv --no-tty --keyserver "$keyserver" --recv -- "$id"
  elif [ -n "$url" ]; then
    folder=$(mktemp -d)
    trap 'rm -r "$folder"' EXIT
    /usr/lib/apt/apt-helper download-file "$url" "$folder/key"
    keys add "$folder/key"
  elif [ -n "$file" ]; then
    keys add - <"$file"
  else
    printf '%s\n' "$data" | keys add -
  fi
}
