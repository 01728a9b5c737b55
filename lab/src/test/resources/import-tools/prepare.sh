#!/bin/sh
# What both containers have before the playbook: packages to choose from, and repositories of each kind.
set -eu
echo 'deb [trusted=yes] file:/mnt/packages ./' >/etc/apt/sources.list.d/packages.list
apt-get -qq update
systemctl --quiet mask firewalld
DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends \
  cron git locales pacman-package-manager postgresql python3-apt python3-psycopg2 python3-pymysql ufw virtualenv \
  python3-pkg-resources lab-hello=1.0 lab-daemon dirmngr firewalld gnupg libcap2-bin acl apache2
apt-get -qq install lab-application
apt-get -qq remove lab-application
systemctl --quiet unmask firewalld
sed -i '/^local/s/peer/trust/' /etc/postgresql/*/main/pg_hba.conf
systemctl restart postgresql
mkdir -p /srv/tree/below /srv/copies /srv/shared/below /etc/yum.repos.d
echo text >/srv/tree/below/file
printf '%s\n' '# by hand' '5 4 * * * adopted' | crontab -u backup -

export GIT_AUTHOR_DATE='@1 +0000' GIT_COMMITTER_DATE='@1 +0000'
git config --global user.name lab
git config --global user.email lab@drover.invalid
git init -qb main /srv/origin
cd /srv/origin
for number in 1 2 3; do
  echo $number >number
  git add number
  git commit -qm $number
  git tag -am $number v$number
  git branch b$number
done

mkdir -p /srv/rpm /srv/arch /var/lib/pacman /etc/zypp/repos.d /etc/rpm
createrepo_c --quiet /srv/rpm
# Debian's rpm would keep its database in the home of whoever runs it.
echo "%_dbpath /var/lib/rpm" >/etc/rpm/macros
printf '%s\n' '[options]' 'SigLevel = Never' '[lab]' 'Server = file:///srv/arch' >/etc/pacman.conf
cd /srv/arch
for name in base library one two; do
  printf '%s\n' "pkgname = $name" 'pkgver = 1-1' 'arch = any' 'size = 1' 'group = all' >.PKGINFO
  tar -czf $name.pkg.tar.gz .PKGINFO
  mkdir $name-1-1
  printf '%%%s%%\n%s\n\n' FILENAME $name.pkg.tar.gz NAME $name VERSION 1-1 ARCH any GROUPS all >$name-1-1/desc
done
tar -czf lab.db -- *-1-1
# Ansible cannot read a database that lacks packages, groups or dependencies.
pacman --sync --refresh --noconfirm base
pacman --sync --asdeps --noconfirm library

psql -qU postgres -c 'CREATE TABLE a (); CREATE TABLE "B" ()'
mkdir -p /srv/results /srv/modes/folder /srv/stale/full.d /srv/packages/debian
cd /srv
touch modes/plain modes/program stale/full.d/file packages/debian/Packages
chmod 744 modes/program
echo 'old one' | tee stale/a.yml stale/.hidden.yml stale/kept.conf stale/other.txt >/dev/null
echo 'not old one' >stale/b.conf

cd /srv/packages
printf '%s\n' '[main]' 'reposdir=/nowhere' >/etc/dnf/dnf.conf
for version in 1 2; do
  printf '%s\n' 'Name: lab-file' "Version: $version" 'Release: 1' 'Summary: s' 'License: MIT' 'BuildArch: noarch' \
    '%description' '%files' >file.spec
  rpmbuild --quiet -bb --define "_rpmdir $PWD" file.spec
  for name in one two; do
    mkdir $name-$version.dist-info
    printf '%s\n' 'Metadata-Version: 2.1' "Name: $name" "Version: $version" >$name-$version.dist-info/METADATA
    printf '%s\n' 'Wheel-Version: 1.0' 'Root-Is-Purelib: true' >$name-$version.dist-info/WHEEL
    touch $name-$version.dist-info/RECORD
    python3 -m zipfile -c $name-$version-py3-none-any.whl $name-$version.dist-info
  done
done

# A web server stands in for a keyserver, and answers every search with one key.
mkdir -p /srv/keyserver/pks
/usr/lib/apt/apt-helper -qq download-file http://10.99.0.1:8080/apt/extra.asc /srv/keyserver/pks/lookup
systemd-run --quiet --unit keyserver python3 -m http.server --bind 127.0.0.1 --directory /srv/keyserver 11371
cp /bin/true /srv/capable
setcap cap_chown=p /srv/capable
