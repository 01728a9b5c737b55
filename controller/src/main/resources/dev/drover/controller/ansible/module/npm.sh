# Ansible's npm module. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

case $path in
  \~/*) path=$HOME/${path#??} ;;
esac
[ "$global" != true ] || export npm_config_global=true
[ "$ignore_scripts" != true ] || export npm_config_ignore_scripts=true
[ "$unsafe_perm" != true ] || export npm_config_unsafe_perm=true
[ "$production" != true ] || export npm_config_production=true
[ -z "$registry" ] || export npm_config_registry="$registry"
[ "$state" != absent ] || version=
package=${name:+$name${version:+@$version}}

# Even a question leaves a log in npm's cache.
is_installed() (
  cd -- "${path:-/}" 2>/dev/null && cache=$(mktemp -d) || exit
  trap 'rm -r "$cache"' EXIT
  "${executable:-npm}" ls --cache="$cache" --no-update-notifier --depth=0 -- ${package:+"$package"} >/dev/null
)

has_package() {
  found=absent
  ! is_installed || found=present
  [ "$found" = "${state:-present}" ]
}

make_package() {
  set -e
  [ "$global" = true ] || : "${path:?is needed without global}"
  mkdir -p -- "${path:-/}"
  cd -- "${path:-/}"
  case $state in
    '' | present) "${executable:-npm}" install -- ${package:+"$package"} ;;
    absent) "${executable:-npm}" uninstall -- "${name:?is missing}" ;;
    *) echo "there is no state $state" >&2 && exit 1 ;;
  esac
}
