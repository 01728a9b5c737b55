# shellcheck shell=bash
# Building Drover, and running its JUnit tests outside Maven.

# The JDK that Maven would use.
java_home() {
  echo "${JAVA_HOME:-$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")}"
}

need_build_tools() {
  local version
  version=$("$(java_home)/bin/javac" -version 2>/dev/null | grep -oE '[0-9]+' | head -n 1) || true
  if ((${version:-0} < 17)); then
    # Newer releases have no JDK 17, and older ones default to an older JDK.
    (need_packages openjdk-17-jdk-headless) 2>/dev/null || need_packages default-jdk-headless
  fi
  command -v mvn >/dev/null || need_packages maven
  command -v shellcheck >/dev/null || need_packages shellcheck
}

# maven ARGUMENT...: runs Maven as the owner of the clone, so that sudo leaves no files of root's in it.
maven() {
  local owner as_owner=()
  need_build_tools
  owner=$(stat -c %U "$CLONE")
  if ((EUID == 0)) && [[ $owner != root && $owner != UNKNOWN ]]; then
    as_owner=(runuser -u "$owner" --)
  fi
  (cd "$CLONE" && "${as_owner[@]}" mvn --batch-mode --no-transfer-progress "$@")
}

# test_classpath MODULE: prints the compiled tests of a module and all that they need, one entry a line.
test_classpath() {
  local target=$CLONE/$1/target
  [[ -f $target/test.classpath ]] || die "the tests of $1 are not built; run: mvn package -DskipTests"
  printf '%s\n' "$target/test-classes" "$target/classes" "$(tr : '\n' <"$target/test.classpath")"
}

# junit_arguments SUFFIX [CLASS...]: sets JUNIT to the console launcher's arguments for the classes whose names end so.
junit_arguments() {
  local suffix=$1 class
  shift
  JUNIT=(org.junit.platform.console.ConsoleLauncher execute --disable-banner --disable-ansi-colors --fail-if-no-tests
    --details=testfeed --select-package dev.drover)
  for class in "${@:-.*$suffix}"; do
    JUNIT+=(--include-classname "(.*\\.)?$class(\\$.*)?")
  done
}

# With LAB_BUILT set, the last build is taken as it is.
package_drover() {
  [[ -z ${LAB_BUILT:-} ]] || return 0
  say "Building Drover"
  maven --quiet -Pquick -DskipTests package "$@"
}

# package_drover_for TIER [CLASS...]: also makes the tarball, debs and rpms, if their test is among those.
package_drover_for() {
  local skip=true
  if [[ $1 == container && ($# -eq 1 || " $* " == *PackagesEndToEndTest*) ]]; then
    skip=false
  fi
  package_drover -Dpackages.skip="$skip"
}
