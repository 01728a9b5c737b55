# shellcheck shell=bash
# Making a container on LXD.

# Each run starts with an empty LXD and no state.
bench_lxd() {
  local start
  lab_allow_lxd
  [[ -e $LAB/lxd ]] || return 0
  quietly lab-lxd start
  printf '%s\n' 'version: 1' 'name: boxes' 'providers: {here: {lxd: "unix:///run/lxd/unix.socket"}}' \
    'images: {lab: {source: ../lxd/image.tar}}' 'networks: {net: {cidr: 10.80.0.0/24}}' \
    'nodes: {n1: {lxd: {type: container, image: lab, networks: [net]}, files: {/etc/motd: {content: hello}}}}' >drover.yaml
  for _ in 1 2 3 4 5; do
    start=$EPOCHREALTIME
    quietly drover apply --yes
    echo "$start $EPOCHREALTIME"
    quietly drover plan --exit-code
    quietly drover destroy --yes --allow-destroy
    rm -r .drover
  done >"$LAB/samples"
  spans 'an LXD container, from nothing to converged' <"$LAB/samples"
}
