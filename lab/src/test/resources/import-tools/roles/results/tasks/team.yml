- name: Give it two folders
  file: {path: "/srv/results/{{ team.name }}/{{ item }}", state: directory, mode: "0755"}
  loop: [in, out]
- name: Greet its members
  template: {src: member.j2, dest: "/srv/results/{{ team.name }}/in/{{ item }}", mode: "0644"}
  loop: "{{ team.members }}"
  loop_control: {index_var: place}
  when: team.members is defined
