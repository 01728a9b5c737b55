package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** {@code assert}, {@code fail} and {@code end_host}. */
final class StoppingTest extends ImportFixture {
  @Test
  void anAssertionStopsANodeWhoseVariablesBreakIt() {
    write("group_vars/all.yml", "ports: [80, 443]");

    importTasks(
        """
        - assert: {that: [item > 0, item < 1024], fail_msg: "{{ item }} is no low port"}
          loop: "{{ ports }}"
          delegate_to: localhost
        - group: name=g
        """);

    assertThat(run("w1")).containsExactly("group:g");
    write("high.yml", "ports: [80, 8080, 9090]");
    assertThatThrownBy(() -> run("w1", "@" + folder.resolve("high.yml")))
        .hasMessageContainingAll("8080 is no low port", "9090 is no low port");
  }

  @Test
  void aFailureThatFactsDecideWaitsForThem() {
    importTasks(
        """
        - group: name=g
        - {fail: msg=unsupported, when: ansible_os_family != 'Debian'}
        """);

    assertThat(run("w1")).containsExactly("group:g");
    assertThatThrownBy(() -> state("w1", knowing("redhat"))).hasMessageContaining("unsupported");
    assertThat(findings.tasks().get(1).notes())
        .singleElement()
        .asString()
        .contains("before it do not run");
  }

  @Test
  void anAnswerThatEarlierTasksMayChangeStopsNothing() {
    importTasks(
        """
        - apt: name=app
        - {stat: path=/etc/app, register: app}
        - assert: that=app.stat.exists
        """);

    assertThat(refusals())
        .singleElement()
        .asString()
        .startsWith("6: ")
        .contains("stops no later task");
  }

  @Test
  void anEndedHostGetsNoMoreOfItsPlay() {
    importPlaybook(
        """
        - hosts: all
          tasks:
            - group: name=before
            - {meta: end_host, when: inventory_hostname == 'w1'}
            - group: name=after
        - {name: next, hosts: all, tasks: [group: name=next]}
        """);

    assertThat(run("w1")).containsExactly("group:before", "group:next");
    assertThat(run("w2")).containsExactly("group:before", "group:after", "group:next");
  }
}
