# It is run twice, with `round` 1 and 2.
- hosts: all
  become: true
  vars:
    round: 1
    first: "{{ round | int == 1 }}"
    until_second: "{{ 'present' if first else 'absent' }}"
    server: {Debian: mariadbd}
    users:
      - {name: shop, password: "it's a \\ $(word) {{ round }}", priv: "{{ 'shop.*:ALL/mysql.user:SELECT' if first else 'shop.*:SELECT,insert' }}"}
      - {name: admin, host: "%", password: a, priv: "*.*:{{ 'ALL,GRANT' if first else 'PROCESS' }}"}
      - {name: clerk, password: b, priv: "shop.*:{{ 'SELECT' if first else 'UPDATE' }}", append: true}
      - {name: "o'brien", state: "{{ until_second }}"}
  tasks:
    - name: Install the database
      apt: {name: [mariadb-server], policy_rc_d: 101}
    - name: Note that it did not start
      shell: systemctl is-active mariadb >/srv/started || true
      args: {creates: /srv/started}
    - name: Ask for its version
      command: "{{ server[ansible_os_family] }} --version"
      register: version
      changed_when: false
    - name: Ask what no Debian has
      command: touch /srv/asked
      register: skipped
      changed_when: false
      when: ansible_os_family == 'RedHat'
    - name: Look for some paths
      stat: {path: "{{ item }}"}
      loop: [/etc, /nowhere]
      register: paths
    - name: Write the answers
      copy:
        dest: /srv/answers
        content: >
          {{ version.stdout.split()[2] }} {{ skipped.stdout_lines | default('skipped') }}
          {{ paths.results[0].stat.isdir }} {{ paths.results[1].stat.isdir is defined }}
    - name: Run the database
      service: {name: mariadb, state: started, enabled: true}
    - name: Keep the databases
      community.mysql.mysql_db:
        name: "{{ item.name }}"
        encoding: "{{ item.encoding | default(omit) }}"
        state: "{{ item.state | default('present') }}"
        login_unix_socket: /run/mysqld/mysqld.sock
      loop: [{name: shop, encoding: latin1}, {name: "it's-old", state: "{{ until_second }}"}]
    - name: Keep their users
      mysql_user:
        name: "{{ item.name }}"
        host: "{{ item.host | default(omit) }}"
        password: "{{ item.password | default(omit) }}"
        priv: "{{ item.priv | default(omit) }}"
        append_privs: "{{ item.append | default(omit) }}"
        state: "{{ item.state | default('present') }}"
        login_unix_socket: /run/mysqld/mysqld.sock
      loop: "{{ users }}"

    - name: Generate a locale
      locale_gen: {name: de_CH.UTF-8, state: "{{ until_second }}"}
    - name: Keep PostgreSQL's users
      community.postgresql.postgresql_user:
        name: "{{ item.name }}"
        password: "{{ item.password | default(omit) if first or item.name != 'keeper' else omit }}"
        role_attr_flags: "{{ item.flags | default(omit) }}"
        state: "{{ item.state | default('present') }}"
      loop:
        - {name: "o'shop", password: "it's a \\ `word` {{ round }}", flags: "{{ 'createdb' if first else 'NOCREATEDB,LOGIN' }}"}
        - {name: keeper, password: kept}
        - {name: Old, state: "{{ until_second }}"}
    - name: Keep its databases
      postgresql_db:
        name: "{{ item.name }}"
        owner: "{{ 'postgres' if first else item.owner }}"
        encoding: UTF-8
        lc_collate: C
        template: template0
        conn_limit: "{{ round }}"
        state: "{{ item.state | default('present') }}"
      loop: [{name: "a; b", owner: "o'shop"}, {name: old, owner: postgres, state: "{{ until_second }}"}]

    - name: Hand over a tree
      file: {path: /srv/tree, state: directory, recurse: true, owner: "{{ 'backup' if first else 'daemon' }}", mode: "0750"}
    - name: Copy on the node
      copy: {src: "{{ '/etc/debian_version' if first else '/etc/issue' }}", dest: /srv/copies/kept, remote_src: true, group: backup, mode: 0640}
    - name: Copy there once
      copy: {src: "{{ '/etc/debian_version' if first else '/etc/issue' }}", dest: /srv/copies/once, remote_src: true, force: false}

    - name: Schedule a job
      cron: {name: 'a "job"', minute: "{{ round }}", dow: 1-5, job: 'echo ''a\b'' $HOME', disabled: "{{ not first }}"}
    - name: Set a variable for it
      cron: {name: MAILTO, env: true, job: "ops{{ round }}"}
    - name: Adopt a job
      cron: {name: adopted, user: backup, minute: "5", hour: "4", job: adopted, state: "{{ until_second }}"}
    - name: Schedule jobs in files
      cron: {name: report, cron_file: "{{ item[0] }}", user: root, special_time: daily, job: report, state: "{{ item[1] }}"}
      loop: [[kept, present], [gone, "{{ until_second }}"]]

    - name: Check out each kind of version
      git: {repo: "file:///srv/origin", dest: "/srv/git/{{ item.dest }}", version: "{{ item.version }}"}
      loop:
        - {dest: head, version: HEAD}
        - {dest: branch, version: "b{{ round }}"}
        - {dest: tag, version: "v{{ round }}"}
        - {dest: commit, version: "{{ 'COMMIT' if first else 'main' }}"}
    - name: Check out little
      git: {repo: "file:///srv/origin", dest: /srv/git/shallow, version: "v{{ round | int + 1 }}", depth: 1}
    - name: Check out once
      git: {repo: "file:///srv/origin", dest: /srv/git/once, version: "b{{ round }}", update: false}

    - name: Upgrade a package
      apt: {name: lab-hello, state: "{{ 'present' if first else 'latest' }}", install_recommends: false}
    - name: Find the daemon's unit
      systemd: {name: dbus}
      register: unit
    - name: Write where it is
      copy: {dest: /srv/unit, content: "{{ unit.status.FragmentPath }}\n"}
      notify: forget
    - name: Purge the daemon
      apt: {name: lab-daemon, state: absent, purge: true}
    - name: Keep Arch's packages
      pacman: {name: "{{ item[0] }}", state: "{{ item[1] }}"}
      loop: [[one, present], [two, "{{ until_second }}"]]
    - name: Keep SUSE's repository
      zypper_repository: {name: lab, repo: "dir:/srv/rpm", disable_gpg_check: true, autorefresh: "{{ first }}"}
    - name: Trust a key
      rpm_key: {key: "http://10.99.0.1:8080/apt/extra.asc"}

    - meta: flush_handlers
    - name: Stop here at first
      meta: end_host
      when: first
    - name: Mark the second round
      copy: {dest: /srv/second, content: ""}
  handlers:
    - name: forget
      file: {path: ~root/.gitconfig, state: absent}

- hosts: all
  become: true
  vars:
    round: 1
    first: "{{ round | int == 1 }}"
    until_second: "{{ 'present' if first else 'absent' }}"
  roles: [results, tools, access]
