# Ansible's pacman module. Its arguments are in the environment; $name is words, split on purpose.
# shellcheck shell=sh disable=SC2154,SC2086

set -f

# The names that are not as they should be.
due() {
  installed=$(pacman --query --quiet) || [ $? = 1 ] || return
  for package in $name; do
    if [ "$state" = absent ]; then
      ! printf '%s\n' "$installed" | grep -qxF -- "$package" || echo "$package"
    else
      pacman --deptest -- "$package" >/dev/null || echo "$package"
    fi
  done
}

has_packages() {
  names=$(due) && [ -z "$names" ]
}

make_packages() {
  set -e
  names=$(due)
  [ "$update_cache" != true ] || pacman --sync --refresh
  if [ "$state" = absent ]; then
    pacman --remove --noconfirm --noprogressbar -- $names
  else
    pacman --sync --needed --noconfirm --noprogressbar -- $names
  fi
}
