#!/bin/sh
# Installs k3s-selinux from the signed repository of k3s's makers, which is known for this one transaction only.
set -eu
site=https://rpm.rancher.io
if [ -e /run/ostree-booted ] || [ -x /usr/sbin/transactional-update ]; then
  echo 'this system takes packages only with a reboot: add k3s-selinux to its packages, or to its image' >&2
  exit 1
elif command -v dnf >/dev/null; then
  release=9
  ! grep -qE '^VERSION_ID="?8([."]|$)' /etc/os-release || release=8
  dnf --assumeyes --repofrompath "k3s,$site/k3s/stable/common/centos/$release/noarch" \
    --setopt k3s.gpgcheck=1 --setopt "k3s.gpgkey=$site/public.key" install k3s-selinux
elif command -v zypper >/dev/null; then
  rpm --import "$site/public.key"
  mkdir -p /var/lib/rpm-state
  zypper --non-interactive addrepo --gpgcheck-allow-unsigned-repo "$site/k3s/stable/common/microos/noarch" drover-k3s || true
  trap 'zypper --non-interactive removerepo drover-k3s' EXIT
  ZYPP_LOCK_TIMEOUT=300 zypper --non-interactive install k3s-selinux
else
  echo 'k3s has an SELinux policy only for dnf and zypper: set selinux: false in the configuration' >&2
  exit 1
fi </dev/null
