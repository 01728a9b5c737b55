package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks that are safe when Ansible runs them once, and not when an agent keeps them. */
final class HazardsTest extends ImportFixture {
  private static final String MARKER = "- {stat: path=/etc/done, register: m}\n";
  private static final String FIND = "- {find: {paths: '/srv/a,/srv/b'}, register: f}\n";
  private static final String REMOVE_FOUND =
      "- {file: 'path={{ item.path }} state=absent', loop: '{{ f.files }}'}\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{file: path=/var/lib/db/ state=absent, when: not m.stat.exists}",
        "{file: path=/var/lib/data.db state=absent, when: not m.stat.exists}",
        "{file: 'path={{ item }} state=absent', loop: '{{ [] if m.stat.exists else [\"/a\"] }}'}",
        "{mysql_db: name=a state=absent, when: not m.stat.exists}",
        "{postgresql_db: {name: a, state: '{{ \"present\" if m.stat.exists else \"absent\" }}'}}",
        "{user: name=a state=absent, when: not m.stat.exists}",
        "{command: rm -r /a removes=/a, when: not m.stat.exists}"
      })
  void aRemovalDoesNotOutliveItsAnswer(String task) {
    importTasks(MARKER + "- " + task);

    assertRefused(5, "it removes on an answer");
    assertThat(run("w1")).isEmpty();
  }

  @Test
  void aSearchUnderAnAnswerDoesNotFeedARemoval() {
    importTasks(
        MARKER
            + """
            - {find: paths=/var/lib/db, register: f, when: not m.stat.exists}
            - {file: 'path={{ item.path }} state=absent', loop: '{{ f.files | default([]) }}'}
            """);

    assertThat(refusals()).anyMatch(line -> line.startsWith("6: it reads more of `f`"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /opt/app/ | git: repo=https://h/r dest=/opt/app
          /opt/app/ | {git: repo=https://h/r dest=/opt/app, environment: "{{ {'A': 'b'} }}"}
          /opt/app/ | command: make creates=/opt/app/done
          /opt/app/ | pip: name=a virtualenv=/opt/app/env
          /opt/app/ | npm: name=a path=/opt/app
          /opt/app/ | copy: src=/a dest=/opt/app/a remote_src=yes
          /opt/done | command: make creates=/opt/done
          """)
  void whatACommandMakesIsNotRemoved(String path, String maker) {
    importTasks("- file: path=" + path + " state=absent\n- " + maker);

    assertRefused(4, "undo each other");
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy: dest=/srv/b/c content=c", "git: repo=https://h/r dest=/srv/a"})
  void whatIsFoundIsNotRemovedFromAFolderThatATaskFills(String maker) {
    importTasks(FIND + REMOVE_FOUND + "- " + maker);

    assertThat(refusals()).anyMatch(line -> line.matches("5: .* would undo each other.*"));
  }

  @Test
  void aRemovalIsKeptBesideWhatItCannotReach() {
    importTasks(
        FIND
            + REMOVE_FOUND
            + """
            - file: path=/srv/a state=directory
            - file: path=/opt/app/ state=absent
            - command: make creates=/opt/application
            - {file: path=/old state=absent, when: ansible_fips}
            """);

    assertThat(refusals()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '^',
      textBlock =
          """
          size    ; {file: 'path={{ item.path }} state=absent', loop: '{{ f.files }}', when: item.size | d(0) == 0}
          mtime   ; {file: 'path={{ item.path }} state=absent', loop: "{{ f.files | sort(attribute='mtime') }}"}
          pw_name ; {copy: {dest: /c, content: "{{ f.files[0]['pw_name'] is defined }}"}}
          uid     ; {template: 'src=t dest={{ item.path }}.txt', loop: '{{ f.files }}'}
          """)
  void whatASearchDoesNotTellIsNotRead(String field, String task) {
    write("templates/t", "{{ item.uid | default(0) }}");

    importTasks(FIND + "- " + task);

    assertThat(refusals()).anyMatch(line -> line.startsWith("5: it reads the `" + field + "`"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ufw: rule=allow port=22                          | state=enabled policy=deny
          ufw: rule=allow port=22                          | state=enabled
          ufw: rule=allow port=22                          | default=reject direction=incoming
          ufw: policy=allow                                | rule=deny
          ufw: policy=allow direction=outgoing             | state=enabled
          ufw: rule=allow port=7443 proto=udp              | state=enabled
          ufw: rule=allow port=7443 delete=yes             | state=enabled
          {ufw: rule=allow port=7443, when: "'db' in group_names"} | state=enabled
          {ufw: rule=allow port=7443, when: ansible_fips}  | state=enabled
          """)
  void aFirewallDoesNotShutTheAgentsPort(String earlier, String arguments) {
    importTasks("- " + earlier + "\n- ufw: " + arguments);

    assertRefused(5, "put `ufw: {rule: allow, port: 7443, proto: tcp}` before it");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {rule: allow, port: 7443, proto: tcp}        | state=enabled policy=deny
          {rule: allow, port: "22,7000:8000"}          | rule=deny
          {policy: allow}                              | state=enabled
          {rule: deny, port: 80}                       | policy=deny direction=routed
          """)
  void aFirewallThatLeavesItOpenIsTranslated(String earlier, String arguments) {
    importTasks("- ufw: " + earlier + "\n- ufw: " + arguments);

    assertThat(refusals()).isEmpty();
    assertThat(run("w1")).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ufw: rule=allow port=7443                            | ufw: state=enabled
          ufw: policy=allow                                    | ufw: state=enabled
          firewalld: port=7443/tcp state=enabled permanent=yes | systemd: name=firewalld enabled=yes
          """)
  void aFirewallStaysOffIfTheRuleForTheAgentFails(String opening, String start) {
    importTasks("- name: open\n  " + opening + "\n- " + start);

    assertThat(read("out/roles/main.yaml")).contains("after: [command:open]");
  }

  @Test
  void aRebootDoesNotLoseItsCondition() {
    write("group_vars/all.yml", "allow: false");

    importTasks(
        """
        - {copy: dest=/a content=a, register: a}
        - {copy: dest=/b content=b, register: b}
        - {reboot: {}, when: (a.changed and allow) or (b.changed and allow)}
        """);

    assertRefused(6, "the result of an earlier task");
    assertThat(output()).doesNotContain("if-required");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pip: {name: a, extra_args: '--index-url https://{{ vaulted }}@h'}",
        "{pip: {name: a, extra_args: '-i {{ item }}'}, loop: ['{{ vaulted }}']}",
        "apt: {deb: 'https://h/a.deb?{{ vaulted }}'}",
        "apt: {deb: 'https://u:p@h/a.deb'}",
        "zypper_repository: {name: a, repo: 'https://h/{{ vaulted }}'}",
        "{command: psql, environment: {PGPASSWORD: p}, register: q, changed_when: false}",
        "{command: mysql, environment: '{{ login }}', register: q, changed_when: false}",
        "{command: curl, environment: {proxy: 'http://u:p@h'}, register: q, changed_when: false}"
      })
  void noSecretIsAmongTheArgumentsOfAProcess(String task) {
    write(
        "group_vars/all.yml",
        "login: {MYSQL_PWD: p}\nvaulted: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  00\n");

    importTasks("- " + task);

    assertRefused(4, "would show among its arguments");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          virtualenv: ~/venv                      | not an absolute path
          virtualenv: "env/{{ ansible_machine }}" | not an absolute path
          extra_args: -qU                         | `-qU`
          extra_args: --no-cache-dir --upgrade    | `--upgrade`
          extra_args: --force-reinstall           | `--force-reinstall`
          extra_args: --target=/a                 | `--target`
          extra_args: --prefix /a                 | `--prefix`
          """)
  void pipTakesNothingThatItsGuardWouldMiss(String argument, String reason) {
    importTasks("- pip: {name: a, " + argument + "}");

    assertRefused(4, reason);
  }

  @Test
  void pipTakesOtherOptions() {
    importTasks("- pip: {name: a, extra_args: --pre --prefer-binary -i https://my-test/simple}");

    assertThat(refusals()).isEmpty();
  }

  private void assertRefused(int line, String text) {
    assertThat(refusals()).singleElement().asString().startsWith(line + ": ").contains(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          firewalld: service=http state=enabled          | firewalld: service=http state=disabled
          capabilities: path=/a capability=cap_net_raw+p | capabilities: path=/a capability=cap_net_raw state=absent
          seport: ports=80,81 proto=tcp setype=a_t       | seport: ports=81 proto=tcp setype=a_t state=absent
          apt_key: id=0x1122334455667788 keyserver=h     | apt_key: id=55667788 state=absent
          mysql_db: name=a state=absent                  | mysql_db: name=a
          cron: name=a job=b                             | cron: name=a state=absent
          """)
  void ofTwoScriptsThatUndoEachOtherTheLastWins(String first, String last) {
    importTasks("- " + first + "\n- " + last);

    assertThat(refusals()).singleElement().asString().startsWith("4: ").contains("undo each other");
    assertThat(run("w1")).hasSize(1);
  }

  @Test
  void scriptsForOtherThingsOrOtherSystemsAreNoRivals() {
    importTasks(
        """
        - cron: {name: daily report, job: b}
        - cron: {name: daily backup, state: absent}
        - {mysql_db: name=a, when: ansible_os_family == 'Debian'}
        - {mysql_db: name=a state=absent, when: ansible_os_family == 'RedHat'}
        """);

    assertThat(refusals()).isEmpty();
  }
}
