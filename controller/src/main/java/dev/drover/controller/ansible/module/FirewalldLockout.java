package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Value;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells when firewalld may shut the {@link AgentPort}. Its usual zones let in only ssh. */
final class FirewalldLockout {
  private static final Pattern NAME = Pattern.compile("(?<![\\w-])firewalld(?![\\w-])");
  private static final Pattern DENIES = Pattern.compile("\\b(?:drop|reject)\\b");
  private static final Pattern EVERYONE = Pattern.compile("/0\\b|\\bsource +(?i:not)\\b");
  private static final Pattern SOURCE = Pattern.compile("\\bsource +(?:address|mac|ipset)");
  private static final Pattern OTHER_TRAFFIC =
      Pattern.compile("\\b(?:service|icmp-type) +name|\\bprotocol(?: +value)?=\\W?(?:udp|icmp)");
  private static final Pattern PORTS = Pattern.compile("(?<!-)\\bport +port=\\W?([\\d-]+)");
  private static final String DEFAULT_ZONE = "";

  private FirewalldLockout() {}

  /** Refuses a task that closes the port, or that sends traffic to a zone where it is closed. */
  static void refuse(Declaration command, Call call) {
    for (ScriptRun run : ScriptRun.of(FirewalldModule.SCRIPT, Stream.of(command))) {
      if (closesThePort(run, call)) {
        throw AgentPort.shut(
            "limit it to other ports than " + AgentPort.PORT + ", or to some addresses");
      }
      boolean moves =
          run.mayBe("state", "enabled")
              && !run.is("zone", "trusted")
              && (!run.is("interface", "")
                  || !(run.is("source", "") || run.is("zone", "drop", "block")));
      if (moves) {
        boolean atOnce = run.mayBe("immediate", "true") || run.mayBe("permanent", "", "false");
        AgentPort.waitFor(
            openingOf(run.trial().host(), run.text("zone").orElse("ZONE"), atOnce, call), command);
      }
    }
  }

  /** Refuses a task that may start the service, unless an earlier one has opened the port. */
  static void refuseStarting(Value unit, Call call) {
    if (mayName(unit, call) && (mayAsk("state", call) || mayAsk("enabled", call))) {
      for (Preview.Trial trial : call.trials()) {
        Declaration opening = openingOf(trial.host(), DEFAULT_ZONE, false, call);
        call.declarations.forEach(entry -> AgentPort.waitFor(opening, entry));
      }
    }
  }

  /** Nothing can open the port before the firewall's own tools are there. */
  static void warnOfInstalling(Value packages, Call call) {
    boolean removes =
        Optional.ofNullable(call.task.action().arguments().get("state"))
            .flatMap(Trees::literal)
            .filter("absent"::equals)
            .isPresent();
    if (!removes && mayName(packages, call)) {
      call.notes.add(
          "on Debian and Ubuntu this starts the firewall, which shuts the agent's port until a rule opens it");
    }
  }

  private static boolean mayName(Value name, Call call) {
    return call.possibleTexts(name).stream().anyMatch(NAME.asPredicate());
  }

  /** Whether one argument of a service may make it run, now or at the next boot. */
  private static boolean mayAsk(String argument, Call call) {
    return Stream.ofNullable(call.task.action().arguments().get(argument))
        .flatMap(wish -> call.possibleTexts(call.binder.value(wish)).stream())
        .anyMatch(word -> !word.equals("stopped") && Trees.flag(Trees.text(word)).orElse(true));
  }

  private static Declaration openingOf(String host, String zone, boolean atOnce, Call call) {
    String[] zones =
        zone.equals(DEFAULT_ZONE) ? new String[] {zone, "public"} : new String[] {zone};
    return ScriptRun.of(FirewalldModule.SCRIPT, call.earlier()).stream()
        .filter(
            run ->
                run.trial().host().equals(host)
                    && run.isSureUnder(call.when())
                    && run.is("zone", zones)
                    && run.is("state", "enabled")
                    && run.is("permanent", "true")
                    && (!atOnce || run.is("immediate", "true"))
                    && run.text("port").filter(FirewalldLockout::isThePort).isPresent())
        .findFirst()
        .map(ScriptRun::command)
        .orElseThrow(
            () ->
                AgentPort.shutUnless(
                    "firewalld: {port: %s/tcp, %sstate: enabled, permanent: true, immediate: true, offline: true}"
                        .formatted(
                            AgentPort.PORT,
                            zone.equals(DEFAULT_ZONE) ? "" : "zone: " + zone + ", ")));
  }

  /** What turns some addresses away is taken not to mean the controller's. */
  private static boolean closesThePort(ScriptRun run, Call call) {
    boolean removes =
        run.mayBe("state", "disabled")
            && run.text("port").map(FirewalldLockout::isThePort).orElse(true);
    boolean denies =
        deniesThePort(textOrSource(run, "rich_rule", call))
            || (run.mayBe("zone", "drop", "block")
                && EVERYONE.matcher(textOrSource(run, "source", call)).find());
    return removes || (run.mayBe("state", "enabled") && denies);
  }

  private static boolean deniesThePort(String rule) {
    Matcher ports = PORTS.matcher(rule);
    return DENIES.matcher(rule).find()
        && !OTHER_TRAFFIC.matcher(rule).find()
        && (!SOURCE.matcher(rule).find() || EVERYONE.matcher(rule).find())
        && (!ports.find() || isThePort(ports.group(1) + "/tcp"));
  }

  /** What an argument comes to; or if facts decide, all that it is made of. */
  private static String textOrSource(ScriptRun run, String argument, Call call) {
    return run.text(argument)
        .or(
            () ->
                run.command()
                    .argument(argument)
                    .map(call::possibleTexts)
                    .map(all -> String.join(" ", all)))
        .orElse("");
  }

  /** {@code ports} are like {@code 7000-8000/tcp}. */
  private static boolean isThePort(String ports) {
    return ports.endsWith("/tcp") && AgentPort.isAmong(ports.replace("/tcp", "").replace('-', ':'));
  }
}
