# shellcheck shell=bash
# How Drover and each of its peers is run on the workload, in a lab with the nodes n1 to n3.
#
# prepare_TOOL does what the clock does not see, and sets:
#   CONVERGE       the command that brings all three nodes to the workload
#   TELLS_CHANGE   a pattern that its output matches if it has changed something
# shellcheck disable=SC2034 # The benchmark reads both.

PEER_FILES=$CLONE/lab/sites/peers
NODES=(n1 n2 n3)
CF_AGENT=(cf-agent --no-lock --inform)
PUPPET_APPLY=(puppet apply --color false --no-report /etc/puppet/site.pp)
# shellcheck disable=SC2016 # That shell expands it.
ON_ALL_NODES=(bash -c 'printf "%s\n" n1 n2 n3 | xargs --max-procs 3 -I NODE lab-container run NODE "$@"' bash)

# Boots the nodes from an image that holds every peer, and lets ssh into them.
boot_peer_nodes() {
  local number boots=()
  need_packages systemd-container openssh-client
  lab_provide peers
  ln -s peers/root "$LAB/container-root"
  for number in 1 2 3; do
    lab_run lab-container start "n$number" "10.99.0.1$number" &
    boots+=($!)
  done
  for number in "${boots[@]}"; do
    wait "$number"
  done
  echo "10.99.0.* $(<"$LAB/container-root/etc/ssh/ssh_host_ed25519_key.pub")" >"$LAB/known_hosts"
  printf '%s\n' 'User root' "IdentityFile $LAB/peers/ssh-key" "UserKnownHostsFile $LAB/known_hosts" \
    'KexAlgorithms curve25519-sha256' >"$LAB/ssh_config"
  lab_run mount --bind "$LAB/ssh_config" /etc/ssh/ssh_config
}

# on_node NODE COMMAND...
on_node() {
  lab_run lab-container run "$@"
}

# distribute FOLDER FILE...: copies files into that folder of each node.
distribute() {
  local folder=$1 node
  shift
  for node in "${NODES[@]}"; do
    lab_run install -D --mode 644 --target-directory "$LAB/containers/$node/root$folder" "$@"
  done
}

# complete_template FILE: copies a peer's template here, and adds the lines of the workload's that have no variable.
complete_template() {
  cat "$1" <(grep -v '{{' app.conf.j2) >"${1##*/}"
}

prepare_drover() {
  # The first run of a build archives its classes, as the install of a package does.
  quietly drover validate
  CONVERGE=(drover apply --yes)
  TELLS_CHANGE='[1-9][0-9]* changed'
}

prepare_ansible() {
  need_packages ansible ansible-mitogen
  cp "$PEER_FILES"/ansible/* .
  CONVERGE=(env LC_ALL=C.UTF-8 ANSIBLE_HOME="$LAB/ansible" ANSIBLE_STRATEGY="${1:-linear}" ansible-playbook site.yml)
  TELLS_CHANGE='changed=[1-9]'
}

prepare_mitogen() {
  prepare_ansible mitogen_linear
}

prepare_puppet() {
  complete_template "$PEER_FILES/puppet/app.conf.epp"
  distribute /etc/facter "$PEER_FILES/puppet/facter.conf"
  distribute /etc/puppet "$PEER_FILES/puppet/site.pp" app.conf.epp
  CONVERGE=("${ON_ALL_NODES[@]}" "${PUPPET_APPLY[@]}")
  TELLS_CHANGE='/Stage\['
}

# In this folder a policy is validated once, and in any other at each run.
prepare_cfengine() {
  complete_template "$PEER_FILES/cfengine/app.conf.mustache"
  distribute /var/lib/cfengine3/inputs "$PEER_FILES/cfengine/promises.cf" app.conf.mustache
  CONVERGE=("${ON_ALL_NODES[@]}" "${CF_AGENT[@]}")
  TELLS_CHANGE='info:'
}
