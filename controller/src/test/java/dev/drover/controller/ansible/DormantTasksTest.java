package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks that are not translated, and that today's variables keep from running. */
final class DormantTasksTest extends ImportFixture {
  private static final String ASKING =
      """
      - {uri: url=http://h/latest method=POST, register: latest, when: snapshot | bool}
      - {set_fact: "version={{ latest.json.version }}", when: snapshot | bool}
      """;

  @BeforeEach
  void writeVariables() {
    write("group_vars/all.yml", "{snapshot: false, version: stable}");
  }

  @Test
  void laterTasksReadWhatTheyDoInAnsible() {
    importTasks(
        ASKING
            + "- copy: dest=/a content='{{ version }} {{ latest is skipped }} {{ latest.changed }}'");

    assertThat(refusals()).hasSize(2);
    assertThat(content("w1", "/a")).isEqualTo("stable True False");
  }

  @Test
  void aNodeOnWhichOneWouldRunIsStopped() {
    importTasks(ASKING + "- copy: dest=/a content={{ version }}");

    assertThatThrownBy(() -> run("w1", "snapshot=true"))
        .hasMessageContaining("site.yml:5 is not translated");
  }

  @Test
  void oneThatRunsOnSomeHostStillKeepsItsReadersOut() {
    write("host_vars/d1.yml", "snapshot: true");

    importTasks(ASKING + "- copy: dest=/a content={{ version }}");

    assertThat(refusals()).hasSize(3).last().asString().contains("it reads `version`");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{copy: 'dest=/a content={{ version }}', when: snapshot | bool}",
        "{group: name=g, when: latest is changed}"
      })
  void aTaskThatWouldRunOnlyAlongWithOneIsNotTranslated(String task) {
    importTasks(ASKING + "- " + task);

    assertThat(refusals()).hasSize(3);
  }
}
