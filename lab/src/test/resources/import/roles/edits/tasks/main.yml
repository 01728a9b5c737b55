- name: Know the stage
  assert: {that: [stage is defined, "stage in ['production', 'staging']"]}
- name: Refuse other systems
  fail: {msg: "{{ ansible_os_family }} is not supported"}
  when: ansible_os_family != 'Debian'
- name: Start the settings
  copy:
    dest: /etc/app.ini
    force: false
    content: |
      top = 1
      [main]
      ; size = 1
      colour = red
      colour = green
      old = yes

      # Above the next section
      [gone]
      a = b
      [last]
- name: Set the options
  ini_file: {path: /etc/app.ini, section: "{{ item[0] }}", option: "{{ item[1] }}", value: "{{ item[2] }}"}
  loop: [[main, size, 2], [main, colour, blue], [main, added, a b], [new, top, ""]]
- name: Set an option of no section
  ini_file: {path: /etc/app.ini, section: null, option: top, value: "2", no_extra_spaces: true}
- name: Remove an option
  ini_file: {path: /etc/app.ini, section: main, option: old, state: absent}
- name: Remove a section
  ini_file: {path: /etc/app.ini, section: gone, state: absent}
- name: Keep the hosts file
  copy: {dest: /etc/hosts, content: wrong, force: false}
- name: Look for the notice
  stat: {path: /etc/notice}
  register: notice
- name: Write the notice
  copy:
    dest: /etc/notice
    content: "{{ lookup('file', 'notice') }} {{ ansible_play_hosts_all is superset([inventory_hostname]) }}\n"
  when: not notice.stat.exists
- name: Shorten the logins
  lineinfile: {path: /etc/login.defs, regexp: 'N_TIMEOUT(\s+)60', line: 'LOGIN_TIMEOUT\g<1>30', backrefs: true}
- name: List no peers
  blockinfile: {path: /etc/hosts, block: "{{ peers | default('') }}"}
- name: Make a user of another group
  user: {name: backup, group: staff}
- name: Unpack for the user
  unarchive: {src: "{{ playbook_dir }}/roles/shop/files/themes.tar.gz", dest: /usr/local/src, owner: backup, group: staff}
- name: Write the node's Python
  copy:
    dest: /etc/python-version
    content: "{{ ansible_python_version }} {{ ansible_facts.python.version.minor }} {{ ansible_selinux.status }}\n"
- name: List the services
  service_facts:
- name: Write which services there are
  copy:
    dest: /etc/units
    content: "{{ 'dbus.service' in ansible_facts.services }} {{ 'nothing.service' in ansible_facts.services }}\n"
- name: Label a directory, where there is SELinux
  file: {path: /srv/labelled, state: directory, setype: var_t}
