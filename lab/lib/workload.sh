# shellcheck shell=bash
# The site of lab/sites/workload, inside a lab.

# Copies the site into the lab, and goes there.
enter_workload() {
  cp -r "$CLONE/lab/sites/workload" "$LAB/site"
  cd "$LAB/site" || return
}

# boot_nodes COUNT: boots the containers n1, n2 and so on.
boot_nodes() {
  local number
  lab_allow_containers
  for number in $(seq "$1"); do
    lab_run lab-container start "n$number" "10.99.0.$((10 + number))"
  done
}

# quietly COMMAND...: runs a command in the lab, and shows its output only if it fails.
quietly() {
  lab_run "$@" &>"$LAB/output" || die "$* failed: $(tail -n 30 "$LAB/output")"
}

# describe_vms NODES
describe_vms() {
  [[ -s checksum ]] || sha256sum <../image.qcow2 | cut -d ' ' -f 1 >checksum
  printf '%s\n' 'version: 1' 'name: vms' "images: {lab: {source: ../image.qcow2, checksum: 'sha256:$(<checksum)'}}" \
    'networks: {net: {cidr: 10.73.0.0/24}}' \
    'roles:' '  running: {vm: {image: lab, cpus: 1, memory: 512MiB, disk: 10GiB, networks: [net]}}' \
    '  stopped: {roles: [running], vm: {state: stopped}}' "nodes: {$1}" >drover.yaml
}

# Prints a home folder with the ssh key that the examples name.
home_for_examples() {
  need_packages openssh-client
  mkdir -p "$LAB/home/.ssh"
  ssh-keygen -q -t ed25519 -N '' -f "$LAB/home/.ssh/id_ed25519"
  echo "$LAB/home"
}
