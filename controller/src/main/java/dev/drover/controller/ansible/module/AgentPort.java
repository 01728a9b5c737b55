package dev.drover.controller.ansible.module;

import com.google.common.base.Splitter;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.proto.Node;
import dev.drover.proto.SchemaOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A playbook's firewall leaves room for ssh, and the controller dials another port. */
final class AgentPort {
  /** An imported node has the default. */
  private static final String PORT =
      Node.getDescriptor()
          .findFieldByNumber(Node.PORT_FIELD_NUMBER)
          .getOptions()
          .getExtension(SchemaOptions.defaultText);

  /** One run of a {@code ufw} task. An argument that it lacks is empty. */
  private record Step(Declaration command, Preview.Trial trial) {
    boolean is(String argument, String... words) {
      return text(argument).filter(Set.of(words)::contains).isPresent();
    }

    boolean mayBe(String argument, String... words) {
      return text(argument).isEmpty() || is(argument, words);
    }

    /** Nothing, if facts decide. */
    Optional<String> text(String argument) {
      return Preview.texts(List.of(trial), command.argument(argument).orElse(Trees.text("")))
          .map(texts -> String.join(",", texts));
    }

    boolean isSureBefore(Declaration later) {
      return command.equals(later)
          || (!command.isReaction()
              && (trial.isCertain() || later.when().containsAll(command.when())));
    }

    boolean allowsAll() {
      return is("default", "allow") && is("direction", "", "in", "incoming");
    }

    boolean allowsThePort() {
      return is("rule", "allow")
          && is("direction", "", "in", "incoming")
          && is("proto", "", "any", "tcp")
          && is("route", "", "false")
          && is("delete", "", "false")
          && text("to_port").filter(AgentPort::isAmong).isPresent();
    }

    /** A rule against some addresses is taken not to mean the controller's. */
    boolean mayDeny() {
      boolean byRule =
          mayBe("rule", "deny", "reject")
              && mayBe("route", "", "false")
              && mayBe("delete", "", "false")
              && mayBe("proto", "", "any", "tcp")
              && mayBe("from_ip", "", "any", "0.0.0.0/0", "::/0")
              && mayBe("name", "")
              && text("to_port").map(ports -> ports.isEmpty() || isAmong(ports)).orElse(true);
      return mayBe("direction", "", "in", "incoming")
          && (byRule || mayBe("default", "deny", "reject"));
    }
  }

  private AgentPort() {}

  /** Refuses a {@code ufw} task that may shut the port, unless an earlier one has allowed it. */
  static void requireOpen(Declaration command, Call call) {
    List<Step> steps =
        Stream.concat(call.earlier(), Stream.of(command))
            .filter(entry -> entry.runsScript(UfwModule.SCRIPT))
            .flatMap(
                entry -> entry.circumstances().trials().stream().map(one -> new Step(entry, one)))
            .toList();
    Set<String> byRule = new HashSet<>();
    Set<String> byDefault = new HashSet<>();
    for (Step step : steps) {
      String host = step.trial().host();
      if (step.is("state", "reset")) {
        byRule.remove(host);
        byDefault.remove(host);
      }
      if (step.allowsThePort() && step.isSureBefore(command)) {
        byRule.add(host);
      }
      if (step.mayDeny()) {
        byDefault.remove(host);
      } else if (step.allowsAll() && step.isSureBefore(command)) {
        byDefault.add(host);
      }
      boolean shuts =
          step.mayDeny() || (step.mayBe("state", "enabled") && !byDefault.contains(host));
      if (step.command().equals(command) && shuts && !byRule.contains(host)) {
        throw new Untranslatable(
            "it may shut the agent's port, and lock the controller out",
            "put `ufw: {rule: allow, port: " + PORT + ", proto: tcp}` before it, and import again");
      }
      if (step.command().equals(command)
          && step.mayBe("default", "deny", "reject")
          && step.mayBe("direction", "outgoing")) {
        call.notes.add("an agent that dials `drover serve` needs a rule that lets it out");
      }
    }
  }

  /** {@code ports} are like {@code 22,7000:8000}. */
  private static boolean isAmong(String ports) {
    int port = Integer.parseInt(PORT);
    return Splitter.on(',')
        .splitToStream(ports)
        .filter(range -> range.matches("\\d{1,5}(?::\\d{1,5})?"))
        .anyMatch(
            range ->
                Integer.parseInt(range.replaceFirst(":.*", "")) <= port
                    && port <= Integer.parseInt(range.replaceFirst(".*:", "")));
  }
}
