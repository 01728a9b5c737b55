# shellcheck shell=bash
# Making and planning VMs on libvirt.

# Prints the times at which an apply began, and at which libvirt had started the last of its three VMs.
start_three_vms() {
  local start
  # A VM that stays off brings the base image into the pool.
  describe_vms 'off: {roles: [stopped]}'
  quietly drover apply --yes
  describe_vms 'off: {roles: [stopped]}, "n[1:3]": {roles: [running]}'
  : >"$LAB/events"
  start=$EPOCHREALTIME
  # This fails, as it does not wait for the agents.
  lab_run drover apply --yes --boot-timeout 1s &>"$LAB/output" || true
  (($(grep -c Started "$LAB/events") == 3)) || die "three VMs did not start: $(tail -n 30 "$LAB/output")"
  echo "$start $(grep Started "$LAB/events" | tail -n 1 | cut -d ' ' -f 1)"
  quietly drover destroy --yes --allow-destroy
}

bench_vms() {
  lab_allow_vms
  lab_start_libvirt
  lab_run virsh --connect qemu:///system event --event lifecycle --loop 2>&1 | stamp >>"$LAB/events" &
  for _ in 1 2 3 4 5; do
    start_three_vms
  done >"$LAB/samples"
  spans 'apply, until 3 new VMs are booting' <"$LAB/samples"
  describe_vms '"n[1:50]": {roles: [stopped]}'
  quietly drover apply --yes
  measure 'plan on 50 defined VMs' 9 drover plan --exit-code
}
