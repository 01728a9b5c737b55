package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The forms of {@code include_vars}. */
final class IncludedVariablesTest extends ImportFixture {
  @Test
  void aListOfFilesIsIncludedInItsOrder() {
    write("vars/common.yml", "{a: common, b: common}");
    write("vars/Debian.yml", "b: debian");
    importTasks(
        """
        - {include_vars: "{{ item }}.yml", loop: [common, "{{ ansible_os_family }}"]}
        - copy: dest=/a content={{ a }},{{ b }}
        """);

    assertThat(content("w1", "/a")).isEqualTo("common,debian");
  }

  @Test
  void aConditionOnTheItemIsMoreThanAList() {
    write("vars/common.yml", "a: common");
    importTasks("- {include_vars: '{{ item }}', loop: [common.yml], when: item != 'x'}");

    assertThat(refusals()).singleElement().asString().contains("more than a list of files");
  }

  @Test
  void aNameHoldsAllOfAFile() {
    write("vars/Debian.yml", "a: inner");
    write("group_vars/all.yml", "a: outer");
    importTasks(
        """
        - include_vars: file={{ ansible_os_family }}.yml name=os
        - copy: dest=/a content={{ a }},{{ os.a }}
        """);

    assertThat(content("w1", "/a")).isEqualTo("outer,inner");
  }

  @Test
  void theFileOfASystemWithNoAgentIsLeftOut() {
    write("group_vars/all.yml", "{file: /etc/app/conf, folder: '{{ file | dirname }}'}");
    write("vars/Debian.yml", "unused: 1");
    write("vars/Windows.yml", "{folder: c, file: '{{ folder }}/conf'}");
    importTasks(
        "- include_vars: '{{ ansible_os_family }}.yml'\n- copy: dest=/a content={{ folder }}");

    assertThat(content("w1", "/a")).isEqualTo("/etc/app");
  }

  @Test
  void anIncludeThatIsNotTranslatedMayMatchFilesOfTasks() {
    importTasks("- {include_vars: '{{ item }}.yml', loop: '{{ groups.web }}'}");

    assertThat(refusals()).singleElement().asString().startsWith("4: it includes variables");
  }

  @Test
  void aPlaybookIsNotTakenForAFileThatFactsChoose() {
    write("vars/common.yml", "a: common");
    importTasks(
        """
        - {include_vars: "{{ item }}", with_first_found: ["s{{ ansible_machine }}.yml", common.yml]}
        """);

    assertThat(refusals()).isEmpty();
  }
}
