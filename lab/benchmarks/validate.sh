# shellcheck shell=bash
# Compiling, as nodes and resources grow.

bench_validate() {
  measure 'validate, 1 node of 100 resources' 5 drover validate -e count=1
  measure 'validate, 1,000 nodes of 100 resources' 5 drover validate -e count=1000
  measure 'validate, 1,000 nodes of 1,000 resources' 3 drover validate -e count=1000 -e scale=10
  measure 'validate, 10,000 nodes of 100 resources' 3 drover validate -e count=10000
}
