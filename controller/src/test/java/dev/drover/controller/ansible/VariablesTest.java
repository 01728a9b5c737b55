package dev.drover.controller.ansible;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each task sees in the manifest what it would see in Ansible. */
final class VariablesTest extends ImportFixture {
  private static final String SHOW = "- copy: {dest: '/{{ to }}', content: '{{ x }}'}\n";

  @Test
  void eachLevelOfPrecedenceBeatsTheOneBelow() {
    write("roles/app/defaults/main.yml", "{a: default, b: default}");
    write("group_vars/web.yml", "{b: group, c: group}");
    write("host_vars/w1.yml", "{c: host, d: host}");
    write("file.yml", "{e: file, f: file}");
    write("roles/app/vars/main.yml", "{f: role, g: role}");
    write("roles/app/vars/more.yml", "{h: included, i: included}");
    write(
        "roles/app/tasks/main.yml",
        """
        - include_vars: more.yml
        - set_fact: {i: fact, j: fact}
        - copy: {dest: /x, content: "{{ [a, b, c, d, e, f, g, h, i, j, k] | join(' ') }}"}
          vars: {g: task, h: task}
        """);
    extraVariables.add("k=extra");

    importPlaybook(
        "- {hosts: web, vars: {d: play, e: play}, vars_files: [file.yml], roles: [{role: app, j: given, k: given}]}");

    assertThat(content("w1", "/x"))
        .isEqualTo("default group host play file role task included fact given extra");
    assertThat(content("w2", "/x")).startsWith("default group group play");
    assertThat(run("d1")).isEmpty();
  }

  @Test
  void theVariablesOfABlockOrAnImportBeatThoseOfItsRole() {
    write("roles/app/vars/main.yml", "x: role");
    write("roles/app/tasks/main.yml", SHOW);

    write(
        "play.yml",
        """
        - hosts: all
          vars: {x: play}
          tasks:
            - {import_role: name=app, vars: {to: a, x: import}}
            - {block: [include_role: name=app], vars: {to: b, x: block}}
            - {import_role: name=app, vars: {to: c}}
        """);

    importPlaybook("- {import_playbook: play.yml, vars: {x: playbook}}");

    assertThat(Stream.of("/a", "/b", "/c").map(path -> content("w1", path)))
        .containsExactly("import", "block", "role");
  }

  @Test
  void twoRolesKeepTheirOwnDefaultsOfOneName() {
    for (String role : List.of("one", "two")) {
      write("roles/" + role + "/defaults/main.yml", "{x: " + role + ", y: '<{{ x }}>'}");
      write("roles/" + role + "/templates/t.j2", "{{ y }}\n");
      write("roles/" + role + "/tasks/main.yml", "- template: src=t.j2 dest=/" + role);
    }

    importPlaybook("- {hosts: all, roles: [one, two]}");

    assertThat(content("w1", "/one")).isEqualTo("<one>\n");
    assertThat(content("w1", "/two")).isEqualTo("<two>\n");
  }

  @Test
  void aRoleThatComesToTheSameInSeveralPlaysIsOneFile() {
    write("roles/app/tasks/main.yml", SHOW);

    importPlaybook(
        """
        - {hosts: web, roles: [{role: app, to: x, x: web}]}
        - {hosts: db, roles: [{role: app, to: x, x: db}]}
        """);

    assertThat(content("w1", "/x")).isEqualTo("web");
    assertThat(content("d1", "/x")).isEqualTo("db");
    assertThat(folder.resolve("out/roles").toFile().list()).containsExactly("app.yaml");
  }

  @Test
  void onePlaysVariableStaysUndefinedInAnother() {
    importPlaybook(
        """
        - {hosts: all, vars: {x: first}, tasks: [copy: {dest: /a, content: "{{ x }}"}]}
        - {hosts: all, tasks: [copy: {dest: /b, content: "{{ x | default('none') }}"}]}
        """);

    assertThat(content("w1", "/a")).isEqualTo("first");
    assertThat(content("w1", "/b")).isEqualTo("none");
  }

  @Test
  void aFactCountsOnlyFromWhereItIsSetAndOnlyIfItsConditionHolds() {
    write("group_vars/all.yml", "x: early");
    write("host_vars/w1.yml", "name: given");

    importTasks(
        """
        - copy: {dest: /a, content: "{{ x }}"}
        - set_fact: x="{{ x }}, late"
        - set_fact: {only: web}
          when: "'web' in group_names"
        - set_fact: {name: fallback}
          when: name is not defined
        - copy: {dest: /b, content: "{{ x }} {{ only | default('other') }} {{ name }}"}
        """);

    assertThat(content("w1", "/a")).isEqualTo("early");
    assertThat(content("w1", "/b")).isEqualTo("early, late web given");
    assertThat(content("d1", "/b")).isEqualTo("early, late other fallback");
  }

  @Test
  void factsStillChooseTheFileOfVariables() {
    write("roles/app/defaults/main.yml", "{y: default}");
    write("roles/app/vars/Debian.yml", "{x: apt, y: debian, z: debian}");
    write("roles/app/vars/other.yml", "{x: dnf}");
    write(
        "roles/app/tasks/main.yml",
        """
        - include_vars: "{{ item }}"
          with_first_found: ["{{ ansible_os_family }}.yml", other.yml]
        - copy: {dest: /x, content: "{{ x }} {{ y }} {{ z is defined }}"}
        """);

    importPlaybook("- {hosts: all, roles: [app]}");

    assertThat(content("w1", "/x")).isEqualTo("apt debian True");
    assertThat(
            state("w1", knowing("redhat"))
                .getResources(0)
                .getFile()
                .getData()
                .getInline()
                .toStringUtf8())
        .isEqualTo("dnf default False");
  }

  @Test
  void anIncludesLoopAndVariablesReachItsTasks() {
    write("show.yml", SHOW);

    importTasks(
        """
        - include_tasks: show.yml
          vars: {to: "{{ pair.0 }}", x: "is {{ pair.1 }}"}
          with_nested: [[a, b], [1]]
          loop_control: {loop_var: pair}
          when: pair.0 != 'b'
        """);

    assertThat(run("w1")).containsExactly("file:/a");
    assertThat(content("w1", "/a")).isEqualTo("is 1");
  }

  @Test
  void aVariableMayHaveANameThatDroverKeepsForItself() {
    write("group_vars/all.yml", "{node: js, nodes: [1], switch: yes, version: 1.10}");

    importTasks("- copy: {dest: /x, content: '{{ node }} {{ switch }} {{ version }}'}");

    assertThat(content("w1", "/x")).isEqualTo("js True 1.1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          web                   | w1 w2
          web:db:!w1            | w2 d1
          all:&db               | d1
          web[0]                | w1
          missing,db,!absent    | d1
          w*:&missing           |
          ~.1                   | w1 d1
          {{ to or 'web' }}     | d1
          """)
  void aPlayReachesTheHostsOfItsPattern(String pattern, String hosts) {
    extraVariables.add("to=db");

    importPlaybook("- {hosts: \"" + pattern + "\", tasks: [group: name=g]}");

    assertThat(
            Stream.of("w1", "w2", "d1").filter(host -> !run(host).isEmpty()).collect(joining(" ")))
        .isEqualTo(Strings.nullToEmpty(hosts));
  }

  @Test
  void aGroupKeepsTheOrderOfItsHosts() {
    write("hosts", "[web]\nb\n[db]\na\nb\n");

    importTasks("- copy: {dest: /x, content: '{{ groups.db | join }}'}");

    assertThat(content("a", "/x")).isEqualTo("ab");
  }

  @Test
  void anImportedRolesDefaultsReachTheTasksAfterIt() {
    write("roles/app/defaults/main.yml", "{x: default, to: x}");

    importTasks("- import_role: name=app\n" + SHOW);

    assertThat(content("w1", "/x")).isEqualTo("default");
  }

  @Test
  void aRoleThatHasAGroupsNameDoesNotWidenTheGroup() {
    write("roles/db/tasks/main.yml", "- copy: {dest: /x, content: '{{ groups.db | join }}'}");

    importPlaybook("- {hosts: all, roles: [db]}");

    assertThat(content("w1", "/x")).isEqualTo("d1");
  }

  @Test
  void aFileThatIsLookedUpComesAlong() {
    write("roles/app/files/key", "the key\n");
    write("roles/app/templates/a.j2", "{{ lookup('file', 'key') }}, {{ key }}");
    write(
        "roles/app/defaults/main.yml",
        "key: \"{{ lookup('ansible.builtin.file', 'key') | upper }}\"");
    write("roles/app/tasks/main.yml", "- template: src=a.j2 dest=/a");

    importPlaybook("- {hosts: all, roles: [app]}");

    assertThat(content("w1", "/a")).isEqualTo("the key, THE KEY");
  }

  @Test
  void aPlayKnowsItsHosts() {
    write(
        "templates/a.j2", "{% with all = ansible_play_hosts %}{{ all | join(' ') }}{% endwith %}");

    importPlaybook(
        """
        - {hosts: web, tasks: [template: src=a.j2 dest=/a]}
        - {hosts: "w2,db", tasks: [template: src=a.j2 dest=/b]}
        """);

    assertThat(content("w2", "/a")).isEqualTo("w1 w2");
    assertThat(content("w2", "/b")).isEqualTo("w2 d1");
  }

  @Test
  void anotherHostsFactMayBeRead() {
    importTasks("- copy: dest=/a content={{ hostvars['d1'].ansible_hostname }}");

    assertThat(refusals()).isEmpty();
    assertThat(resource("w1", "file:/a").getUnknown()).isTrue();
  }

  @Test
  void aQuestionOfTwoBranchesIsAskedInEitherAndNowhereElse() {
    write("ask.yml", "- {command: app -V, register: app, changed_when: false}");

    importTasks(
        """
        - {include_tasks: ask.yml, when: inventory_hostname == 'w1'}
        - {include_tasks: ask.yml, when: inventory_hostname == 'w2'}
        - copy: dest=/a content={{ app.stdout_lines | default(['none']) | first }}
        """);

    assertThat(resource("w1", "file:/a").getUnknown()).isTrue();
    assertThat(resource("w2", "file:/a").getUnknown()).isTrue();
    assertThat(content("d1", "/a")).isEqualTo("none");
  }

  @Test
  void aJumpHostBecomesTheNodes() {
    write(
        "hosts",
        "w1 ansible_ssh_common_args='-o ProxyJump=ops@gate:2222'\nw2 ansible_ssh_extra_args='-J a,b'");

    importProject("hosts");

    assertThat(read("out/drover.yaml")).containsOnlyOnce("jump: ").contains("ops@gate:2222");
    assertThat(findings.remarks()).singleElement().asString().contains("of w2 has no effect");
  }

  @Test
  void aQuestionThatRunsOnceIsAnsweredOnEveryNode() {
    importTasks(
        """
        - {command: app -V, register: app, changed_when: false, run_once: true}
        - copy: dest=/a content={{ app.stdout }}
        """);

    assertThat(resource("d1", "file:/a").getUnknown()).isTrue();
    assertThat(findings.tasks().get(0).notes()).anyMatch(note -> note.contains("its own answer"));
  }

  @Test
  void anIncludeMayLoopOverNothing() {
    write("group_vars/all.yml", "names: []");
    write("each.yml", "- group: name={{ item }}");

    importTasks("- {include_tasks: each.yml, loop: '{{ names }}'}");

    assertThat(refusals()).isEmpty();
    assertThat(run("w1")).isEmpty();
  }

  @Test
  void aComputedNameFindsWhatItDoesInAnsible() {
    write("group_vars/all.yml", "{base: 80, port_w1: '{{ base }}', sides: [w1], size_w1: 2}");

    importTasks(
        """
        - set_fact: base=81
        - copy:
            dest: /a
            content: "{{ vars['size_' ~ sides[0]] }} {{ lookup('vars', 'port_' + inventory_hostname, default=1) }}"
        - copy: dest=/b content={{ vars['port_w1'] }}
        """);

    assertThat(content("w1", "/a")).isEqualTo("2 81");
    assertThat(content("w2", "/a")).isEqualTo("2 1");
    assertThat(refusals()).singleElement().asString().contains("would not render");
  }

  @Test
  void aSlashMayBeEscaped() {
    importTasks("- copy: {dest: \"\\/a\", content: \"b\\/c\"}");

    assertThat(content("w1", "/a")).isEqualTo("b/c");
  }

  @Test
  void aVariableStandsForOneOfTheEnvironmentThatHasADefault() {
    environment.put("TOKEN", "swordfish");

    importTasks(
        """
        - copy: {dest: /a, content: "{{ lookup('env', 'LEVEL') | default('info', true) }}"}
        - copy: {dest: /b, content: "{{ lookup('env', 'TOKEN') | default('none', true) }}"}
        - copy: {dest: /c, content: "{{ lookup('env', 'PASSWORD') }}"}
        """);

    assertThat(content("w1", "/a")).isEqualTo("info");
    assertThat(content("w1", "/a", "from_env_LEVEL=debug")).isEqualTo("debug");
    assertThat(refusals()).hasSize(2).allMatch(line -> line.contains("of the environment"));
    assertThat(output()).contains("the variable `from_env_LEVEL`").doesNotContain("swordfish");
  }

  @Test
  void theTermsOfFirstFoundMayBeAnyVariable() {
    write(
        "group_vars/all.yml",
        "terms: {files: ['{{ ansible_os_family }}.yml', other.yml], paths: [vars]}");
    write("vars/other.yml", "word: other");
    write("vars/Debian.yml", "word: debian");

    importTasks(
        """
        - include_vars: "{{ lookup('first_found', terms) }}"
        - copy: dest=/a content={{ word }}
        """);

    assertThat(content("w1", "/a")).isEqualTo("debian");
  }

  @Test
  void whatATaskSetForAnotherHostMayBeRead() {
    importTasks(
        """
        - {set_fact: {peer: "{{ inventory_hostname }}:1"}, delegate_to: localhost}
        - copy: dest=/a content={{ hostvars['d1'].peer }}
        - set_fact: peer=other
        - copy: dest=/b content={{ hostvars['d1'].peer }}
        """);

    assertThat(content("w1", "/a")).isEqualTo("d1:1");
    assertThat(refusals()).singleElement().asString().startsWith("7: through `hostvars`");
  }

  @Test
  void aFactThatIsRefusedDoesNotTakeItsSiblingsAlong() {
    importTasks(
        """
        - set_fact: {good: one, bad: "{{ lookup('pipe', 'date') }}"}
        - copy: dest=/a content={{ good }}
        - copy: dest=/b content={{ bad }}
        """);

    assertThat(content("w1", "/a")).isEqualTo("one");
    assertThat(findings.tasks().get(0).notes())
        .singleElement()
        .asString()
        .startsWith("`bad` is left out");
    assertThat(refusals()).singleElement().asString().startsWith("6: it reads `bad`");
  }

  @Test
  void aVariableMayNameAFileOutsideTheProject() {
    write("files/key", "key");
    write(
        "group_vars/all.yml",
        "{outside: '%s', inside: key}".formatted(folder.resolve("files/key")));
    importTasks(
        """
        - copy: {dest: /a, content: "{{ lookup('file', outside) }}"}
        - copy: {dest: /b, content: "{{ lookup('file', inside) }}"}
        - {copy: {dest: /c, content: "{{ lookup('file', item) }}"}, loop: [key]}
        """);

    assertThat(content("w1", "/a")).isEqualTo("key");
    assertThat(refusals()).hasSize(2).allMatch(line -> line.contains("it calls `lookup`"));
  }
}
