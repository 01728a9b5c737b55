version: 1
name: frozen
include: [port.yaml]  # The tests write this one.
vars:
  greeting: hello
  limits: {files: 512, threads: 8}
secrets:
  token: {generate: password}
controller: {keep_reports: 50}
roles:
  web:
    users:
      root: {ssh_keys: ["ssh-ed25519 AAAAAWEAAAABYg== nobody"]}
    sysctls: {vm.swappiness: 1}
    directories:
      /srv/www: {source: www, mode: 750}
    files:
      /etc/motd: {content: "{{ greeting }}", tags: [motd]}
      /etc/limits: {template: limits.j2}
      /etc/token: {content: "{{ secrets.token }}", mode: 600}
      /etc/site: {link: /srv/www}
      /root/.profile: {content: "umask 077\n", mode: 640}
      /etc/never: {content: x, when: greeting == 'never'}
    lines:
      group: {path: /etc/group, line: "web:x:900:"}
      release: {path: /etc/os-release, block: "VARIANT=web"}
    services:
      web: {drop_ins: {limits: "[Service]\nLimitNOFILE=512\n"}}
    commands:
      index: {run: [reindex, /srv/www], on_change: ["directory:/srv/www"]}
    checks:
      served: {path: /srv/www/index.html}
nodes:
  n1: {roles: [web], interval: 5m, port: "{{ port }}"}
