# yaml-language-server: $schema=drover.schema.json
version: 1
name: "SITE"

images:
  debian:
    source: https://cloud.debian.org/images/cloud/bookworm/latest/debian-12-genericcloud-amd64.qcow2
    checksum: https://cloud.debian.org/images/cloud/bookworm/latest/SHA512SUMS

networks:
  "SITE": {mode: nat, cidr: 10.73.0.0/24}

nodes:
  SITE-1:
    address: 10.73.0.11
    vm: {image: debian, cpus: 2, memory: 2GiB, disk: 10GiB, networks: ["SITE"]}
    sysctls:
      net.ipv4.ip_forward: 1
    files:
      /etc/motd:
        content: "This is {{ node.name }}, kept by Drover.\n"
    # To log in with drover ssh:
    # ssh: {user: ops}
    # users:
    #   ops: {sudo: passwordless, ssh_keys: [{file: ~/.ssh/id_ed25519.pub}]}
