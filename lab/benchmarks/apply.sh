# shellcheck shell=bash
# A first apply and applies with nothing to change, of the workload and of ten times as much.

bench_apply() {
  local node
  boot_nodes 3
  for node in n1 n2 n3; do
    quietly lab-enrol "$node"
  done
  measure 'first apply, 3 nodes of 100 resources' 1 drover apply --yes
  quietly drover plan --exit-code
  measure 'apply with nothing to change' 9 drover apply --yes
  for node in n1 n2 n3; do
    agent_memory "agent of $node after those" "$node"
  done
  measure 'apply of ten times the resources' 1 drover apply --yes -e scale=10
  measure 'the same with nothing to change' 5 drover apply --yes -e scale=10
  agent_memory 'agent of n1 after those' n1
}
