# shellcheck shell=bash

# flat_repository FOLDER PACKAGE...: makes a flat apt repository of real packages, with all that those need.
flat_repository() (
  cd "$1" || exit
  shift
  need_packages apt-utils
  mkdir partial
  apt-get -qq update || true
  apt-get -qq -o Dir::State::status=/dev/null -o Dir::Cache::archives="$PWD" -o Dir::Cache::pkgcache= -o APT::Sandbox::User=root \
    install --download-only --no-install-recommends "$@"
  # The lab's web server would not find a name that has an escape in it.
  for package in *%*.deb; do
    mv "$package" "${package//%/}"
  done
  apt-ftparchive packages . >Packages
)
