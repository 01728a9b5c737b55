# Ansible's apt_repository module, with a PPA. Its arguments are in the environment.
# shellcheck shell=sh disable=SC2154

archive=${repo#ppa:}
case $archive in */*) ;; *) archive=$archive/ppa ;; esac

has_archive() {
  found=absent
  # shellcheck disable=SC2016 # apt expands it.
  ! apt-get indextargets --no-release-info --format '$(REPO_URI)' |
    grep -qF -e "//ppa.launchpad.net/$archive/" -e "//ppa.launchpadcontent.net/$archive/" || found=present
  [ "$found" = "${state:-present}" ]
}

make_archive() {
  if [ "$state" = absent ]; then set -- --remove; else set --; fi
  add-apt-repository --yes "$@" "ppa:$archive"
}
