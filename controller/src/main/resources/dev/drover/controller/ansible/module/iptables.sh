# Ansible's iptables module. Its arguments are in the environment, and its lists have commas.
# shellcheck shell=sh disable=SC2154,SC2034

set -f
case $ip_version in
  '' | ipv4) tool=iptables icmp=--icmp-type ;;
  ipv6) tool=ip6tables icmp=--icmpv6-type ;;
  *) echo "ip_version is ipv4 or ipv6, not $ip_version" >&2 && exit 2 ;;
esac
[ -z "$jump" ] && [ -n "$reject_with" ] && rejection=REJECT || rejection=
[ -z "$log_prefix$log_level" ] || : "${jump:=LOG}"
case ,$match, in
  *,conntrack,*) tracking='' states=--ctstate ;;
  *,state,*) tracking='' states=--state ;;
  *) tracking=${ctstate:+conntrack} states=--ctstate ;;
esac
multiport=${destination_ports:+multiport} commented=${comment:+comment} limited=
[ -z "$limit$limit_burst" ] || limited=limit

in_table() {
  "$tool" --wait --table "${table:-filter}" "$@"
}

# Runs the tool with the rule as its last arguments. Two rules are the same only if their matches are in the same order.
with_rule() {
  for part in protocol:-p source:-s destination:-d match: jump:-j log_prefix:--log-prefix log_level:--log-level \
    to_destination:--to-destination multiport:-m destination_ports:--dports to_source:--to-source goto:-g in_interface:-i \
    out_interface:-o source_port:--sport destination_port:--dport to_ports:--to-ports tracking:-m ctstate:$states limited:-m \
    limit:--limit limit_burst:--limit-burst rejection:-j reject_with:--reject-with icmp_type:$icmp commented:-m comment:--comment; do
    eval "value=\$${part%%:*}"
    case $part:$value in
      match::*) for module in $(echo "$match" | tr , ' '); do set -- "$@" -m "$module"; done ;;
      "$part":) ;;
      "$part":!*) set -- "$@" ! "${part#*:}" "${value#!}" ;;
      *) set -- "$@" "${part#*:}" "$value" ;;
    esac
  done
  in_table "$@"
}

has_rule() {
  if [ -n "$policy" ]; then
    in_table --list-rules "$chain" | grep -qxF -- "-P $chain $policy"
  elif [ "$state" = absent ]; then
    with_rule --check "$chain"
    [ $? = 1 ]
  else
    with_rule --check "$chain"
  fi
}

make_rule() {
  if [ -n "$policy" ]; then
    in_table --policy "$chain" "$policy"
  elif [ "$state" = absent ]; then
    while with_rule --check "$chain"; do with_rule --delete "$chain" || return; done
  elif [ "$action" = insert ]; then
    with_rule --insert "$chain" ${rule_num:+"$rule_num"}
  else
    with_rule --append "$chain"
  fi
}
