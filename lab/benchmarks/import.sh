# shellcheck shell=bash
# `drover import ansible`.

# write_role NAME: a role of 20 tasks and a handler, with its defaults and a template.
write_role() {
  local role=$1 part
  mkdir -p "roles/$role"/{defaults,handlers,tasks,templates}
  printf '%s\n' "${role}_port: 8000" "${role}_folders: [data, logs]" >"roles/$role/defaults/main.yml"
  echo "- {name: restart $role, service: name=$role state=restarted}" >"roles/$role/handlers/main.yml"
  echo "{% for host in groups.web %}{{ host }}:{{ ${role}_port }} {% endfor %}" >"roles/$role/templates/peers.j2"
  for part in "$role" "$role-worker"; do
    cat <<END
- {name: Install $part, apt: name=$part, when: ansible_os_family == 'Debian'}
- {name: Add the group of $part, group: name=$part}
- {name: Add the user of $part, user: name=$part shell=/bin/false}
- {name: Make the folders of $part, file: "path=/srv/$part/{{ item }} state=directory", loop: "{{ ${role}_folders }}"}
- {name: List the peers of $part, template: src=peers.j2 dest=/etc/$part.peers, notify: restart $role}
- {name: Configure $part, copy: "dest=/etc/$part.conf content={{ ${role}_port }}", notify: restart $role}
- {name: Name $part, lineinfile: "path=/etc/services regexp=^$part: line=$part:1"}
- {name: Look for the data of $part, stat: path=/srv/$part/data/seed, register: seed}
- {name: Seed $part, command: $part seed, when: not seed.stat.exists}
- {name: Run $part, service: name=$part state=started enabled=yes}
END
  done >"roles/$role/tasks/main.yml"
}

bench_import() {
  local role
  mkdir ansible
  cd ansible || return
  printf '%s\n' '[web]' 'web[01:10]' >hosts
  printf '%s\n' '- hosts: web' '  roles:' >site.yml
  for role in app{01..25}; do
    write_role "$role"
    echo "    - $role" >>site.yml
  done
  measure 'import ansible, 500 tasks on 10 hosts' 5 drover import ansible -i hosts site.yml -o site --force
  grep -q ' 0 not translated' "$LAB/output" || die "some tasks were not translated: $(tail "$LAB/output")"
}
