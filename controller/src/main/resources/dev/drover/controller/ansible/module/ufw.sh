# Ansible's ufw module. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

# Runs ufw with these options, and the rule.
with_rule() {
  [ "$route" != true ] || set -- "$@" route
  if [ "$delete" = true ]; then set -- "$@" delete; else set -- "$@" ${insert:+insert "$insert"}; fi
  set -- "$@" "$rule" ${direction:+"$direction"} ${interface:+on "$interface"} \
    ${interface_in:+in on "$interface_in"} ${interface_out:+out on "$interface_out"}
  [ "$log" != true ] || set -- "$@" log
  ufw "$@" from "${from_ip:-any}" ${from_port:+port "$from_port"} to "${to_ip:-any}" ${to_port:+port "$to_port"} \
    ${proto:+proto "$proto"} ${name:+app "$name"} ${comment:+comment "$comment"}
}

# A dry run prints the table of each address family that it would write.
has_rule() {
  tried=$(with_rule --dry-run) || return
  set --
  case $tried in *:ufw-user-input*) set -- /etc/ufw/user.rules ;; esac
  case $tried in *:ufw6-user-input*) set -- "$@" /etc/ufw/user6.rules ;; esac
  [ "$(printf '%s\n' "$tried" | grep '^### tuple')" = "$(grep -h '^### tuple' /dev/null "$@")" ]
}

has_state() {
  case $state in
    enabled) ufw status | grep -qx 'Status: active' ;;
    disabled) ufw status | grep -qx 'Status: inactive' ;;
    *) false ;;
  esac
}

# These two read the settings, as the status tells nothing of a firewall that is not active.
has_default() {
  case ${direction:-incoming} in
    incoming) chain=INPUT ;;
    outgoing) chain=OUTPUT ;;
    routed) chain=FORWARD ;;
    *) return 1 ;;
  esac
  target=$(echo "$default" | sed 's/^allow$/ACCEPT/; s/^deny$/DROP/; s/^reject$/REJECT/')
  grep -qxE "DEFAULT_${chain}_POLICY=\"?$target\"?" /etc/default/ufw
}

has_logging() {
  level=$(sed -n 's/^LOGLEVEL=//p' /etc/ufw/ufw.conf | tr -d '"')
  [ "$level" = "$logging" ] || { [ "$logging" = on ] && [ "$level" != off ]; }
}

has_firewall() {
  { [ -z "$state" ] || has_state; } && { [ -z "$default" ] || has_default; } &&
    { [ -z "$rule" ] || has_rule; } && { [ -z "$logging" ] || has_logging; }
}

make_firewall() {
  set -e
  case $state in
    '') ;;
    enabled | disabled) ufw --force "${state%d}" ;;
    reloaded) ufw reload ;;
    reset) ufw --force reset ;;
    *) echo "there is no state $state" >&2 && exit 1 ;;
  esac
  [ -z "$default" ] || ufw default "$default" ${direction:+"$direction"}
  [ -z "$rule" ] || with_rule
  [ -z "$logging" ] || ufw logging "$logging"
}
