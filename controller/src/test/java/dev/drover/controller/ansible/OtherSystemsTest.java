package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.controller.ansible.draft.Finding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks that no Linux node runs. */
final class OtherSystemsTest extends ImportFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ansible_os_family == 'Windows'",
        "ansible_facts['system'] in ['FreeBSD', 'OpenBSD'] and (a or b)",
        "a and (ansible_facts.os_family | lower == 'darwin' or ansible_distribution == 'NetBSD')"
      })
  void aConditionThatRulesOutLinuxMakesATaskNeedless(String condition) {
    assertThat(fateUnder(condition)).isEqualTo(Finding.Fate.UNNEEDED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ansible_os_family != 'Windows'",
        "not ansible_os_family == 'Windows'",
        "not (a and ansible_os_family == 'Windows')",
        "ansible_os_family == 'Windows' and a or b",
        "ansible_os_family == 'Windows' and a if b else true",
        "ansible_os_family in ['Darwin', 'Debian']",
        "(ansible_os_family == 'Windows') == (a)"
      })
  void anyOtherProvesNothing(String condition) {
    assertThat(fateUnder(condition)).isEqualTo(Finding.Fate.UNTRANSLATED);
  }

  @Test
  void aVariableThatTheProjectSetsIsNoFact() {
    write("group_vars/db.yml", "ansible_system: Darwin");

    assertThat(fateUnder("ansible_system == 'Darwin'")).isEqualTo(Finding.Fate.UNTRANSLATED);
  }

  private Finding.Fate fateUnder(String condition) {
    importTasks("- {pkgng: name=a, when: \"%s\"}".formatted(condition));
    return findings.tasks().get(0).fate();
  }
}
