# shellcheck shell=bash
# Commands that are nearly all start-up.

bench_start() {
  local example
  measure 'drover --version' 9 drover --version
  # The examples name a key in the user's home.
  mkdir -p "$LAB/home/.ssh"
  ssh-keygen -q -t ed25519 -N '' -f "$LAB/home/.ssh/id_ed25519"
  for example in "$CLONE"/examples/*/; do
    measure "validate, the example $(basename "$example")" 9 env HOME="$LAB/home" drover validate -f "$example/drover.yaml"
  done
}
