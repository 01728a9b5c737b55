# Ansible's acl module. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

set_entry() {
  [ "$default" != true ] || set -- "$@" --default
  [ "$recursive" != true ] || set -- "$@" --recursive
  if [ "$state" = absent ]; then
    setfacl "$@" --remove "$etype:$entity" -- "$path"
  else
    setfacl "$@" --modify "$etype:$entity:$permissions" -- "$path"
  fi
}

# A trial prints `*,*` for each path that it would leave as it is.
has_entry() {
  trial=$(set_entry --test) && ! printf '%s\n' "$trial" | grep -qv ': \*,\*$'
}

make_entry() {
  set_entry
}
