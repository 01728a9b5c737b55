# Ansible's pip module. Its arguments are in the environment; the commands and $extra_args are words, split on purpose.
# shellcheck shell=sh disable=SC2154,SC2086

set -f
[ "$break_system_packages" != true ] || export PIP_BREAK_SYSTEM_PACKAGES=1
case $state:$name in
  */* | *.whl* | *.zip* | *.tar.gz*) echo 'a file or a URL is not supported' >&2 && exit 1 ;;
  :* | present:* | absent:*) ;;
  *) echo "there is no state $state" >&2 && exit 1 ;;
esac
case $virtualenv in
  '' | /*) ;;
  *) echo "$virtualenv is not an absolute path" >&2 && exit 1 ;;
esac

# Runs pip, with the requirements as its last arguments. A comma starts one, unless it is part of one.
with_requirements() {
  while read -r requirement; do
    [ -z "$requirement" ] || set -- "$@" "$requirement${version:+==$version}"
  done <<END
$(printf '%s\n' "$name" | sed '/\[/!s/, *\([[:alpha:]]\)/\n\1/g')
END
  if [ -n "$virtualenv" ]; then "$virtualenv/bin/pip" "$@"; else ${executable:-python3 -m pip} "$@"; fi
}

# With no index and no settings, pip has nothing to install from, so it succeeds only if all is there.
has_packages() {
  [ -z "$virtualenv" ] || [ -e "$virtualenv/bin/activate" ] || return
  if [ "$state" = absent ]; then
    name=$(printf '%s\n' "$name" | sed 's/[<>=!~][^,]*//g') version=''
    if with_requirements show --quiet --; then return 1; fi
  else
    PIP_CONFIG_FILE=/dev/null PIP_FIND_LINKS='' PIP_BREAK_SYSTEM_PACKAGES=1 with_requirements install --quiet --no-index --
  fi
}

make_packages() {
  set -e
  if [ -n "$virtualenv" ] && [ ! -e "$virtualenv/bin/activate" ]; then
    [ "$virtualenv_site_packages" != true ] || set -- --system-site-packages
    ${virtualenv_command:-virtualenv} "$@" ${virtualenv_python:+"-p$virtualenv_python"} "$virtualenv"
  fi
  if [ "$state" = absent ]; then
    with_requirements uninstall --yes $extra_args --
  else
    with_requirements install $extra_args --
  fi
}
