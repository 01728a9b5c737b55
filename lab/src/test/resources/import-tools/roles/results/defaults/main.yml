teams:
  - {name: web, members: [ann, bob]}
  - {name: idle}
  - {name: db, members: [cy]}
