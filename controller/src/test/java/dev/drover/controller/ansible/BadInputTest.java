package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.controller.Ansible;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class BadInputTest extends ImportFixture {
  private static final String SECRET = "hunter2-plant";

  @Test
  void brokenYaml() {
    write("roles/app/tasks/main.yml", "- name: a\n  apt: name=a\n   when: [\n");

    assertThat(problemOf(() -> importPlaybook("- {hosts: all, roles: [app]}")))
        .startsWith("roles/app/tasks/main.yml:3:")
        .contains("not valid YAML");
  }

  @Test
  void aMissingRole() {
    write("roles/nginx/tasks/main.yml", "");

    assertThat(problemOf(() -> importPlaybook("- hosts: all\n  roles:\n    - ngnix\n")))
        .startsWith("site.yml:3:7: there is no role `ngnix`")
        .endsWith("did you mean `nginx`?");
  }

  @Test
  void loopsOfIncludesRolesAndPlaybooks() {
    write("a.yml", "- include_tasks: b.yml");
    write("b.yml", "- debug:\n- import_tasks: a.yml");
    write("roles/one/meta/main.yml", "dependencies: [two]");
    write("roles/two/meta/main.yml", "dependencies: [one]");
    write("roles/self/tasks/main.yml", "- include_role: name=self");

    assertThat(problemOf(() -> importTasks("- include_tasks: a.yml")))
        .startsWith("b.yml:2:3: files include each other: a.yml -> b.yml -> a.yml");
    assertThat(problemOf(() -> importPlaybook("- {hosts: all, roles: [one]}")))
        .startsWith("roles/two/meta/main.yml:1:16: roles depend on each other");
    assertThat(problemOf(() -> importPlaybook("- {hosts: all, roles: [self]}")))
        .startsWith("roles/self/tasks/main.yml:1:3: files include each other");
    assertThat(problemOf(() -> importPlaybook("- import_playbook: site.yml")))
        .startsWith("site.yml:1:20: playbooks import each other");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [web]/w1 hunter2                | hosts:2:1: a variable here has no `=`
          [web]/w1 a="hunter2             | hosts:2:1: a quote is not closed
          [a:children]/b                  | hosts:2:1: there is no group `b`
          [a:children]/b/[b:children]/a   | hosts:4:1: the group `a` would hold itself
          w[3:1]                          | hosts:1:1: this range ends before it starts
          w[0:999999999]                  | hosts:1:1: this makes more than
          [web]                           | hosts:1:1: this inventory has no host
          plugin: aws_ec2                 | hosts:1:1: this inventory is a plugin's settings
          """)
  void aBrokenInventory(String lines, String problem) {
    write("hosts", lines.replace('/', '\n'));

    assertThat(problemOf(() -> importProject("hosts")))
        .startsWith(problem)
        .doesNotContain("hunter2");
  }

  @Test
  void neitherAScriptNorALookupIsRun() throws IOException {
    Path trace = folder.resolve("ran");
    write("script", "#!/bin/sh\ntouch " + trace + "\n");
    Files.setPosixFilePermissions(
        folder.resolve("script"), PosixFilePermissions.fromString("rwx------"));

    assertThat(problemOf(() -> importProject("script")))
        .startsWith("script:1:1: this inventory is a script");
    importTasks("- copy: dest=/a content={{ lookup('pipe', '" + folder.resolve("script") + "') }}");

    assertThat(trace).doesNotExist();
  }

  @Test
  void filesMayHaveAByteOrderMarkAndWindowsLineEndings() {
    write("hosts", "\uFEFF[web]\r\nw1 x=1\r\n[web:vars]\r\ny=2\r\n");
    write("group_vars/web.yml", "\uFEFFz: !unsafe '{{ 3 }}'\r\n");

    importPlaybook(
        "\uFEFF- hosts: web\r\n  tasks:\r\n    - copy:\r\n        dest: /a\r\n        content: |\r\n          {{ x }}{{ y }}{{ z }}\r\n");

    assertThat(content("w1", "/a")).isEqualTo("12{{ 3 }}\n");
  }

  @Test
  void noPasswordIsWritten() {
    write("hosts", "w1 ansible_password=%s ansible_become_pass='{{ admin }}'\n".formatted(SECRET));
    write("group_vars/all.yml", "{admin: %s, ansible_ssh_pass: %s}".formatted(SECRET, SECRET));

    importTasks(
        """
        - set_fact: ansible_become_password=SECRET
        - {command: login, vars: {ansible_password: SECRET}}
        - mysql_user: name=a password=SECRET
        - {shell: login SECRET, no_log: true}
        - copy: dest=/a content={{ admin }}
        """
            .replace("SECRET", SECRET));

    assertThat(output() + findings.remarks() + refusals()).doesNotContain(SECRET);
    assertThat(findings.remarks().toString())
        .contains("`ansible_password` holds a connection password", "`admin` holds");
  }

  @Test
  void vaultsStayCiphertextAndNeedTheRightPassword() {
    write("password", "right\n");
    write("wrong", "wrong\n");
    write("group_vars/web/vault.yml", "token: " + SECRET + "\nport: 80\n");
    write("files/key", SECRET + "\n");
    write("inline", SECRET);
    new Ansible(folder)
        .run(
            "ansible-vault",
            "encrypt",
            "--vault-password-file",
            "password",
            "group_vars/web/vault.yml",
            "files/key",
            "inline");
    write("host_vars/w1.yml", "plain: 1\ninline: !vault |\n" + read("inline").indent(2));
    String tasks =
        """
        - {copy: "dest=/a content='{{ token }} {{ port + 1 }} {{ inline }}'", when: inventory_hostname == 'w1'}
        - copy: dest=/key src=key
        - {command: "login {{ token }} creates=/b", when: inventory_hostname == 'w1'}
        """;

    assertThat(problemOf(() -> importTasks(tasks)))
        .startsWith("group_vars/web/vault.yml:1:1: there is no password");
    environment.put("ANSIBLE_VAULT_PASSWORD_FILE", folder.resolve("wrong").toString());
    assertThat(problemOf(() -> importTasks(tasks)))
        .startsWith("group_vars/web/vault.yml:1:1: ")
        .contains("password");
    environment.put("ANSIBLE_VAULT_PASSWORD_FILE", folder.resolve("password").toString());
    importTasks(tasks);

    assertThat(output()).doesNotContain(SECRET);
    assertThat(content("w1", "/a")).isEqualTo(SECRET + " 81 " + SECRET);
    assertThat(content("w1", "/key")).isEqualTo(SECRET + "\n");
    assertThat(refusals())
        .singleElement()
        .asString()
        .startsWith("6: a vaulted value would be in its `run`");
  }

  @Test
  void aLinkBackToARoleIsNotFollowed() throws IOException {
    write(
        "roles/r/tasks/main.yml", "- include_vars: '{{ role_path }}/{{ ansible_os_family }}.yml'");
    write("roles/r/Debian.yml", "a: 1");
    Files.createSymbolicLink(folder.resolve("roles/r/itself"), folder.resolve("roles/r"));

    importPlaybook("- {hosts: all, roles: [r]}");

    assertThat(refusals()).isEmpty();
  }

  @Test
  void aFactThatManyTasksMaySetIsRefusedBeforeItsExpressionExplodes() {
    importTasks(
        "- {set_fact: ip=a, when: \"ip is not defined and ansible_os_family == 'Debian'\"}\n"
            .repeat(40));

    assertThat(refusals().get(0)).contains("so many conditions decide whether `ip` is set");
  }
}
