# shellcheck shell=bash
# Drover beside Ansible, Ansible with Mitogen, Puppet and CFEngine. PEERS='drover mitogen' chooses some of them, and
# ROUNDS=1 times the first convergence of Drover and of Mitogen once only.
# Each figure is a file in $FIGURES, named TOOL.MEASURE, with a line for each sample.

. "$CLONE/lab/lib/peers.sh"

declare -A FIRST_RUNS=([drover]=${ROUNDS:-3} [mitogen]=${ROUNDS:-3} [ansible]=1 [puppet]=1 [cfengine]=1)
declare -A IDLE_RUNS=([drover]=9 [mitogen]=3 [ansible]=1 [puppet]=1 [cfengine]=9)
CHECKS=5
DAMAGED=9

bench_peers() {
  local tool tools round
  read -ra tools <<<"${PEERS:-cfengine drover puppet mitogen ansible}"
  for tool in "${tools[@]}"; do
    [[ -v FIRST_RUNS[$tool] ]] || usage "PEERS='TOOL...', from: ${!FIRST_RUNS[*]}"
  done
  FIGURES=$LAB/figures
  mkdir "$FIGURES"
  for tool in "${tools[@]}"; do
    for round in $(seq "${FIRST_RUNS[$tool]}"); do
      say "$tool on fresh nodes, $round of ${FIRST_RUNS[$tool]}"
      (
        lab_start
        enter_workload
        boot_peer_nodes
        "prepare_$tool"
        converge_first "$tool"
        if ((round == FIRST_RUNS[$tool])); then
          converge_again "$tool"
          # Plain Ansible would take another minute, on the playbook that Mitogen runs.
          [[ $tool == ansible ]] || repair_damage "$tool"
          [[ $tool == ansible || $tool == mitogen ]] || "check_by_$tool"
        fi
      )
    done
  done
  print_figures "${tools[@]}"
}

# timed FIGURE COMMAND...: runs a command in the lab, and notes its seconds, and the megabytes of its largest process.
timed() {
  local figure=$FIGURES/$1
  shift
  quietly /usr/bin/time --format '%e %M' --output "$LAB/sample" "$@" </dev/null
  awk -v figure="$figure" '{ print $1 >>figure; print $2 * 1024 / 1e6 >>(figure "-memory") }' "$LAB/sample"
}

# inspect state|stamps
inspect() {
  local node
  for node in "${NODES[@]}"; do
    on_node "$node" bash -s "$1" <"$PEER_FILES/inspect" | sed "s/^/$node /"
  done
}

# The first tool's end state is the one that all must reach.
require_end_state() {
  inspect state >"$LAB/state"
  [[ -e $FIGURES/state ]] || cp "$LAB/state" "$FIGURES/state"
  diff "$FIGURES/state" "$LAB/state" >&2 || die "$1 reached another end state: $(tail -n 30 "$LAB/output")"
}

converge_first() {
  [[ $1 != drover ]] || timed drover.adopt drover node adopt all
  timed "$1.first" "${CONVERGE[@]}"
  require_end_state "$1"
}

converge_again() {
  inspect stamps >"$LAB/stamps"
  for _ in $(seq "${IDLE_RUNS[$1]}"); do
    timed "$1.idle" "${CONVERGE[@]}"
    ! grep -E "$TELLS_CHANGE" "$LAB/output" >&2 || die "$1 says that it changed something again"
  done
  inspect stamps | diff "$LAB/stamps" - >&2 || die "$1 changed something again"
  require_end_state "$1"
}

# Shows that the comparison of end states can fail, and that the tool looks at the node rather than at a cache.
repair_damage() {
  local seen
  # An agent would repair most of it before anyone has looked.
  if [[ $1 == drover ]]; then
    sed 's/^  server:$/&\n    drift: report/' drover.yaml >reporting.yaml
    quietly drover apply --yes -f reporting.yaml
  fi
  on_node n1 bash <"$PEER_FILES/damage"
  seen=$(inspect state | grep -cvxFf "$FIGURES/state" || true)
  ((seen == DAMAGED)) || die "the comparison sees $seen of $DAMAGED damaged resources"
  quietly "${CONVERGE[@]}" </dev/null
  grep -qE "$TELLS_CHANGE" "$LAB/output" || die "$1 does not tell of its repairs: $(<"$LAB/output")"
  require_end_state "$1"
}

# time_on_node FIGURE RUNS COMMAND...: times a program on n1 itself, so that getting there does not count.
time_on_node() {
  local figure=$FIGURES/$1 runs=$2
  shift 2
  for _ in $(seq "$runs"); do
    # shellcheck disable=SC2016 # The container's shell expands it.
    quietly lab-container run n1 bash -c 'TIMEFORMAT="%R %U %S"; time command time --format %M "$@"' bash "$@"
    ! grep -E "$TELLS_CHANGE|rror:" "$LAB/output" >&2 || die "$1 did more than check"
    tail -n 2 "$LAB/output" | paste --serial | awk -v figure="$figure" '
      { print $1 * 1024 / 1e6 >>(figure "-memory"); print $2 >>figure; print $3 + $4 >>(figure "-cpu") }'
  done
}

check_by_puppet() {
  time_on_node puppet.check 1 "${PUPPET_APPLY[@]}"
}

check_by_cfengine() {
  time_on_node cfengine.check "$CHECKS" "${CF_AGENT[@]}"
  time_on_node cfengine.paths "$CHECKS" "${CF_AGENT[@]}" --define paths_only
}

# An agent times each check of its own, and a server's metrics have the last one.
check_by_drover() {
  # shellcheck disable=SC2016 # The container's shell expands it.
  on_node n1 sh -c 'cat "/proc/$(systemctl show --value -p MainPID drover-agent)/status"' |
    awk '$1 == "VmHWM:" { print $2 * 1024 / 1e6 }' >"$FIGURES/drover.check-memory"
  echo 'controller: {addresses: [10.99.0.1]}' >>drover.yaml
  sed -i 's/^  server:$/&\n    interval: 2s/' drover.yaml
  lab_run drover serve &>"$LAB/server.log" &
  await 30 grep serving "$LAB/server.log" || die "the server did not start: $(<"$LAB/server.log")"
  sample_checks drover.check 100
  sed -i '/^    packages:/,/^    directories:/{/directories:/!d}; /^    services:/,+1d' drover.yaml
  sample_checks drover.paths 80
}

# sample_checks FIGURE RESOURCES: gives n1 the manifest, and notes what its next checks take.
sample_checks() {
  local figure=$FIGURES/$1 last='' before
  quietly drover apply --yes --limit n1
  quietly drover apply --yes --limit n1
  grep -qw "$2 unchanged" "$LAB/output" || die "n1 does not have $2 resources: $(<"$LAB/output")"
  # The first two may be those applies.
  for _ in 1 2; do
    await_check
  done
  before=$(agent_nanoseconds)
  for _ in $(seq "$CHECKS"); do
    await_check
    echo "${last#* }" >>"$figure"
  done
  awk -v spent=$(($(agent_nanoseconds) - before)) -v checks="$CHECKS" 'BEGIN { print spent / 1e9 / checks }' >"$figure-cpu"
}

# Sets $last to the time and the duration of n1's next check. Checks are more than a second apart.
await_check() {
  local deadline=$((SECONDS + 60)) now
  while ((SECONDS < deadline)); do
    sleep 0.4
    now=$(lab_run busybox wget -qO- http://127.0.0.1:7480/metrics | awk '
      /^drover_node_last_check_timestamp_seconds\{node="n1"/ { time = $2 }
      /^drover_node_last_check_duration_seconds\{node="n1"/ { duration = $2 }
      END { if (time) print time, duration }')
    if [[ -n $now && ${now% *} != "${last% *}" ]]; then
      last=$now
      return
    fi
  done
  die "n1 has not told of a check: $(tail "$LAB/server.log")"
}

# The processor time of the agent and of all that it has started, as the kernel counts it.
agent_nanoseconds() {
  on_node n1 systemctl show --value --property CPUUsageNSec drover-agent
}

median() {
  sort -g "$FIGURES/$1" | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

# print_figure LABEL FIGURE UNIT: the median and the range, if it was measured.
print_figure() {
  [[ -e $FIGURES/$2 ]] || return 0
  sort -g "$FIGURES/$2" | awk -v label="$1" -v unit="$3" -v median="$(median "$2")" '
    { value[NR] = $1 }
    END {
      number = unit == "MB" ? "%.0f" : median < 1 ? "%.3f" : "%.2f"
      printf "%-50s %6s %s  (" number " to " number ", n=%d)\n", label, sprintf(number, median), unit, value[1], value[NR], NR
    }'
}

# print_ratio LABEL OURS THEIRS [TARGET]: how many times faster Drover is.
print_ratio() {
  [[ -e $FIGURES/$2 && -e $FIGURES/$3 ]] || return 0
  awk -v label="$1" -v ours="$(median "$2")" -v theirs="$(median "$3")" -v target="${4:-}" 'BEGIN {
    printf "%-50s %6.1f times as fast%s\n", label, theirs / ours,
      target == "" ? "" : "  (target " target ": " (theirs / ours >= target ? "met" : "MISSED") ")"
  }'
}

print_figures() {
  local tool
  if [[ -e $FIGURES/drover.adopt ]]; then
    paste "$FIGURES"/drover.{adopt,first} | awk '{ print $1 + $2 }' >"$FIGURES/drover.adopt-and-first"
  fi
  echo "the same end state of $(wc -l <"$FIGURES/state") resources after each of: $*"
  for tool; do
    print_figure "first convergence, $tool" "$tool.first" s
    print_figure "  with the install and enrolment of its agents" "$tool.adopt-and-first" s
    print_figure "nothing to change, $tool" "$tool.idle" s
    [[ $tool == puppet || $tool == cfengine ]] || print_figure "  the command's largest process" "$tool.idle-memory" MB
    print_figure "one check of 100 resources, $tool" "$tool.check" s
    print_figure '  processor time' "$tool.check-cpu" s
    print_figure '  peak memory on the node' "$tool.check-memory" MB
    print_figure "one check of paths and users, $tool" "$tool.paths" s
    print_figure '  processor time' "$tool.paths-cpu" s
  done
  print_ratio 'nothing to change, against Mitogen' drover.idle mitogen.idle 10
  print_ratio 'nothing to change, against Ansible' drover.idle ansible.idle 50
  print_ratio 'first convergence, against Mitogen' drover.first mitogen.first 4
  print_ratio '  with the install and enrolment of its agents' drover.adopt-and-first mitogen.first
  print_ratio 'one check of 100 resources, against CFEngine' drover.check cfengine.check 1
  print_ratio '  in processor time' drover.check-cpu cfengine.check-cpu
  print_ratio 'one check of paths and users, against CFEngine' drover.paths cfengine.paths 1
  print_ratio '  in processor time' drover.paths-cpu cfengine.paths-cpu
}
