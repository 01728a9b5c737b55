# Ansible's firewalld module. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

# The end of the options --add-, --remove- and --query-. Ansible takes only one of these arguments.
subject=${service:+service=$service}${port:+port=$port}${protocol:+protocol=$protocol}${rich_rule:+rich-rule=$rich_rule}
subject=$subject${source:+source=$source}${interface:+interface=$interface}${icmp_block:+icmp-block=$icmp_block}
subject=$subject${masquerade:+masquerade}

wanted=no
[ "$state" != enabled ] || wanted=yes
if [ "$masquerade" = false ]; then
  if [ $wanted = yes ]; then wanted=no; else wanted=yes; fi
fi

# Where the setting belongs: runtime, permanent, or offline, which is permanent with no daemon.
places() {
  if systemctl --quiet is-active firewalld; then
    [ "$permanent" != true ] || echo permanent
    [ "$permanent" = true ] && [ "$immediate" != true ] || echo runtime
  else
    [ "$permanent" != true ] || echo offline
    [ "$permanent" = true ] && { [ "$immediate" != true ] || [ "$offline" = true ]; } || echo runtime
  fi
}

# tell PLACE OPTION
tell() {
  case $1 in
    runtime) firewall-cmd ${zone:+"--zone=$zone"} "$2" ;;
    permanent) firewall-cmd --permanent ${zone:+"--zone=$zone"} "$2" ;;
    offline) firewall-offline-cmd "--zone=${zone:-$(firewall-offline-cmd --get-default-zone)}" "$2" ;;
  esac
}

# Advice about zones may come before the answer.
holds() {
  [ "$(tell "$1" "--query-$subject" | tail -n 1)" = $wanted ]
}

has_setting() {
  for place in $(places); do
    holds "$place" || return
  done
}

make_setting() {
  set -e
  for place in $(places); do
    ! holds "$place" || continue
    case $wanted:$place:$subject in
      yes:*:interface=*) tell "$place" "--change-$subject" ;;
      yes:*) tell "$place" "--add-$subject" ;;
      no:offline:service=*) tell "$place" "--remove-service-from-zone=$service" ;;
      no:*) tell "$place" "--remove-$subject" ;;
    esac
  done
}
