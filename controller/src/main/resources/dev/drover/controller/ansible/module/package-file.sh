# Ansible's apt module with deb, and its dnf and yum modules with a file or a URL. Their arguments are in the environment.
# shellcheck shell=sh disable=SC2154

case $file in
  *.rpm) format=rpm ;;
  *) if command -v dpkg >/dev/null; then format=deb; else format=rpm; fi ;;
esac
case $file in
  *://*) copy=/var/cache/drover-packages/$(printf %s "$file" | sha256sum | cut -c-32).$format ;;
  /*) copy=$file ;;
  *) echo "$file is neither a URL nor an absolute path" >&2 && exit 1 ;;
esac

has_package() {
  [ -f "$copy" ] && "has_$format"
}

has_deb() {
  [ "$(dpkg-query --show --showformat '${db:Status-Status} ${Version}' -- "$(dpkg-deb --field "$copy" Package)")" = \
    "installed $(dpkg-deb --field "$copy" Version)" ]
}

# As in Ansible, a newer version will do unless it may be downgraded.
has_rpm() {
  rpm --quiet --query "$(rpm --query --nosignature --package "$copy")" && return
  [ "$allow_downgrade" != true ] && rpm --upgrade --test --nodeps --nosignature "$copy" 2>&1 | grep -q 'which is newer than'
}

fetch() {
  mkdir -p "${copy%/*}"
  rm -f "$copy.part"
  if [ $format = deb ]; then
    /usr/lib/apt/apt-helper download-file "$file" "$copy.part"
  else
    curl --fail --silent --show-error --location --output "$copy.part" -- "$file"
  fi
  mv "$copy.part" "$copy"
}

make_package() {
  set -e
  [ "$copy" = "$file" ] || [ -f "$copy" ] || fetch
  has_package || "install_$format"
}

install_deb() {
  [ "$allow_downgrade" != true ] || set -- --allow-downgrades
  [ "$install_recommends" != false ] || set -- "$@" --no-install-recommends
  # A repository that is down stops only the packages that it has.
  apt-get update --quiet || true
  DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --option=DPkg::Lock::Timeout=600 \
    --option=Dpkg::Options::=--force-confdef --option=Dpkg::Options::=--force-confold "$@" "$copy"
}

install_rpm() {
  if [ "$disable_gpg_check" = true ]; then set -- --nogpgcheck; else set -- --setopt=localpkg_gpgcheck=1; fi
  "$(command -v dnf || echo yum)" install --assumeyes "$@" "$copy"
}
