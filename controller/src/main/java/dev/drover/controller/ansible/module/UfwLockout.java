package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Declaration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Tells when {@code ufw} may shut the {@link AgentPort}. */
final class UfwLockout {
  private UfwLockout() {}

  /** Refuses a {@code ufw} task that may shut the port, unless an earlier one has allowed it. */
  static void refuse(Declaration command, Call call) {
    List<ScriptRun> steps =
        ScriptRun.of(UfwModule.SCRIPT, Stream.concat(call.earlier(), Stream.of(command)));
    Map<String, Declaration> byRule = new HashMap<>();
    Map<String, Declaration> byDefault = new HashMap<>();
    for (ScriptRun step : steps) {
      String host = step.trial().host();
      boolean sure = step.command().equals(command) || step.isSureUnder(command.when());
      if (step.is("state", "reset")) {
        byRule.remove(host);
        byDefault.remove(host);
      }
      if (allowsThePort(step) && sure) {
        byRule.put(host, step.command());
      }
      if (mayDeny(step)) {
        byDefault.remove(host);
      } else if (allowsAll(step) && sure) {
        byDefault.put(host, step.command());
      }
      if (step.command().equals(command) && (mayDeny(step) || step.mayBe("state", "enabled"))) {
        Declaration opening = byRule.getOrDefault(host, byDefault.get(host));
        if (opening == null) {
          throw AgentPort.shutUnless(
              "ufw: {rule: allow, port: " + AgentPort.PORT + ", proto: tcp}");
        }
        AgentPort.waitFor(opening, command);
      }
      if (step.command().equals(command)
          && step.mayBe("default", "deny", "reject")
          && step.mayBe("direction", "outgoing")) {
        call.notes.add("an agent that dials `drover serve` needs a rule that lets it out");
      }
    }
  }

  private static boolean allowsAll(ScriptRun step) {
    return step.is("default", "allow") && step.is("direction", "", "in", "incoming");
  }

  private static boolean allowsThePort(ScriptRun step) {
    return step.is("rule", "allow")
        && step.is("direction", "", "in", "incoming")
        && step.is("proto", "", "any", "tcp")
        && step.is("route", "", "false")
        && step.is("delete", "", "false")
        && step.text("to_port").filter(AgentPort::isAmong).isPresent();
  }

  /** A rule against some addresses is taken not to mean the controller's. */
  private static boolean mayDeny(ScriptRun step) {
    boolean byRule =
        step.mayBe("rule", "deny", "reject")
            && step.mayBe("route", "", "false")
            && step.mayBe("delete", "", "false")
            && step.mayBe("proto", "", "any", "tcp")
            && step.mayBe("from_ip", "", "any", "0.0.0.0/0", "::/0")
            && step.mayBe("name", "")
            && step.text("to_port")
                .map(ports -> ports.isEmpty() || AgentPort.isAmong(ports))
                .orElse(true);
    return step.mayBe("direction", "", "in", "incoming")
        && (byRule || step.mayBe("default", "deny", "reject"));
  }
}
