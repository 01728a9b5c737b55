# shellcheck shell=bash
# Applies through a server, to agents that dial it.

bench_serve() {
  local node round
  echo 'controller: {addresses: [10.99.0.1]}' >>drover.yaml
  sed -i 's|^    files:$|&\n      /etc/round: {content: "{{ round \| default(0) }}"}|' drover.yaml
  boot_nodes 3
  lab_run drover serve 2>&1 | stamp >"$LAB/server.log" &
  await 30 grep serving "$LAB/server.log" || die "the server did not start: $(<"$LAB/server.log")"
  for node in n1 n2 n3; do
    quietly lab-enrol "$node"
  done
  quietly drover apply --yes
  measure 'apply through a server with nothing to change' 9 drover apply --yes
  for round in $(seq 9); do
    quietly drover apply --yes -e round="$round"
    echo "$(grep 'runs drover apply' "$LAB/server.log" | tail -n 1 | cut -d ' ' -f 1)" \
      "$(lab_run stat -c %.6Z "$LAB"/containers/n{1..3}/root/etc/round | sort -n | tail -n 1)"
    sleep 1
  done | spans 'one file, from the server to the last of 3 nodes'
  agent_memory 'agent of n1, with a line to the server' n1
}
