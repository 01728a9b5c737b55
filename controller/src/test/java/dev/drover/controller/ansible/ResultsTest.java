package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What later tasks make of registered results. */
final class ResultsTest extends ImportFixture {
  private static final String TWO_FILES =
      """
      - {copy: dest=/a content=a, register: a}
      - {copy: dest=/b content=b, register: b}
      """;

  @Test
  void aTriggerFollowsTheConditionBesideIt() {
    write("group_vars/all.yml", "{wanted: true, both: false}");

    importTasks(
        TWO_FILES
            + "- {command: x, when: wanted and (a is defined and a.changed or (both | bool and b is changed))}");

    assertThat(resource("w1", "command:command").getCommand().getOnChangeList())
        .containsExactly("file:/a");
    assertThat(resource("w1", "command:command", "both=true").getCommand().getOnChangeList())
        .containsExactly("file:/a", "file:/b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{command: x, when: a.changed and b.changed}",
        "{command: x, when: not a.changed}",
        "{command: x, when: a.changed or inventory_hostname == 'w1'}",
        "{command: x, changed_when: false, register: c, when: a.changed}",
        "{file: path=/c state=directory recurse=yes owner=u, when: a.changed}",
        "{copy: dest=/b content=other, when: a.changed}"
      })
  void whatNoTriggerCanStandForIsNotTranslated(String task) {
    importTasks(TWO_FILES + "- " + task);

    assertThat(refusals()).singleElement().asString().startsWith("6: ");
    assertThat(run("w1")).containsExactly("file:/a", "file:/b");
  }

  @Test
  void aRepositoryTakesTheUrlOfADownloadedKey() {
    importTasks(
        """
        - {get_url: url=http://h/key dest=/etc/key.asc, register: key}
        - deb822_repository: {name: r, uris: "http://h", suites: s, signed_by: "{{ key.dest }}"}
        """);

    assertThat(read("out/roles/main.yaml")).contains("suites: s, key: http://h/key,");
  }

  @Test
  void aFolderIsNotRemovedIfALaterTaskFillsIt() {
    importTasks("- file: path=/etc/a.d state=absent\n- copy: dest=/etc/a.d/b content=b");

    assertThat(refusals()).singleElement().asString().startsWith("4: ").contains("undo each other");
  }

  @Test
  void anEmptyPathIsNoErrorWhereItsConditionIsFalse() {
    write("group_vars/all.yml", "logs: ''");

    importTasks("- {file: 'path={{ logs }} state=directory', when: logs != ''}");

    assertThat(run("w1")).isEmpty();
    assertThat(run("w1", "logs=/logs")).containsExactly("directory:/logs");
  }

  @Test
  void theUserWhoLogsInIsTheInventorys() {
    write("group_vars/all.yml", "ansible_user: admin");

    importTasks(
        """
        - copy:
            dest: /a
            content: "{{ ansible_env.SUDO_USER }} {{ ansible_user | default(lookup('env', 'USER')) }}"
        """);

    assertThat(content("w1", "/a")).isEqualTo("admin admin");
  }

  @Test
  void withNoneThereItIsWhoeverImports() {
    environment.put("USER", "o'neil");

    importTasks(
        "- copy: {dest: /a, content: \"{{ ansible_user | default(lookup('env', 'USER')) }}\"}");

    assertThat(content("w1", "/a")).isEqualTo("o'neil");
  }

  @Test
  void aStatThatFollowsLinksTellsOnlyWhetherThePathExists() {
    importTasks(
        """
        - {stat: path=/a follow=yes, register: a}
        - {command: one, when: not a.stat.exists}
        - {group: name=g, when: a.stat.isdir}
        """);

    assertThat(run("w1")).containsExactly("command:command");
    assertThat(refusals()).singleElement().asString().startsWith("6: it reads more of `a`");
  }

  @Test
  void keysInBracketsAreReadLikeThoseAfterADot() {
    importTasks(
        """
        - {stat: path=/a, register: a}
        - {command: one, when: "not a['stat']['exists'] | bool"}
        """);

    assertThat(resource("w1", "command:command").getCommand().getCreates()).isEqualTo("/a");
  }

  @Test
  void theErrorsOfACommandGetAProbeOfTheirOwn() {
    importTasks(
        """
        - {command: ssh -V, register: ssh, changed_when: false}
        - copy: dest=/a content={{ ssh.stderr_lines[0] }}
        """);

    assertThat(refusals()).isEmpty();
    assertThat(read("out/roles/main.yaml"))
        .contains("(ssh -V) 2>&1 >/dev/null", "facts.probes.ssh_stderr.stdout.splitlines()[0]")
        .doesNotContain("run: ssh -V");
  }

  @ParameterizedTest
  @ValueSource(strings = {"method=POST", "status_code=404", "user=ann", "dest=/page"})
  void onlyAPlainGetBecomesAProbe(String argument) {
    importTasks(
        """
        - {uri: url=http://h/latest %s, register: page}
        - copy: dest=/a content={{ page.json.version }}
        """
            .formatted(argument));

    assertThat(refusals()).hasSize(2);
  }

  @Test
  void whatRunsOnTheControllerOrOnlyLooksSetsNoState() {
    importTasks(
        """
        - {file: path=/a state=touch, delegate_to: localhost}
        - local_action: file path=/a state=touch
        - {file: path=/a state=touch, check_mode: true}
        - {uri: url=http://h, register: page}
        - uri: url=http://h/hook
        - {file: path=/a state=touch, delegate_to: d1}
        """);

    assertThat(refusals()).hasSize(6);
    assertThat(findings.tasks())
        .map(task -> task.origin().setsState())
        .containsExactly(false, false, false, false, true, true);
  }
}
