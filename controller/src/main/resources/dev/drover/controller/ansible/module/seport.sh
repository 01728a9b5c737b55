# Ansible's seport module. Its arguments are in the environment; $ports is words, split on purpose.
# shellcheck shell=sh disable=SC2154

set -f

# The types that list the port or range $1 itself.
types_of() {
  printf '%s\n' "$table" | tr -d , | port=$1 awk '
    $2 == ENVIRON["proto"] { for (i = 3; i <= NF; i++) if ($i == ENVIRON["port"]) print $1 }'
}

holds() {
  found=absent
  ! types_of "$1" | grep -qxF -- "$setype" || found=present
  [ "$found" = "${state:-present}" ]
}

has_ports() {
  table=$(semanage port --list --noheading) || return
  for one in $ports; do
    holds "$one" || return
  done
}

make_ports() {
  set -e
  table=$(semanage port --list --noheading)
  for one in $ports; do
    if holds "$one"; then
      continue
    elif [ "$state" = absent ]; then
      semanage port --delete --proto "$proto" -- "$one"
    elif [ -z "$(types_of "$one")" ]; then
      semanage port --add --type "$setype" --proto "$proto" -- "$one"
    else
      semanage port --modify --type "$setype" --proto "$proto" -- "$one"
    fi
  done
}
