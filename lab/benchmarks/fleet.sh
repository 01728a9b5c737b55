# shellcheck shell=bash
# One server, and fleets of simulated agents that dial it. LAB_FLEETS names other sizes.
# shellcheck source=lab/lib/simulator.sh
. "$CLONE/lab/lib/simulator.sh"

start_server() {
  rm -f "$LAB/server.log"
  # shellcheck disable=SC2016 # The lab's shell expands it.
  lab_run sh -c 'echo $$ >"$LAB/server.pid"; exec drover serve' &>"$LAB/server.log" &
  SERVER_JOB=$!
  await 30 grep serving "$LAB/server.log" || die "the server did not start: $(<"$LAB/server.log")"
  SERVER=$(<"$LAB/server.pid")
}

stop_server() {
  lab_run kill "$SERVER"
  wait "$SERVER_JOB" || true
}

# Starts the clock, and the count of both sides' processor time.
begin_step() {
  SERVER_BEFORE=$(cpu_seconds "$SERVER")
  SIMULATOR_BEFORE=$(cpu_seconds "$SIMULATOR_PROCESS")
  BEGAN=$EPOCHREALTIME
}

# end_step LABEL: the memory is the greatest since the server started.
end_step() {
  printf '%-50s %6.1f s  processor: server %s s, simulator %s s  server at most %d MB\n' "$1" \
    "$(awk -v began="$BEGAN" -v now="$EPOCHREALTIME" 'BEGIN { print now - began }')" \
    "$(cpu_since "$SERVER" "$SERVER_BEFORE")" "$(cpu_since "$SIMULATOR_PROCESS" "$SIMULATOR_BEFORE")" \
    $(($(lab_run grep VmHWM "/proc/$SERVER/status" | tr -dc 0-9) * 1024 / 1000000))
}

# await_fleet COUNT
await_fleet() {
  await 600 answers "$1" served || die "only $(ask served) of $1 agents are served: $(tail "$LAB/server.log")"
}

# enrol_fleet COUNT
enrol_fleet() {
  echo 'controller: {addresses: [127.0.0.1]}' >>drover.yaml
  start_simulator
  start_server
  begin_step
  ask start >/dev/null
  await_fleet "$1"
  end_step "$1 agents enrol at once"
  begin_step
  quietly drover apply --yes
  end_step "their first target"
  said "Revision 1: $(($1 * 101)) unchanged."
}

# restart_server COUNT
restart_server() {
  local dials
  dials=$(ask dials)
  begin_step
  stop_server
  start_server
  SERVER_BEFORE=0
  await_fleet "$1"
  end_step "all back, from SIGTERM, after $(($(ask dials) - dials)) dials"
}

# change_fleet COUNT ROUND
change_fleet() {
  begin_step
  quietly drover apply --yes -e round="$2"
  end_step "change $2 of one file on all, the whole command"
  said "Revision $(($2 + 1)): $1 changed, $(($1 * 100)) unchanged."
  answers "$1" holding /etc/round "$2" || die "the change has not reached every agent"
}

bench_fleet() {
  local count
  build_simulator
  for count in ${LAB_FLEETS:-500 5000}; do
    enter_fleet "$count"
    enrol_fleet "$count"
    restart_server "$count"
    measure "status of $count" 5 drover status
    said "$count converged."
    change_fleet "$count" 1
    change_fleet "$count" 2
    stop_simulator
    stop_server
  done
}
