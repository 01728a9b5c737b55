# Ansible's apt module with policy_rc_d. Its arguments are in the environment; $name is words, split on purpose.
# shellcheck shell=sh disable=SC2154,SC2086

set -f
policy=/usr/sbin/policy-rc.d
mark='# Only while Drover installs packages.'

# It also counts as due after a crash has left the policy in place.
has_packages() {
  ! grep -qsxF "$mark" $policy || return
  for package in $name; do
    [ "$(dpkg-query --show --showformat '${db:Status-Status}' -- "$package" 2>/dev/null)" = installed ] || return
  done
}

restore_policy() {
  ! grep -qsxF "$mark" $policy || rm $policy
  [ ! -e $policy.drover-saved ] || mv $policy.drover-saved $policy
}

make_packages() {
  set -e
  restore_policy
  if [ -n "$policy_rc_d" ]; then
    trap restore_policy EXIT
    [ ! -e $policy ] || mv $policy $policy.drover-saved
    printf '#!/bin/sh\n%s\nexit %d\n' "$mark" "$policy_rc_d" >$policy
    chmod 755 $policy
  fi
  # A repository that is down stops only the packages that it has.
  apt-get update --quiet || true
  DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --option=DPkg::Lock::Timeout=600 \
    --option=Dpkg::Options::=--force-confdef --option=Dpkg::Options::=--force-confold -- $name
}
