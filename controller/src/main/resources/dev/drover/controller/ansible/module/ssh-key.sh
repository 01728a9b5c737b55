# The key that Ansible's user module generates. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

: "${ssh_key_type:=rsa}" "${ssh_key_file:=.ssh/id_$ssh_key_type}"
account=$(getent passwd "$name")
case $ssh_key_file in
  /*) key=$ssh_key_file ;;
  *) key=$(echo "$account" | cut -d: -f6)/$ssh_key_file ;;
esac

# A user that is absent needs none.
has_key() {
  [ -z "$account" ] || [ -e "$key" ] || [ -e "$key.pub" ]
}

# The user does it, so that no link in its home can lead root astray.
make_key() {
  set -e
  [ "${ssh_key_bits:-0}" = 0 ] || set -- -b "$ssh_key_bits"
  runuser --user "$name" -- mkdir -p -m 700 -- "${key%/*}"
  runuser --user "$name" -- ssh-keygen -q -t "$ssh_key_type" "$@" -N '' -f "$key" \
    -C "${ssh_key_comment-ansible-generated on $(uname -n)}"
}
