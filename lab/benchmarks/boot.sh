# shellcheck shell=bash
# The boot server, under many large downloads.

# server_kilobytes FIELD: of the lab's one server.
server_kilobytes() {
  lab_run grep "^$1:" "/proc/$(<"$LAB/server.pid")/status" | tr -dc 0-9
}

bench_boot() {
  local before
  printf '%s\n' 'version: 1' 'name: boot' 'providers: {netboot: {pxe: "10.99.0.1:8081"}}' \
    'nodes: {"n[1:20]": {mac: "52:54:00:00:00:10", pxe: {kernel: kernel, initrd: kernel, rootfs: rootfs}}}' >drover.yaml
  echo kernel >kernel
  head -c 1GiB /dev/urandom >rootfs
  # shellcheck disable=SC2016 # The lab's shell expands it.
  lab_run sh -c 'echo $$ >"$LAB/server.pid"; exec drover serve' &>"$LAB/server.log" &
  await 30 grep serving "$LAB/server.log" || die "the server did not start: $(<"$LAB/server.log")"
  # This fails, as it does not wait for the machines.
  lab_run drover apply --yes --allow-destroy --boot-timeout 0s &>"$LAB/output" || true
  printf 'http://10.99.0.1:8081/machines/52-54-00-00-00-%02x/rootfs\n' {16..35} >urls

  before=$(server_kilobytes VmRSS)
  # This starts the peak afresh.
  lab_run sh -c "echo 5 >/proc/$(<"$LAB/server.pid")/clear_refs"
  quietly xargs --arg-file urls --max-args 1 --max-procs 20 \
    curl --fail --silent --show-error --output /dev/null --write-out '%{size_download}\n'
  (($(grep -cx $((1 << 30)) "$LAB/output") == 20)) || die "not all 20 got their rootfs: $(<"$LAB/output")"
  printf '%-50s %6d MB more than its %d MB\n' 'server, with 20 machines fetching 1GiB at once' \
    $((($(server_kilobytes VmHWM) - before) * 1024 / 1000000)) $((before * 1024 / 1000000))
}
