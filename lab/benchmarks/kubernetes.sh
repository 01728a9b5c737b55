# shellcheck shell=bash
# A kubeadm cluster on containers.

bench_kubernetes() {
  local node host=10
  lab_allow_kubernetes
  quietly lab-kubeadm-site
  printf '%s\n' 'version: 1' 'name: cluster' 'include: [cluster.yaml]' 'nodes:' \
    '  s[1:3]: {address: 10.99.0.11, roles: [kubernetes]}' '  w1: {address: 10.99.0.14, roles: [kubernetes]}' >drover.yaml
  for node in s1 s2 s3 w1; do
    lab_run lab-container start "$node" "10.99.0.$((++host))"
    quietly lab-enrol "$node"
  done
  measure 'first apply, kubeadm on 4 nodes' 1 drover apply --yes
  quietly drover plan --exit-code
  measure 'apply to that cluster with nothing to change' 9 drover apply --yes
}
