# Ansible's apt module with only autoremove. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

has_no_leftovers() {
  [ "$autoremove" = true ] || return 0
  trial=$(apt-get --simulate autoremove) && ! printf '%s\n' "$trial" | grep -q '^Remv '
}

make_no_leftovers() {
  [ "$purge" != true ] || set -- --purge
  DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes --option=DPkg::Lock::Timeout=600 "$@" autoremove
}
