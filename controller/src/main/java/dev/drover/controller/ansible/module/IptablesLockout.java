package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Declaration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells when {@code iptables} may shut the {@link AgentPort}. */
final class IptablesLockout {
  private static final String[] HARMLESS = {"ACCEPT", "LOG", "MASQUERADE", "SNAT"};
  private static final String[] BARRING = {"DROP", "REJECT"};

  private static final Pattern PORTS = Pattern.compile("\\d+(?:[:,]\\d+)*");
  private static final Pattern LOW_PORTS = Pattern.compile("\\d{1,3}(?:[:,]\\d{1,3})*");
  private static final Pattern NOT_THE_CONTROLLER =
      Pattern.compile("!.*|lo|localhost|127\\..*|::1(?:/128)?");

  private IptablesLockout() {}

  /** Refuses a task that may shut the port, unless a rule that allows it is sure to come first. */
  static void refuse(Declaration command, Call call) {
    List<ScriptRun> earlier = ScriptRun.of(IptablesModule.SCRIPT, call.earlier());
    for (ScriptRun step : ScriptRun.of(IptablesModule.SCRIPT, Stream.of(command))) {
      if (!mayShut(step)) {
        continue;
      }
      if (earlier.stream().noneMatch(rule -> allowsThePort(rule) && precedes(rule, step))) {
        throw isAtTheEndOfInput(step)
            ? AgentPort.shutUnless(
                "iptables: {chain: INPUT, protocol: tcp, destination_port: "
                    + AgentPort.PORT
                    + ", jump: ACCEPT}")
            : AgentPort.shut("write the firewall's own files, and reload its service");
      }
      // Ansible would not get here if that rule, or one for ssh or for replies, had failed.
      earlier.stream()
          .filter(
              rule -> rule.is("jump", "ACCEPT") && rule.trial().host().equals(step.trial().host()))
          .forEach(rule -> AgentPort.waitFor(rule.command(), command));
    }
  }

  private static boolean mayShut(ScriptRun step) {
    if (step.is("chain", "FORWARD") || step.is("policy", "ACCEPT")) {
      return false;
    }
    if (!step.is("policy", "")) {
      return true;
    }
    boolean harmless =
        step.is("state", "absent")
            ? step.is("jump", BARRING)
            : step.is("state", "", "present") && step.is("jump", HARMLESS);
    return !harmless && !step.is("protocol", "udp", "icmp") && !isForOtherPorts(step);
  }

  /** On their way out, the agent's replies go to any port but the privileged ones. */
  private static boolean isForOtherPorts(ScriptRun step) {
    Pattern form = step.is("chain", "INPUT", "PREROUTING") ? PORTS : LOW_PORTS;
    return Stream.of("destination_port", "destination_ports")
        .flatMap(name -> step.text(name).stream())
        .anyMatch(ports -> form.matcher(ports).matches() && !AgentPort.isAmong(ports));
  }

  /** As with ufw, a rule for some addresses is taken to include the controller's. */
  private static boolean allowsThePort(ScriptRun rule) {
    return isOfInput(rule)
        && rule.is("jump", "ACCEPT")
        && rule.is("protocol", "tcp")
        && rule.is("match", "", "tcp")
        && Stream.of("ctstate", "destination", "source_port", "limit", "limit_burst")
            .allMatch(name -> rule.is(name, ""))
        && Stream.of("source", "in_interface")
            .allMatch(
                name ->
                    rule.text(name)
                        .filter(NOT_THE_CONTROLLER.asMatchPredicate().negate())
                        .isPresent())
        && rule.text("destination_port").filter(AgentPort::isAmong).isPresent();
  }

  private static boolean precedes(ScriptRun rule, ScriptRun step) {
    return isAtTheEndOfInput(step)
        && rule.trial().host().equals(step.trial().host())
        && rule.isSureUnder(step.command().when())
        && Stream.of(new String[] {"", "ipv4"}, new String[] {"ipv6"})
            .anyMatch(version -> rule.is("ip_version", version) && step.is("ip_version", version));
  }

  /** The chain's policy counts as its last rule. */
  private static boolean isAtTheEndOfInput(ScriptRun step) {
    return isOfInput(step) && step.is("action", "", "append");
  }

  private static boolean isOfInput(ScriptRun step) {
    return step.is("table", "", "filter")
        && step.is("chain", "INPUT")
        && step.is("state", "", "present");
  }
}
