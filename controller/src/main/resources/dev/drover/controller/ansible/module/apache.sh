# Ansible's apache2_module module, for Debian and its kin. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

# a2query ends with 1 for a module that was never enabled, and with 32 or 33 for one that no longer is.
has_module() {
  a2query -q -m "$name"
  case $state:$? in
    absent:1 | absent:3[23] | :0 | present:0) ;;
    *) return 1 ;;
  esac
}

make_module() {
  [ "$force" != true ] || set -- --force
  if [ "$state" = absent ]; then a2dismod "$@" -- "$name"; else a2enmod -- "$name"; fi
}
