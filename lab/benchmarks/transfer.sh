# shellcheck shell=bash
# Sending large files.

received_bytes() {
  lab_run lab-container run n1 cat /sys/class/net/host0/statistics/rx_bytes
}

bench_transfer() {
  local size before
  printf '%s\n' 'version: 1' 'name: transfer' \
    'nodes: {n1: {address: 10.99.0.11, files: {/srv/large: {source: large}}}}' >drover.yaml
  touch large
  boot_nodes 1
  quietly lab-enrol n1
  for size in 256MiB 2GiB; do
    head -c "$size" /dev/urandom >large
    measure "apply of a $size file" 1 drover apply --yes
    agent_memory 'agent after that' n1
    quietly cmp large "$LAB/containers/n1/root/srv/large"
  done
  before=$(received_bytes)
  measure 'the same apply again' 1 drover apply --yes
  printf '%-50s %6d kB\n' 'sent to the node by that' $((($(received_bytes) - before) / 1000))
}
