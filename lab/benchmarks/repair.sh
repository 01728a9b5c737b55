# shellcheck shell=bash
# An agent's own repairs, and what it costs when idle.

# measure_repair LABEL DAMAGE REPAIRED: times, on n1, five repairs of different resources, which the two scripts know as $i.
measure_repair() {
  # shellcheck disable=SC2016 # The container's shell expands it.
  lab_run lab-container run n1 timeout 120 bash -ec '
    for i in 0 1 2 3 4; do
      sleep "1.$((RANDOM % 10))"
      eval "$1" >/dev/null
      start=$EPOCHREALTIME
      until eval "$2" &>/dev/null; do sleep 0.02; done
      echo "$start $EPOCHREALTIME"
    done' bash "$2" "$3" >"$LAB/samples" || die "no $1"
  spans "$1" <"$LAB/samples"
}

# The clock ticks that the agent of n1 and the programs that it started have used.
agent_ticks() {
  # shellcheck disable=SC2016 # The container's shell expands it.
  lab_run lab-container run n1 sh -c 'cat "/proc/$(systemctl show --value -p MainPID drover-agent)/stat"' |
    awk '{ print $14 + $15 + $16 + $17 }'
}

# shellcheck disable=SC2016 # The container's shell expands these.
bench_repair() {
  local before idle=60
  local key='keys=(fin_timeout keepalive_time keepalive_intvl keepalive_probes syncookies); key=/proc/sys/net/ipv4/tcp_${keys[i]}'
  echo '    mounts: {"/mnt/{{ item }}": {for_each: range(5), source: tmpfs, type: tmpfs}}' >>drover.yaml
  boot_nodes 1
  quietly lab-enrol n1
  quietly drover apply --yes -e count=1
  measure_repair 'repair of a file' 'echo scribble >/srv/app$i/$i.conf' '! grep scribble /srv/app$i/$i.conf'
  measure_repair 'repair of a sysctl' "$key"'; echo 2 >$key' '[[ $(<$key) != 2 ]]'
  measure_repair 'repair of a mount' 'umount /mnt/$i' 'mountpoint /mnt/$i'
  measure_repair 'repair of a service' 'systemctl stop app$i' 'systemctl is-active app$i'
  sleep 5
  before=$(agent_ticks)
  sleep "$idle"
  awk -v ticks=$(($(agent_ticks) - before)) -v hertz="$(getconf CLK_TCK)" -v seconds="$idle" \
    'BEGIN { printf "%-50s %6.2f %% of a core\n", "idle agent, for " seconds " s", 100 * ticks / hertz / seconds }'
  agent_memory 'agent after that' n1
}
