- name: enable
  systemd: {name: fstrim.timer, enabled: false}
