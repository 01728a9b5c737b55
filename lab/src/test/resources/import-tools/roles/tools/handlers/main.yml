- name: reload
  ufw: {state: reloaded}
