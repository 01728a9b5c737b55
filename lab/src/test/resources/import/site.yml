- name: Set up every machine
  hosts: all
  become: true
  pre_tasks:
    - name: Refresh the package lists
      apt: update_cache=yes
  roles:
    - base
    - edits

- name: Run the shop
  hosts: production:&web
  become: true
  vars:
    banner: Welcome to {{ stage }}
  roles:
    - role: shop
      tags: [shop]
    - {role: site, site: blog, site_port: 81}
    - {role: site, site: wiki}
  tasks:
    - name: Greet
      copy: content="{{ banner }}\n" dest=/etc/motd mode=0644
    - name: Mark staging machines
      file: {path: /etc/staging, state: touch}
      when: stage == 'staging'
  post_tasks:
    - name: Wait for the shop's state
      wait_for: {path: /run/shop.started, timeout: 20}
