- name: Read the family's variables
  include_vars: "{{ item }}"
  loop: "{{ query('first_found', params, errors='ignore', wantlist=True) }}"
  vars:
    params: {files: ["{{ ansible_os_family }}_99.yml", "{{ ansible_os_family }}.yml"], paths: ["{{ role_path }}/vars"]}
- name: Find the release's
  set_fact:
    candidates: "{{ query('first_found', params) }}"
  vars:
    params: {files: ["{{ ansible_distribution_release }}.yml"], paths: ["{{ role_path }}/vars"]}
- name: Read them
  include_vars: "{{ candidates[0] }}"
- name: Choose a word
  set_fact:
    word: "{% if first %}one{% else %}two{% endif %}"
  when: family == 'deb'
- name: Read a file
  slurp: {src: /etc/debian_version}
  register: slurped
- name: Ask as another user
  shell: echo "$(id -un) $WORD"
  become_user: backup
  environment: {WORD: "it's {{ word }}"}
  register: asked
  changed_when: false
- name: Do what no Debian does
  group: {name: never}
  register: elsewhere
  when: family == 'rpm'
- name: Write the answers
  copy:
    dest: /srv/results/answers
    content: >
      {{ family }} {{ release }} {{ slurped.content | b64decode | trim }} {{ asked.stdout }}
      {{ asked is defined }} {{ elsewhere is skipped }}
  register: answers
- name: Copy what matches
  copy: {src: "{{ item }}", dest: "/srv/results/{{ item | basename }}", mode: +x}
  with_fileglob: parts/*.conf
  register: parts
- name: Note what changed
  set_fact:
    news: "{{ elsewhere.changed or (first and answers is changed) }}"
- name: React in the first round
  template: {src: reaction.j2, dest: /srv/results/reaction, mode: "0600"}
  when: family == 'deb' and news | bool

- name: Look for a folder
  stat: {path: /srv/results/deep/folder}
  register: folder
- name: Make it once
  file: {path: /srv/results/deep/folder, state: directory, owner: "{{ 'backup' if first else 'daemon' }}", mode: "0750"}
  when: not folder.stat.exists
- name: Open a tree
  file: {path: /srv/modes, state: directory, recurse: true, mode: "g+rwX,o-r"}
- name: Find what is stale
  find: {paths: /srv/stale, patterns: "*.yml,*.conf", excludes: "kept*", contains: "old\\s"}
  register: stale
- name: Remove it
  file: {path: "{{ item.path }}", state: absent}
  loop: "{{ stale.files }}"
- name: Remove a folder
  file: {path: /srv/stale/full.d, state: absent}

- name: List the packages
  package_facts: {manager: apt}
- name: Look up a user
  getent: {database: passwd, key: backup}
- name: Look up a group that is missing
  getent: {database: group, key: nowhere, fail_key: false}
- name: Gather some names
  set_fact:
    gathered: "{{ gathered | default([]) + [item.name ~ round] }}"
  loop: "{{ teams }}"
  when: item.name not in ['idle']
- name: Count their members
  set_fact:
    sizes: "{{ sizes | default({}) | combine({item.name: item.members | default([]) | length}) }}"
  loop: "{{ teams }}"
- name: Write what was gathered
  copy:
    dest: /srv/results/gathered
    content: >
      {{ 'cron' in ansible_facts.packages }} {{ ansible_facts.packages['emacs'] is defined }}
      {{ ansible_facts.getent_passwd.backup }} {{ getent_group.nowhere is none }} {{ gathered }} {{ sizes }}
- name: Set up each team
  include_tasks: team.yml
  loop: "{{ teams }}"
  loop_control: {loop_var: team}
  when: team.name != 'db'
- name: Make a file in a folder, once
  shell: echo {{ round }} >once
  args: {chdir: /srv/results, creates: once}
- name: Make one of some files, once
  shell: echo {{ round }} >'/srv/results/some {{ round }}.txt'
  args: {creates: /srv/results/some *.txt}
