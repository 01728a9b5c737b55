# All that needs a real machine. It is compiled, and never applied.
version: 1
name: machines
secrets:
  from_env: {env: TOKEN}
controller: {addresses: ["drover.example:7444"], keep_revisions: 9}
providers:
  rack: {libvirt: "qemu+ssh://rack.example/system", pool: vms}
  lxd: {lxd: "unix:///lxd.socket"}
  netboot: {pxe: "boot.example:8080", trusted: true}
images:
  debian: {source: "https://images.example/debian.qcow2"}
networks:
  lan: {mode: nat, provider: rack, cidr: 10.1.0.0/24, dns: [10.1.0.1], domain: lan.example}
rollout: {batch: [1, 50%], max_failures: 10%}
nodes:
  vm-[01:02]:
    address: 10.1.0.11
    vm: {provider: rack, image: debian, cpus: 2, memory: 1.5GiB, disk: 20GB, data_disks: {data: 1T}, networks: [lan]}
    kubernetes: {labels: {zone: a}}
  container:
    lxd: {provider: lxd, type: container, image: "images:debian/12", config: {security.nesting: true}}
  metal:
    mac: 52:54:00:10:20:30
    pxe: {provider: netboot, kernel: "https://boot.example/k", initrd: "https://boot.example/i", args: [quiet]}
  existing:
    address: existing.example
    ssh: {user: ops, port: 2222}
    drift: report
    reboot: if-required
    system: {timezone: Etc/UTC, locale: C.UTF-8}
    groups: {ops: {gid: 900}}
    users: {ops: {groups: [ops], shell: /bin/bash, sudo: passwordless}, old: {state: absent}}
    repositories: {extra: {url: "https://apt.example/debian", suites: [stable], components: [main], key: "https://apt.example/key"}}
    packages: [curl, {name: nginx, version: "1.22", hold: true}]
    modules: {loop: {params: {max_loop: 8}}, floppy: {state: blocked}}
    kernel_args: [console=ttyS0]
    swap: {/swap: {size: 512MiB}}
    mounts: {/data: {source: /dev/vdb, type: ext4, options: "noatime,nodev", format: if-blank}}
    archives: {/opt/tool: {url: "https://tool.example/tool.tar.gz", strip: 1}}
    files:
      "/etc/{{ item }}.conf": {for_each: [a, b], content: "{{ item }}", validate: "true %s"}
    lines:
      port: {path: /etc/ssh/sshd_config, line: Port 22, match: "^#?Port "}
    services:
      nginx: {restart_on: ["file:/etc/*.conf"]}
    commands:
      once: {run: "touch /once", creates: /once, timeout: 1m30s, after: ["service:nginx"]}
    checks:
      listens: {tcp: "localhost:80"}
clusters:
  dev:
    distribution: k3s
    version: v1.34.3+k3s1
    servers: vm-01
    workers: vm-02
    cilium: {version: 1.19.5}
    charts: {app: {repo: "https://charts.example", chart: app, version: 1.0.0, values: {replicas: 2}}}
