# shellcheck shell=bash
# The agent's bundle, and its memory over 1,000 runs.

# provoke_runs COUNT: damages one file of n1 after another, and waits for each repair, which is a run over all resources.
provoke_runs() {
  # shellcheck disable=SC2016 # The container's shell expands it.
  quietly lab-container run n1 timeout $(($1 * 3)) bash -ec '
    exec 3< <(journalctl --unit drover-agent --follow --lines 0 --output cat)
    trap "kill $!" EXIT
    sleep 1
    for ((run = 0; run < $1; run++)); do
      echo scribble >/srv/app$((run % 10))/$((run % 60)).conf
      read -r -u 3 line
      [[ $line == *"on change: 1 changed, 99 unchanged"* ]] || { echo "$line" && false; }
    done' bash "$1"
}

bench_agent() {
  local runs=0 batch
  printf '%-50s %6.1f MB\n' "the agent's bundle" \
    "$(stat --format %se-6 "$CLONE"/packaging/target/drover/agent/drover-agent-linux-*.tar.gz)"
  boot_nodes 1
  quietly lab-enrol n1
  quietly drover apply --yes -e count=1
  agent_memory 'agent after the first apply' n1
  for batch in 200 200 200 200 200; do
    provoke_runs "$batch"
    # Five repairs of one file are a fight, which a pause makes the agent forget.
    quietly lab-container run n1 sh -c 'drover-agent pause 1h && sleep 2 && drover-agent resume'
    agent_memory "agent after $((runs += batch)) more runs" n1
  done
}
