# shellcheck shell=bash
# Applies with no server, to fleets of simulated agents that listen. LAB_FLEETS names other sizes.
# shellcheck source=lab/lib/simulator.sh
. "$CLONE/lab/lib/simulator.sh"

bench_push() {
  local count runs before rounds=3
  build_simulator
  for count in ${LAB_FLEETS:-50 500}; do
    enter_fleet "$count"
    start_simulator
    ask start >/dev/null
    quietly drover apply --yes
    runs=$(ask runs)
    before=$(cpu_seconds "$SIMULATOR_PROCESS")
    measure "push to $count with nothing to change" $rounds drover apply --yes
    said "Nothing to change: $((count * 101)) unchanged."
    answers $((runs + rounds * count)) runs || die "not every agent was asked to look, once in each apply"
    echo "  processor in those $rounds: simulator $(cpu_since "$SIMULATOR_PROCESS" "$before") s"
    stop_simulator
  done
}
