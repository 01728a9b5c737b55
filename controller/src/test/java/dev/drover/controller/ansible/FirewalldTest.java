package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No imported task of firewalld shuts the agent's port. */
final class FirewalldTest extends ImportFixture {
  private static final String OPENING =
      "- firewalld: {port: 7443/tcp, state: enabled, permanent: true, immediate: true, zone: %s}\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "service: name=firewalld state=started",
        "systemd: name=firewalld.service enabled=yes state=stopped",
        "service: {name: \"{{ 'firewalld' if ansible_os_family == 'RedHat' else 'x' }}\", state: started}",
        "firewalld: interface=eth0 zone=public state=enabled",
        "firewalld: source=10.0.0.0/8 zone=public state=enabled permanent=yes"
      })
  void whatFiltersThePortWaitsForARuleThatOpensIt(String task) {
    importTasks(
        OPENING.formatted("dmz") + "- " + task + "\n" + OPENING.formatted("public") + "- " + task);

    assertThat(refusals()).singleElement().asString().startsWith("5: ").contains("port: 7443/tcp");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "port: 7000-8000/tcp, state: disabled",
        "rich_rule: rule family=ipv4 drop, state: enabled",
        "rich_rule: 'rule source address=\"0.0.0.0/0\" port port=\"7443\" protocol=\"tcp\" reject', state: enabled",
        "rich_rule: 'rule destination address={{ ansible_default_ipv4.address }} drop', state: enabled",
        "source: 0.0.0.0/0, zone: drop, state: enabled"
      })
  void nothingClosesItAgain(String arguments) {
    importTasks(OPENING.formatted("public") + "- firewalld: {" + arguments + "}");

    assertThat(refusals()).singleElement().asString().contains("lock the controller out");
  }

  @Test
  void whatLeavesThePortAloneNeedsNoRule() {
    importTasks(
        """
        - service: name=firewalld state=stopped enabled=no
        - firewalld: {rich_rule: rule port port=3306 protocol=tcp drop, state: enabled}
        - firewalld: port=7443/udp state=disabled
        - firewalld: source=192.0.2.1 zone=drop state=enabled permanent=yes
        - firewalld: interface=cni0 zone=trusted state=enabled
        """);

    assertThat(refusals()).isEmpty();
    assertThat(run("w1")).hasSize(5);
  }
}
