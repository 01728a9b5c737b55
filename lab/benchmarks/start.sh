# shellcheck shell=bash
# Commands that are nearly all start-up.

bench_start() {
  local example home
  measure 'drover --version' 9 drover --version
  home=$(home_for_examples)
  for example in "$CLONE"/examples/*/; do
    measure "validate, the example $(basename "$example")" 9 env HOME="$home" drover validate -f "$example/drover.yaml"
  done
}
