- name: Install a package from a URL
  apt: {deb: "http://10.99.0.1:8080/apt/pool/extra/lab-extra_1.0_all.deb"}
- name: Hold it at first
  dpkg_selections: {name: lab-extra, selection: "{{ 'hold' if first else 'install' }}"}
- name: Install a package from a file
  dnf: {name: "/srv/packages/noarch/lab-file-{{ round }}-1.noarch.rpm", disable_gpg_check: true}
- name: Add a source that facts name
  apt_repository:
    repo: "deb [trusted=yes] file:///srv/packages/{{ ansible_distribution | lower }} ./"
    update_cache: false
- name: Keep Python's packages
  pip:
    name: "{{ item.name }}"
    state: "{{ item.state | default('present') }}"
    virtualenv: /srv/python
  environment: {PIP_NO_INDEX: "1", PIP_FIND_LINKS: /srv/packages}
  loop: [{name: "one=={{ round }}"}, {name: two, state: "{{ until_second }}"}]

- name: Keep an extension
  postgresql_ext: {db: postgres, name: "{{ item[0] }}", state: "{{ item[1] }}"}
  loop: [[uuid-ossp, present], [hstore, "{{ until_second }}"]]
- name: Keep a schema
  postgresql_schema: {name: Shop, owner: "{{ 'postgres' if first else 'keeper' }}"}
- name: Keep privileges
  postgresql_privs:
    db: postgres
    roles: "{{ item.roles }}"
    type: "{{ item.type | default('table') }}"
    privs: "{{ item.privs | default(omit) }}"
    objs: "{{ item.objs | default(omit) }}"
    grant_option: "{{ item.option | default(omit) }}"
    state: "{{ item.state | default('present') }}"
  loop:
    - {roles: "keeper,pg_signal_backend", type: database, privs: "create,TEMPORARY", state: "{{ until_second }}"}
    - {roles: "pg_signal_backend", type: schema, objs: Shop, privs: USAGE, option: "{{ first }}"}
    - {roles: keeper, objs: "a,B", privs: "{{ 'SELECT' if first else 'UPDATE' }}"}
    - {roles: "pg_signal_backend", objs: ALL_IN_SCHEMA, privs: INSERT}
    - {roles: keeper, type: group, objs: pg_monitor, state: "{{ until_second }}"}

- name: Set the firewall's policy
  ufw: {policy: allow, direction: "{{ 'incoming' if first else 'routed' }}"}
- name: Keep its rules
  ufw:
    rule: "{{ item.rule }}"
    port: "{{ item.port }}"
    proto: tcp
    src: "{{ item.src | default('any') }}"
    comment: "{{ item.comment | default(omit) }}"
    delete: "{{ item.delete | default(false) }}"
  loop:
    - {rule: allow, port: 80, comment: "round {{ round }}"}
    - {rule: deny, port: "81:82", src: 192.0.2.0/24, delete: "{{ not first }}"}
    - {rule: deny, port: 83, delete: true}
  notify: reload
- name: Turn it on at first
  ufw: {state: "{{ 'enabled' if first else 'disabled' }}", logging: "off"}

- name: Wait for the keyserver
  uri: {url: "http://127.0.0.1:11371/pks/lookup"}
  register: served
  until: served.status == 200
  retries: 5
  delay: 1
- name: Trust a key from it
  apt_key: {id: "0xFINGERPRINT", keyserver: "hkp://127.0.0.1", keyring: /etc/apt/keyrings/served.gpg}
- name: Trust keys from a URL
  apt_key:
    id: "{{ 'FINGERPRINT'[-16:] | lower }}"
    url: http://10.99.0.1:8080/apt/extra.asc
    keyring: "/etc/apt/keyrings/{{ item[0] }}.gpg"
    state: "{{ item[1] }}"
  loop: [[kept, present], [gone, "{{ until_second }}"]]
- name: Let a program bind low ports
  capabilities: {path: /srv/capable, capability: cap_net_bind_service=p, state: "{{ until_second }}"}

- name: Leave room for the agent
  firewalld: {port: 7443/tcp, state: enabled, permanent: true, offline: true}
- name: Run firewalld
  service: {name: firewalld, state: started, enabled: true}
- name: Keep a service open at first
  firewalld: {service: http, state: "{{ 'enabled' if first else 'disabled' }}", permanent: true, immediate: true}
- name: Trust an interface until a reload
  firewalld: {interface: tun0, zone: trusted, state: enabled}
- name: Masquerade at first
  firewalld: {masquerade: "true", zone: dmz, state: "{{ 'enabled' if first else 'disabled' }}", permanent: true, immediate: true}
- name: Turn some addresses away
  firewalld: {rich_rule: 'rule family="ipv4" source address="192.0.2.0/24" drop', state: enabled}
