- name: Include a list of files
  include_vars: "{{ item }}.yml"
  loop: [common, "{{ ansible_os_family }}"]
- name: Include one under a name
  include_vars: {file: common.yml, name: usual}
- name: Ask for what goes to the errors
  command: ssh -V
  register: ssh
  changed_when: false
- name: Fetch a page
  uri: {url: "http://10.99.0.1:8080/apt/dists/lab/InRelease", return_content: true}
  register: page
- name: Write what is known in root's home
  copy:
    dest: ~/known
    content: >
      {{ colour }} {{ shape }} {{ usual.colour }} {{ ssh['stderr'] }} {{ page.content.splitlines() | first }}
      {{ ansible_user_id }} {{ ansible_user_uid }} {{ ansible_env.HOME }} {{ ansible_facts.user_dir }}
      {{ ansible_distribution_file_variety }}
  notify: enable
- name: Copy the first that is found
  copy: {src: "{{ lookup('first_found', choices) }}", dest: /srv/results/found}
  vars: {choices: [missing.txt, fallback.txt]}
- name: Write pairs with an index
  copy: {dest: "/srv/results/index{{ item.0 }}", content: "{{ item.1 }}"}
  with_indexed_items: [a, [b, c]]
- name: Write pairs of two lists
  copy: {dest: "/srv/results/pair-{{ item.0 }}", content: "{{ item.1 or 'none' }}"}
  with_together: [[a, b], [one]]

- name: Make a user with a key
  user: {name: keyed, generate_ssh_key: true, ssh_key_type: ed25519, ssh_key_comment: "it's mine"}
- become_user: keyed
  block:
    - name: Make a folder as that user
      file: {path: /home/keyed/.config/app, state: directory, mode: "{{ '0750' if first else '0700' }}"}
    - name: Write a file there
      copy: {dest: /home/keyed/.config/app/conf, content: "round {{ round }}\n", group: keyed}
    - name: Edit its profile
      lineinfile: {path: /home/keyed/.profile, line: umask 027}
- name: Let it restart things
  community.general.sudoers: {name: keyed, user: keyed, runas: root, commands: [/usr/bin/systemctl restart cron, "/bin/echo {{ round }}"]}
- name: Keep its limits
  pam_limits: {domain: "{{ item }}", limit_type: soft, limit_item: nofile, value: "{{ round }}000"}
  loop: ["*", keyed]
- name: Let it read a tree
  acl: {path: /srv/shared, entity: keyed, etype: user, permissions: "{{ 'rx' if first else 'rwx' }}", recursive: true, state: present}
- name: Let a group read new files at first
  acl: {path: /srv/shared, entity: backup, etype: group, permissions: "{{ 'r' if first else omit }}", default: true, state: "{{ until_second }}"}

- name: Keep a module of Apache
  apache2_module: {name: "{{ item[0] }}", state: "{{ item[1] }}"}
  loop: [[rewrite, present], [headers, "{{ until_second }}"], [ssl, absent]]
- name: Keep a repository with many settings
  yum_repository:
    name: "{{ item[0] }}"
    file: "{{ item[0] }}-lab"
    description: The lab's
    baseurl: "file:///srv/rpm"
    enabled: false
    gpgcheck: "{{ first }}"
    priority: "{{ round }}"
    exclude: [a, b]
    state: "{{ item[1] }}"
  loop: [[kept, present], [gone, "{{ until_second }}"]]

- name: Keep rules of iptables
  iptables:
    table: "{{ item.table | default('mangle') }}"
    chain: "{{ item.chain }}"
    protocol: tcp
    source: "{{ item.source | default(omit) }}"
    destination_port: "{{ item.port }}"
    ctstate: "{{ item.states | default(omit) }}"
    jump: "{{ item.jump }}"
    to_ports: "{{ item.to | default(omit) }}"
    comment: "{{ item.comment | default(omit) }}"
    action: "{{ item.action | default('append') }}"
    state: "{{ item.state | default('present') }}"
  loop:
    - {chain: INPUT, port: "81", jump: ACCEPT, states: [NEW, ESTABLISHED], comment: "it's $(one) rule"}
    - {chain: INPUT, port: "82:84", jump: DROP, source: "!10.0.0.0/8", state: "{{ until_second }}"}
    - {chain: INPUT, port: "85", jump: DROP, action: insert}
    - {table: nat, chain: PREROUTING, port: "86", jump: REDIRECT, to: "8086"}
- name: Set a chain's policy
  iptables: {table: mangle, chain: FORWARD, policy: "{{ 'DROP' if first else 'ACCEPT' }}"}

- name: List a swap file
  mount: {path: none, src: /swap.img, fstype: swap, opts: "noauto,x-round={{ round }}", state: present}
- name: List a share
  mount: {path: /mnt/share, src: "nas:/export{{ round }}", fstype: nfs, opts: noauto, state: present}
- name: Remove what nothing needs
  apt: {autoremove: "{{ not first }}"}
