# Ansible's capabilities module. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

# The file's other capabilities stay. A name with a bare = clears that one.
wanted() {
  now=$(getcap "$path") || return
  printf '%s %s=' "${now#"$path"}" "${capability%%[-+=]*}"
  [ "$state" = absent ] || printf ' %s' "$capability"
}

has_capability() {
  setcap -q -v "$(wanted)" "$path"
}

make_capability() {
  setcap "$(wanted)" "$path"
}
