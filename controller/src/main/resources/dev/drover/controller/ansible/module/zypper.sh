# Ansible's zypper_repository module. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

file=/etc/zypp/repos.d/$name.repo

# says KEY VALUE DEFAULT
says() {
  found=$(sed -n "s/^$1=//p" "$file")
  found=${found:-$3}
  [ "${found%/}" = "${2%/}" ]
}

# 0 if $1 is $2, and otherwise 1.
unless() {
  [ "$1" = "$2" ] && echo 0 || echo 1
}

has_repository() {
  if [ "$state" = absent ]; then
    [ ! -e "$file" ]
  else
    [ -e "$file" ] && says baseurl "$repo" && says enabled "$(unless "$enabled" false)" 1 &&
      says autorefresh "$(unless "$autorefresh" false)" 0 && says gpgcheck "$(unless "$disable_gpg_check" true)" 1 &&
      { [ -z "$priority" ] || says priority "$priority" 99; } && { [ -z "$description" ] || says name "$description"; }
  fi
}

make_repository() {
  set -e
  [ ! -e "$file" ] || zypper --non-interactive removerepo -- "$name"
  [ "$state" != absent ] || return 0
  set -- --check ${description:+--name "$description"} ${priority:+--priority "$priority"}
  [ "$enabled" != false ] || set -- "$@" --disable
  [ "$autorefresh" = false ] || set -- "$@" --refresh
  if [ "$disable_gpg_check" = true ]; then set -- "$@" --no-gpgcheck; else set -- "$@" --gpgcheck; fi
  zypper --non-interactive addrepo "$@" -- "$repo" "$name"
  if [ "$auto_import_keys" = true ] && ! zypper --non-interactive --gpg-auto-import-keys refresh --force -- "$name"; then
    # Otherwise the next run would find nothing to do.
    zypper --non-interactive removerepo -- "$name"
    exit 1
  fi
}
