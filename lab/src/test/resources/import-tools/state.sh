#!/bin/sh
# All that site.yml has a say in.
cd /srv || exit
grep . started answers unit /etc/cron.d/kept /etc/cron.d/gone
ls -d asked second /usr/sbin/policy-rc.d* /etc/lab-daemon.conf /root/.gitconfig
crontab -l
crontab -u backup -l
for checkout in git/*; do
  echo "$checkout $(git -C "$checkout" log --format=%s | xargs) $(git -C "$checkout" branch --show-current) $(cat "$checkout/number")"
done
echo "SELECT schema_name, default_collation_name FROM information_schema.schemata ORDER BY 1" | mariadb
echo "SELECT CONCAT('SHOW GRANTS FOR ', QUOTE(user), '@', QUOTE(host), ';') FROM mysql.user ORDER BY 1" | mariadb -rN | mariadb
psql -U postgres -Atc 'SELECT datname, datdba::regrole, encoding, datcollate, datconnlimit FROM pg_database ORDER BY 1' \
  -c "SELECT rolname, rolcreatedb, rolcanlogin, rolconnlimit, rolpassword IS NULL FROM pg_authid ORDER BY 1"
for round in 1 2; do
  PGPASSWORD="it's a \\ \`word\` $round" psql -h 127.0.0.1 -U "o'shop" -Atc "SELECT $round" postgres 2>/dev/null
done
locale -a
grep '^[^#]' /etc/locale.gen
find tree copies -printf '%p %u %g %m\n' | sort
grep -r . copies | sort
dpkg-query --show 'lab-*' mariadb-server
pacman --query
cat /etc/zypp/repos.d/lab.repo
rpm --query gpg-pubkey
rpm --query lab-file
dpkg --get-selections lab-extra
grep -r packages/ /etc/apt/sources.list.d
python/bin/pip freeze
find results modes stale -printf '%p %u %g %m %s\n'
grep -r . results
psql -U postgres -Atc 'SELECT extname FROM pg_extension' -c 'SELECT nspname, nspowner::regrole, unnest(nspacl) FROM pg_namespace' \
  -c 'SELECT datname, unnest(datacl) FROM pg_database' -c "SELECT relname, unnest(relacl) FROM pg_class WHERE relname IN ('a', 'B')" \
  -c 'SELECT roleid::regrole, member::regrole FROM pg_auth_members'
ufw status verbose
grep -h '^### tuple\|^DEFAULT\|^LOGLEVEL' /etc/ufw/user*.rules /etc/default/ufw /etc/ufw/ufw.conf
for keyring in /etc/apt/keyrings/*.gpg; do
  [ ! -s "$keyring" ] || echo "$keyring $(gpg --quiet --show-keys --with-colons "$keyring" | grep ^fpr)"
done
getcap capable
cat /etc/fstab /root/known /etc/sudoers.d/keyed /home/keyed/.config/app/conf
tail -1 /home/keyed/.profile
find /home/keyed/.config /home/keyed/.ssh /home/keyed/.profile /etc/sudoers.d -printf '%p %u %g %m\n'
cut -d' ' -f1,3- /home/keyed/.ssh/id_ed25519.pub
systemctl is-enabled fstrim.timer
grep '^[^#]' /etc/security/limits.conf
getfacl -R shared
ls /etc/apache2/mods-enabled
grep -r . /etc/yum.repos.d
for table in mangle nat; do iptables --table $table --list-rules | cat -n; done
# Ansible turns forwarding off in each zone that it saves.
firewall-cmd --list-all-zones | sed '/forward:/d; s/^/now /'
firewall-cmd --permanent --list-all-zones | sed /forward:/d
