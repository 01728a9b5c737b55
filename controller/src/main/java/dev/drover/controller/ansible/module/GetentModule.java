package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.play.Task;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.ansible.variable.Builtins;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.manifest.tree.Value;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code getent} for one user or group: a probe, which later tasks read as a fact. */
final class GetentModule {
  private GetentModule() {}

  static void translate(Call call) {
    Arguments arguments = call.arguments;
    String database = arguments.choice("", "database");
    if (!Set.of("passwd", "group").contains(database)) {
      throw arguments.unsupported("database", database);
    }
    String separator = arguments.choice(":", "split");
    if (!separator.equals(":")) {
      throw arguments.unsupported("split", separator);
    }
    if (!arguments.has("key") || call.loops()) {
      throw new Untranslatable(
          "it does not ask for one `key`, and a run may add to the rest",
          "ask for one in each task");
    }
    Value key = arguments.require("key");
    boolean mustExist = arguments.flag(true, "fail_key");
    String fact = Builtins.GETENT + database;
    if (!call.when().isEmpty() && call.binder.isSet(fact)) {
      throw new Untranslatable(
          "a condition decides whether it replaces an earlier `" + fact + "`",
          "drop the condition");
    }
    Questions.ask(
        call,
        "run",
        Trees.text("getent -- " + database + " " + Words.quote(key)),
        mustExist && !call.mayFail(),
        probe -> {
          Reads.Replacement entry = Reads.Replacement.of(entryOf(probe, key, mustExist));
          Definition answer = new Definition.Registered(read -> entry);
          call.context.hosts().forEach(host -> host.set(fact, answer));
          return read -> {
            throw Results.moreThanAProbeTells(read);
          };
        });
  }

  /** What a task that is not translated would have set. */
  static Map<String, Definition> lostWith(Task task) {
    return Optional.ofNullable(task.action().arguments().get("database"))
        .flatMap(Trees::literal)
        .map(database -> Builtins.GETENT + database)
        .map(fact -> Map.of(fact, SetFact.lost(fact, task)))
        .orElse(Map.of());
  }

  /** A map from the name to the other fields. It is undefined where Ansible sets no fact. */
  private static String entryOf(Probe probe, Value key, boolean mustExist) {
    String found = "{%1$s[0]: %1$s[1:] }".formatted(probe.answer() + ".stdout.split(':')");
    return mustExist
        ? "(%s if %s.ok | default(false))".formatted(found, probe.answer())
        : "((%1$s if %2$s.ok else {%3$s: none }) if %2$s is defined)"
            .formatted(found, probe.answer(), Jinja.operandOf(key));
  }
}
