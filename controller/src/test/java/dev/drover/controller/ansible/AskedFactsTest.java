package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The facts that a task gathers, and that become probes. */
final class AskedFactsTest extends ImportFixture {
  private static final String UNDER_NGINX =
      "- {copy: dest=/a content=a, when: \"'nginx' not in ansible_facts.packages\"}\n";

  @Test
  void aTaskMayAskForAPackageThatTheManifestLeavesAlone() {
    importTasks("- package_facts:\n" + UNDER_NGINX + "- apt: name=curl");

    assertThat(refusals()).isEmpty();
    assertThat(read("out/roles/main.yaml"))
        .contains("'nginx' not in facts.probes.ansible_packages.stdout.split()", "dpkg-query");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "- apt: name=nginx\n%s",
        "%s- apt: name=nginx",
        "%s- apt: name=curl,nginx policy_rc_d=101",
        "%s- apt: deb=/a.deb",
        "%s- apt: name={{ ansible_hostname }}"
      })
  void whatAnInstallWouldUndoIsNotTranslated(String tasks) {
    importTasks(tasks.formatted(UNDER_NGINX));

    assertThat(refusals()).singleElement().asString().contains("one run would undo the last");
    assertThat(read("out/roles/main.yaml")).doesNotContain("files:");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{fail: msg=no, when: \"'nginx' not in ansible_facts.packages\"}",
        "{fail: msg=no, when: \"'nginx.service' not in ansible_facts.services\"}",
        "{set_fact: {all: '{{ ansible_facts.packages }}'}}",
        "{copy: 'dest=/a content={{ ansible_facts.packages.nginx[0].version }}'}",
        "{apt: name=apache2 state=absent, when: \"'lighttpd' in ansible_facts.packages\"}"
      })
  void anAnswerFromBeforeTheRunIsNotTakenForALaterOne(String task) {
    importTasks("- apt: name=nginx\n- " + task);

    assertThat(refusals()).singleElement().asString().startsWith("5: ");
  }

  @Test
  void aUsersHomeWaitsUntilTheUserExists() {
    importTasks(
        """
        - user: name=ann
        - getent: database=passwd key=ann
        - copy: {dest: "{{ getent_passwd.ann[4] }}/a", content: a}
        """);

    assertThat(refusals()).isEmpty();
    assertThat(read("out/roles/main.yaml")).contains("getent -- passwd ann", "required: true");
  }

  @Test
  void aUserDoesNotDependOnAGroupsMembers() {
    importTasks(
        """
        - getent: database=group key=docker
        - user: name=ann groups=docker append=yes
          when: "'ann' not in ansible_facts.getent_group.docker[2]"
        """);

    assertThat(refusals()).anyMatch(line -> line.matches("5: .*one run would undo the last.*"));
    assertThat(run("w1")).isEmpty();
  }

  @Test
  void aLookupThatIsNotTranslatedHidesTheOneBeforeIt() {
    importTasks(
        """
        - getent: database=passwd key=ann
        - getent: database=passwd
        - copy: {dest: /a, content: "{{ getent_passwd | length }}"}
        """);

    assertThat(refusals()).anyMatch(line -> line.startsWith("6: it reads `getent_passwd`"));
  }
}
