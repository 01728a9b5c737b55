package dev.drover.controller.ansible;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An imported rule must not lock the controller out. */
final class IptablesTest extends ImportFixture {
  private static final String OPENING =
      "- {name: open, iptables: chain=INPUT protocol=tcp destination_port=7443 jump=ACCEPT}\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "chain=INPUT protocol=tcp destination_port=22 jump=ACCEPT",
        "chain=INPUT protocol=tcp destination_port=8000:9000 jump=DROP",
        "chain=INPUT protocol=udp jump=REJECT",
        "chain=INPUT jump=DROP state=absent",
        "chain=FORWARD policy=DROP",
        "table=nat chain=POSTROUTING jump=MASQUERADE"
      })
  void whatLeavesThePortAloneIsTranslated(String rule) {
    importTasks("- iptables: " + rule);

    assertThat(run("w1")).containsExactly("command:iptables");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "chain=INPUT policy=DROP",
        "chain=INPUT jump=REJECT",
        "chain=INPUT protocol=tcp destination_port=7000:8000 jump=DROP",
        "chain=INPUT protocol=tcp destination_port=!22 jump=DROP"
      })
  void whatShutsItWaitsForARuleThatOpensIt(String rule) {
    importTasks("- iptables: " + rule);
    assertThat(refusals()).singleElement().asString().contains("lock the controller out", "7443");

    importTasks(OPENING + "- iptables: " + rule);
    assertThat(resource("w1", "command:iptables").getAfterList()).containsExactly("command:open");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "chain=INPUT jump=DROP action=insert",
        "chain=INPUT policy=DROP ip_version=ipv6",
        "chain=OUTPUT policy=DROP",
        "chain=OUTPUT protocol=tcp destination_port=10000:65535 jump=REJECT",
        "table=raw chain=PREROUTING jump=DROP",
        "table=nat chain=PREROUTING protocol=tcp jump=REDIRECT to_ports=80",
        "chain=INPUT ctstate=ESTABLISHED jump=ACCEPT state=absent"
      })
  void whatThatRuleWouldNotHelpAgainstIsRefused(String rule) {
    importTasks(OPENING + "- iptables: " + rule);

    assertThat(refusals()).singleElement().asString().contains("lock the controller out");
  }

  @Test
  void anOpeningOnSomeHostsIsNotEnough() {
    importTasks(
        OPENING.replace("}", ", when: inventory_hostname == 'w1'}")
            + "- iptables: chain=INPUT policy=DROP");

    assertThat(refusals()).singleElement().asString().startsWith("5: it may shut");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "in_interface=lo",
        "source=127.0.0.1",
        "source=!10.0.0.0/8",
        "source_port=53",
        "limit=1/hour"
      })
  void aRuleThatTheControllerCannotUseIsNoOpening(String narrowing) {
    importTasks(
        OPENING.replace("}", " " + narrowing + "}") + "- iptables: chain=INPUT policy=DROP");

    assertThat(refusals()).singleElement().asString().startsWith("5: it may shut");
  }
}
