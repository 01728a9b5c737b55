# shellcheck shell=bash
# What the benchmarks time and count with.

# measure LABEL RUNS COMMAND...: prints the median and the range of the wall time, and the greatest resident memory.
measure() {
  local label=$1 runs=$2
  shift 2
  : >"$LAB/samples"
  for _ in $(seq "$runs"); do
    quietly /usr/bin/time --format '%e %M' --append --output "$LAB/samples" "$@"
  done
  sort -n "$LAB/samples" | awk -v label="$label" '
    { seconds[NR] = $1; if ($2 > peak) peak = $2 }
    END {
      printf "%-50s %6.2f s  (%.2f to %.2f, n=%d)  drover at most %d MB\n",
        label, seconds[int((NR + 1) / 2)], seconds[1], seconds[NR], NR, peak * 1024 / 1e6
    }'
}

# spans LABEL: reads pairs of times, and prints the median and the range of their differences.
spans() {
  awk '{ print $2 - $1 }' | sort -n | awk -v label="$1" '
    { seconds[NR] = $1 }
    END { printf "%-50s %6.2f s  (%.2f to %.2f, n=%d)\n", label, seconds[int((NR + 1) / 2)], seconds[1], seconds[NR], NR }'
}

# Prints each line that it reads behind the time at which it came.
stamp() {
  local line
  while IFS= read -r line; do
    echo "$EPOCHREALTIME $line"
  done
}

# agent_memory LABEL NODE
agent_memory() {
  # An agent gives back what a run took within seconds. The peak shows what that was.
  sleep 6
  # shellcheck disable=SC2016 # The container's shell expands it.
  lab_run lab-container run "$2" sh -c 'cat "/proc/$(systemctl show --value -p MainPID drover-agent)/status"' |
    awk -v label="$1" '
      { megabytes[$1] = $2 * 1024 / 1e6 }
      END {
        printf "%-50s %6.1f MB resident  (%.1f of it private, peak %.1f)\n",
          label, megabytes["VmRSS:"], megabytes["RssAnon:"], megabytes["VmHWM:"]
      }'
}
