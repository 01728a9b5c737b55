# The workload of lab/sites/workload, with that site's own template.
- hosts: all
  vars:
    node: {name: "{{ inventory_hostname }}", address: "{{ ansible_host }}"}
    workers: 4
    apps: [app0, app1, app2, app3, app4]
    sysctls:
      net.ipv4.ip_forward: 1
      net.ipv4.tcp_syncookies: 1
      net.ipv4.tcp_fin_timeout: 30
      net.ipv4.tcp_keepalive_time: 600
      net.ipv4.tcp_keepalive_intvl: 30
      net.ipv4.tcp_keepalive_probes: 5
      net.ipv4.conf.all.rp_filter: 1
      net.ipv4.conf.all.accept_redirects: 0
      net.ipv4.conf.all.send_redirects: 0
      net.core.somaxconn: 1024

  tasks:
    - name: Users
      ansible.builtin.user: {name: "{{ item }}", shell: /bin/bash}
      loop: "{{ apps }}"

    - name: Packages
      ansible.builtin.apt: {name: [curl, sudo, procps, iproute2, tzdata]}

    - name: Sysctls
      ansible.posix.sysctl:
        name: "{{ item.key }}"
        value: "{{ item.value }}"
        sysctl_file: /etc/sysctl.d/zz-workload.conf
        sysctl_set: true
        reload: false
      loop: "{{ sysctls | dict2items }}"

    - name: Directories
      ansible.builtin.file: {path: "/srv/app{{ item }}", state: directory, mode: "0755"}
      loop: "{{ range(10) | list }}"

    - name: Files
      ansible.builtin.template: {src: app.conf.j2, dest: "/srv/app{{ item % 10 }}/{{ item }}.conf", mode: "0644"}
      loop: "{{ range(60) | list }}"

    - name: Unit files
      ansible.builtin.copy:
        dest: /etc/systemd/system/{{ item }}.service
        content: |
          [Service]
          User={{ item }}
          ExecStart=/bin/sleep infinity
          [Install]
          WantedBy=multi-user.target
      loop: "{{ apps }}"
      register: units

    - name: Reload of systemd
      ansible.builtin.systemd: {daemon_reload: true}
      when: units is changed

    - name: Services
      ansible.builtin.systemd:
        name: "{{ item.item }}"
        enabled: true
        state: "{{ 'restarted' if item is changed else 'started' }}"
      loop: "{{ units.results }}"
      loop_control: {label: "{{ item.item }}"}
