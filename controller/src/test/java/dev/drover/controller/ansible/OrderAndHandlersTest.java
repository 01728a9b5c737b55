package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

final class OrderAndHandlersTest extends ImportFixture {
  private static final String HANDLERS =
      """
      - name: main
        hosts: all
        vars: {sites: [a, b]}
        handlers:
          - {name: restart, service: name=app state=restarted}
          - {name: rehash, command: rehash, listen: certificates}
        tasks:
      """;

  @Test
  void tasksInDroversOwnOrderNeedNoAfter() {
    importTasks(
        """
        - user: name=app
        - apt: name=app
        - copy: {dest: /etc/app, content: x}
        - service: name=app state=started enabled=yes
        - command: seed creates=/seeded
        """);

    assertThat(output()).doesNotContain("after");
  }

  @Test
  void whatComesBeforeACommandStaysBeforeItAndWhatComesAfterStaysAfter() {
    importTasks(
        """
        - copy: {dest: /etc/apt/preferences.d/app, content: x}
        - apt: name=app
        - user: name=app shell=/bin/sh
        - service: name=app state=started enabled=yes
        - {name: seed, command: seed creates=/seeded}
        - {file: path=/skipped state=directory, when: false}
        - file: path=/seeded mode=0600
        - {name: up, wait_for: port=80}
        - apt: name=late
        """);

    assertThat(run("w1"))
        .containsExactly(
            "file:/etc/apt/preferences.d/app",
            "package:app",
            "user:app",
            "service:app",
            "command:seed",
            "file:/seeded",
            "check:up",
            "package:late");
  }

  @Test
  void orderHoldsAcrossPlaysThatShareOnlySomeHosts() {
    importPlaybook(
        """
        - {hosts: db, tasks: [{name: seed, command: seed creates=/seeded}]}
        - {hosts: all, tasks: [apt: name=app]}
        """);

    assertThat(run("d1")).containsExactly("command:seed", "package:app");
    assertThat(run("w1")).containsExactly("package:app");
  }

  @Test
  void aHandlerBecomesTheServicesReactionAndFollowsTheLoopsVariable() {
    importPlaybook(
        HANDLERS
            + """
                - {copy: "dest=/{{ item }} content=x", loop: "{{ sites }}", notify: restart}
                - service: name=app state=started enabled=yes
              """);

    assertThat(resource("w1", "service:app").getService().getRestartOnList())
        .containsExactly("file:/a", "file:/b");
    assertThat(
            resource("w1", "service:app", "{\"sites\": [\"c\"]}").getService().getRestartOnList())
        .containsExactly("file:/c");
  }

  @Test
  void aUnitThatOnlyAHandlerNamesIsRestartedButNotManaged() {
    importPlaybook(
        HANDLERS
            + "    - {copy: \"dest=/{{ item }} content=x\", loop: \"{{ sites }}\", notify: [certificates, restart]}");

    assertThat(run("w1"))
        .containsExactly("file:/a", "file:/b", "command:restart", "command:rehash");
    assertThat(resource("w1", "command:restart").getCommand().getRunList())
        .endsWith("systemctl restart app");
    assertThat(run("w1", "{\"sites\": []}")).isEmpty();
  }

  @Test
  void aHandlerMayIncludeItsTasks() {
    write("steps.yml", "- {name: step, command: step}");

    importPlaybook(
        "- {hosts: all, tasks: [{group: name=g, notify: all}], handlers: [{name: all, include_tasks: steps.yml}]}");

    assertThat(resource("w1", "command:step").getCommand().getOnChangeList())
        .containsExactly("group:g");
  }

  @Test
  void aTaskThatAsksWhetherAnotherChangedReactsToIt() {
    importTasks(
        """
        - {copy: dest=/a content=x, register: copied}
        - {name: build, command: make, when: copied is changed}
        """);

    assertThat(resource("w1", "command:build").getCommand().getOnChangeList())
        .containsExactly("file:/a");
  }

  @Test
  void tasksOnOnePathMergeAndTheLastWins() {
    importTasks(
        """
        - copy: dest=/a content=x mode=0644
        - file: path=/a mode=0600 owner=app
        """);

    assertThat(resource("w1", "file:/a").getFile().getMode()).isEqualTo(0600);
    assertThat(content("w1", "/a")).isEqualTo("x");
    assertThat(findings.tasks().get(0).notes())
        .singleElement()
        .asString()
        .startsWith("its `mode` gives way");
  }

  @Test
  void aStateOnTheWayIsReported() {
    importTasks(
        """
        - apt: name=app state=absent
        - apt: name=app
        - service: name=app state=stopped enabled=yes
        - command: migrate creates=/migrated
        - service: name=app state=started
        """);

    assertThat(refusals()).hasSize(2);
    assertThat(refusals().get(0)).startsWith("4: it removes package:app, which site.yml:5 wants");
    assertThat(refusals().get(1))
        .startsWith("8: it gives service:app another `state` than site.yml:6 does");
  }

  @Test
  void aDependencyRunsOnceAndTagsPassDownButNotThroughAnInclude() {
    write("roles/base/tasks/main.yml", "- {name: once, command: once creates=/once}");
    write("roles/app/meta/main.yml", "dependencies: [base]");
    write("roles/app/tasks/main.yml", "- {include_tasks: inner.yml, tags: outer}");
    write("roles/app/tasks/inner.yml", "- {group: name=g, tags: own}");

    importPlaybook("- {hosts: all, roles: [base, {role: app, tags: app}]}");

    assertThat(run("w1")).containsExactly("command:once", "group:g");
    assertThat(resource("w1", "group:g").getTagsList()).containsExactly("app", "own");
  }

  @Test
  void aNameThatEndsInATagStillHasItsOwnId() {
    write("group_vars/all.yml", "names: [a, b]");

    importTasks(
        """
        - {command: "make {{ item }}{% if true %}!{% endif %}", args: {removes: /a}, loop: "{{ names }}"}
        - group: name=g
        """);

    assertThat(run("w1"))
        .containsExactly("command:command make a!", "command:command make b!", "group:g");
  }

  @Test
  void aPackageWhoseNameHasTagsCanBeReactedTo() {
    importTasks(
        """
        - {package: {name: "a{% if true %}-b{% endif %}"}, register: a, when: ansible_os_family == 'Debian'}
        - {command: x, when: a is changed}
        """);

    assertThat(resource("w1", "command:command").getCommand().getOnChangeList())
        .containsExactly("package:a-b");
  }

  @Test
  void whatFollowsATaskThatMayWaitForAnAnswerWaitsWithIt() {
    importTasks(
        """
        - package: name=app
        - {command: app -V, register: app, changed_when: false}
        - copy: dest=/a content={{ app.stdout }}
        - {name: first, command: one creates=/one}
        - {name: second, command: two creates=/two}
        """);

    assertThat(resource("w1", "command:first").getAfterList()).containsExactly("file:/a");
    assertThat(resource("w1", "command:second").getAfterList()).containsExactly("command:first");
  }
}
