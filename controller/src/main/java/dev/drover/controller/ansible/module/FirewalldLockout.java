package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Value;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells when firewalld may shut the {@link AgentPort}. Its usual zones let in only ssh. */
final class FirewalldLockout {
  private static final Pattern UNIT = Pattern.compile("firewalld(?:\\.service)?");
  private static final Pattern DENIES = Pattern.compile("\\b(?:drop|reject)\\b");
  private static final Pattern SOME_SOURCES =
      Pattern.compile("\\bsource +address|\\bservice +name");
  private static final String DEFAULT_ZONE = "";

  private FirewalldLockout() {}

  /** Refuses a task that closes the port, or that sends traffic to a zone where it is closed. */
  static void refuse(Declaration command, Call call) {
    for (ScriptRun run : ScriptRun.of(FirewalldModule.SCRIPT, Stream.of(command))) {
      if (closesThePort(run)) {
        throw new Untranslatable(
            "it may shut the agent's port, and lock the controller out",
            "leave the port " + AgentPort.PORT + " out of it");
      }
      boolean moves =
          run.mayBe("state", "enabled")
              && !run.is("zone", "trusted")
              && (!run.is("interface", "")
                  || !(run.is("source", "") || run.is("zone", "drop", "block")));
      if (moves) {
        boolean atOnce = run.mayBe("immediate", "true") || run.mayBe("permanent", "", "false");
        requireOpen(run.trial().host(), run.text("zone").orElse("ZONE"), atOnce, call);
      }
    }
  }

  /** Refuses a task that may start the service, unless an earlier one has opened the port. */
  static void refuseStarting(Value unit, Call call) {
    if (call.possibleTexts(unit).stream().noneMatch(UNIT.asMatchPredicate())) {
      return;
    }
    Map<String, Value> written = call.task.action().arguments();
    Value wish =
        written.getOrDefault("state", written.getOrDefault("enabled", Trees.scalar(false)));
    boolean stops =
        call.possibleTexts(call.binder.value(wish)).stream()
            .allMatch(word -> word.equals("stopped") || !Trees.flag(Trees.text(word)).orElse(true));
    if (!stops) {
      call.trials().forEach(trial -> requireOpen(trial.host(), DEFAULT_ZONE, false, call));
    }
  }

  /** Nothing can open the port before the firewall's own tools are there. */
  static void warnOfInstalling(Value packages, Call call) {
    boolean removes =
        Optional.ofNullable(call.task.action().arguments().get("state"))
            .flatMap(Trees::literal)
            .filter("absent"::equals)
            .isPresent();
    if (!removes && call.possibleTexts(packages).contains("firewalld")) {
      call.notes.add(
          "on Debian and Ubuntu this starts the firewall, which shuts the agent's port until a rule opens it");
    }
  }

  private static void requireOpen(String host, String zone, boolean atOnce, Call call) {
    String[] zones =
        zone.equals(DEFAULT_ZONE) ? new String[] {zone, "public"} : new String[] {zone};
    boolean open =
        ScriptRun.of(FirewalldModule.SCRIPT, call.earlier()).stream()
            .anyMatch(
                run ->
                    run.trial().host().equals(host)
                        && run.isSureUnder(call.when())
                        && run.is("zone", zones)
                        && run.is("state", "enabled")
                        && run.is("permanent", "true")
                        && (!atOnce || run.is("immediate", "true"))
                        && run.text("port").filter(FirewalldLockout::isThePort).isPresent());
    if (!open) {
      throw AgentPort.shutUnless(
          "firewalld: {port: %s/tcp, %sstate: enabled, permanent: true, immediate: true, offline: true}"
              .formatted(AgentPort.PORT, zone.equals(DEFAULT_ZONE) ? "" : "zone: " + zone + ", "));
    }
  }

  /** A rule against some addresses, or against a service, is taken not to mean the controller. */
  private static boolean closesThePort(ScriptRun run) {
    boolean removes =
        run.mayBe("state", "disabled")
            && run.text("port").map(FirewalldLockout::isThePort).orElse(true);
    boolean denies =
        run.mayBe("state", "enabled")
            && run.text("rich_rule")
                .map(rule -> DENIES.matcher(rule).find() && !SOME_SOURCES.matcher(rule).find())
                .orElse(false);
    return removes || denies;
  }

  /** {@code ports} are like {@code 7000-8000/tcp}. */
  private static boolean isThePort(String ports) {
    return ports.endsWith("/tcp") && AgentPort.isAmong(ports.replace("/tcp", "").replace('-', ':'));
  }
}
