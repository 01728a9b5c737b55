# shellcheck shell=bash
# `drover exec`.

bench_exec() {
  local node
  boot_nodes 3
  for node in n1 n2 n3; do
    quietly lab-enrol "$node"
  done
  # The first contact enrols the agents.
  quietly drover exec all -- true
  measure 'exec all -- true, 3 nodes' 9 drover exec all -- true
}
