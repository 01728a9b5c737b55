package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops within loops, and facts that a loop builds up. */
final class LoopsTest extends ImportFixture {
  private static final String TEAMS =
      "teams: [{name: a, members: [x, z]}, {name: b}, {name: c, members: [w]}]";

  @Test
  void anIncludesLoopAndATasksBecomeOne() {
    write("group_vars/all.yml", TEAMS);
    write("team.yml", "- {copy: 'dest=/{{ team.name }}-{{ item }} content=a', loop: [1, 2]}");

    importTasks(
        """
        - include_tasks: team.yml
          loop: "{{ teams }}"
          loop_control: {loop_var: team}
          when: team.name != 'b'
        """);

    assertThat(run("w1")).containsExactly("file:/a-1", "file:/a-2", "file:/c-1", "file:/c-2");
  }

  @Test
  void theInnerListMayComeFromTheOuterItem() {
    write("group_vars/all.yml", TEAMS);
    write("templates/member.j2", "{{ member }} of {{ item.name }}");
    write(
        "team.yml",
        """
        - template: src=member.j2 dest=/{{ member }}
          with_items: "{{ item.members }}"
          loop_control: {loop_var: member}
          when: [item.members is defined, member != 'z']
        """);

    importTasks("- {include_tasks: team.yml, loop: '{{ teams }}'}");

    assertThat(run("w1")).containsExactlyInAnyOrder("file:/x", "file:/w");
    assertThat(content("w1", "/w")).isEqualTo("w of c");
  }

  @Test
  void includesMayLoopWithinEachOther() {
    write("one.yml", "- {include_tasks: two.yml, loop: [c, d], when: item != 'd' or top == 'b'}");
    write(
        "two.yml",
        "- {file: 'path=/{{ top }}{{ item }}{{ low }} state=directory', loop: [e], loop_control: {loop_var: low}}");

    importTasks("- {include_tasks: one.yml, loop: [a, b], loop_control: {loop_var: top}}");

    assertThat(run("w1")).containsExactly("directory:/ace", "directory:/bce", "directory:/bde");
  }

  @Test
  void aTaskThatIgnoresTheOuterItemIsDeclaredOnce() {
    write("each.yml", "- {file: 'path=/{{ item }} state=directory', loop: [pre, post]}");

    importTasks("- {include_tasks: each.yml, loop: [a, b], loop_control: {loop_var: outer}}");

    assertThat(run("w1")).containsExactlyInAnyOrder("directory:/pre", "directory:/post");
  }

  @Test
  void eachLoopMayCountItsItems() {
    write(
        "each.yml",
        """
        - copy: dest=/{{ outer }}{{ item }} content={{ major }}.{{ minor + 1 }}
          loop: [c, d]
          loop_control: {index_var: minor}
        """);

    importTasks(
        "- {include_tasks: each.yml, loop: [a, b], loop_control: {loop_var: outer, index_var: major}}");

    assertThat(content("w1", "/ad")).isEqualTo("0.2");
    assertThat(content("w1", "/bc")).isEqualTo("1.1");
  }

  @Test
  void eachTurnSeesWhatTheLastHasSet() {
    write("group_vars/all.yml", TEAMS + "\nnames: [first]\nlimit: 3");

    importTasks(
        """
        - set_fact: {names: "{{ names + [item.name] }}"}
          loop: "{{ teams }}"
          when: names | length < limit | int
        - copy: {dest: /a, content: "{{ names | join(' ') }}"}
        """);

    assertThat(content("w1", "/a")).isEqualTo("first a b");
    assertThat(content("w1", "/a", "limit=1")).isEqualTo("first");
  }

  @Test
  void aFactThatNoTurnSetsIsUndefined() {
    write("group_vars/all.yml", "wanted: b");

    importTasks(
        """
        - {set_fact: {found: "{{ item }}"}, loop: [a, b], when: item == wanted}
        - copy: {dest: /a, content: "{{ found | default('nothing') }}"}
        """);

    assertThat(content("w1", "/a")).isEqualTo("b");
    assertThat(content("w1", "/a", "wanted=c")).isEqualTo("nothing");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{set_fact: {a: '{{ item }}', b: '{{ a }}'}, loop: [1]}",
        "{set_fact: {a: '{{ longer }}'}, vars: {longer: '{{ a | default([]) + [1] }}'}, loop: [1]}"
      })
  void aFactThatOneLoopCannotGiveIsNotTranslated(String task) {
    importTasks("- " + task + "\n- copy: {dest: /a, content: '{{ a }}'}");

    assertThat(refusals()).hasSize(2);
    assertThat(run("w1")).isEmpty();
  }

  @Test
  void aVariableGivesThePatternsOfAGlobIfAllHostsAgree() {
    write("files/rules/a.rules", "a");
    write("group_vars/all.yml", "{same: ['rules/*.rules'], other: ['rules/*']}");
    write("group_vars/db.yml", "other: []");
    importTasks(
        """
        - {copy: 'src={{ item }} dest=/same/', with_fileglob: '{{ same }}'}
        - {copy: 'src={{ item }} dest=/other/', with_fileglob: '{{ other }}'}
        """);

    assertThat(run("w1")).containsExactly("file:/same/a.rules");
    assertThat(refusals()).singleElement().asString().startsWith("5: ");
  }
}
