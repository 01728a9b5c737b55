# shellcheck shell=bash
# Simulated agents for the workload, on the lab's loopback. See the package dev.drover.simulator.

build_simulator() {
  package_drover --projects integration --also-make
}

# enter_fleet COUNT: goes to a copy of the workload with so many nodes, and one more file, which holds `round`.
enter_fleet() {
  cp -r "$LAB/site" "$LAB/site-$1"
  cd "$LAB/site-$1" || return
  sed -i -e "s/^  count: .*/  count: $1/" -e 's/address: [0-9.]*/address: 127.1.0.1/' \
    -e 's|^    files:$|&\n      /etc/round: {content: "{{ round \| default(0) }}"}|' drover.yaml
}

# Returns once each node of this folder's manifest has a join file. Its agent runs after `ask start`.
start_simulator() {
  local classes="$CLONE/integration/target/test-classes:$CLONE/agent/target/classes:$CLONE/packaging/target/drover/lib/*"
  coproc SIMULATOR { lab_run java -XX:+UseSerialGC -Xmn128m -cp "$classes" dev.drover.simulator.Simulator; }
  # Bash unsets its own variable when the process ends.
  SIMULATOR_JOB=$SIMULATOR_PID
  exec {QUESTIONS}>&"${SIMULATOR[1]}" {ANSWERS}<&"${SIMULATOR[0]}"
  SIMULATOR_PROCESS=$(ask pid)
}

stop_simulator() {
  lab_run kill "$SIMULATOR_PROCESS"
  wait "$SIMULATOR_JOB" || true
  exec {QUESTIONS}>&- {ANSWERS}<&-
}

# ask QUESTION...: prints the simulator's answer.
ask() {
  local answer
  echo "$*" >&"$QUESTIONS"
  read -r -u "$ANSWERS" answer || die "the simulator has ended"
  echo "$answer"
}

# answers NUMBER QUESTION...
answers() {
  [[ $(ask "${@:2}") == "$1" ]]
}

# cpu_seconds PID: of a process in the lab, so far.
cpu_seconds() {
  lab_run cat "/proc/$1/stat" | awk -v ticks="$(getconf CLK_TCK)" '{ print ($14 + $15) / ticks }'
}

# cpu_since PID SECONDS: what it has used beyond those.
cpu_since() {
  awk -v now="$(cpu_seconds "$1")" -v before="$2" 'BEGIN { printf "%.1f", now - before }'
}

# said TEXT: fails unless the last command that ran quietly ended on this line.
said() {
  [[ $(tail -n 1 "$LAB/output") == "$1" ]] || die "expected '$1', but got: $(tail -n 30 "$LAB/output")"
}
