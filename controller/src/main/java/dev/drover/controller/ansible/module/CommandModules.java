package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.ansible.variable.Definitions;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Commands that have a guard. */
final class CommandModules {
  private CommandModules() {}

  static void command(Call call) {
    call.takeOwnSettings();
    call.arguments.ignore("warn");
    if (call.task.isQuestion() && !call.arguments.has("creates", "removes")) {
      Questions.command(call);
      return;
    }
    Optional<Value> folder =
        Optional.ofNullable(call.task.action().arguments().get("chdir")).map(call.binder::value);
    Map<String, Value> fields = new LinkedHashMap<>();
    if (call.task.module().equals("script")) {
      script(call, fields);
    } else {
      fields.put("run", CommandLine.of(call).run());
    }
    Map<String, Value> guards = guardsOf(call, folder);
    Value identifying = guards.getOrDefault("creates", Trees.list(fields.values()));
    if (!guards.containsKey("creates") && fields.get("run") instanceof Text line) {
      identifying = line;
    }
    Declaration entry = call.declare(Kind.COMMAND, call.label("command", List.of(identifying)));
    fields.forEach(entry::set);
    guards.forEach(entry::set);
    if (guards.isEmpty()) {
      entry.link("on_change", call.triggers());
    }
    entry
        .set(
            "env",
            call.context
                .keyword("environment")
                .map(call.binder::value)
                .map(Definitions::asAnsiblePrints))
        .set("user", Identity.of(call))
        .set(
            "timeout",
            call.context
                .keyword("timeout")
                .or(() -> call.task.keys().get("async"))
                .map(seconds -> Trees.text(Trees.string(call.binder.value(seconds)) + "s")));
    if (call.task.keys().has("until")) {
      call.notes.add("it is tried once in each run, not until it succeeds");
    }
  }

  /** A command has exactly one guard, of which {@code on_change} is left to the caller. */
  private static Map<String, Value> guardsOf(Call call, Optional<Value> folder) {
    List<Map.Entry<String, Value>> written =
        Stream.of("removes", "creates")
            .flatMap(name -> PathGuard.take(name, folder, call).stream())
            .toList();
    Map<String, Value> guards = new LinkedHashMap<>();
    written.forEach(guard -> guards.put(guard.getKey(), guard.getValue()));
    if (guards.isEmpty()) {
      guards.putAll(Guards.take(call));
      if (guards.containsKey("unless") && Identity.of(call).isPresent()) {
        throw new Untranslatable(
            "root asks whether it is due, and `unless` would run as its user",
            "run it as root, with `runuser` in the command");
      }
    }
    int count = Math.max(written.size(), guards.size()) + (call.triggers().isEmpty() ? 0 : 1);
    if (count == 0) {
      throw new Untranslatable(
          "it has no guard, so it would run on every apply",
          "add `creates` or `unless`, or run it with `drover exec`");
    }
    if (count > 1) {
      throw new Untranslatable(
          "it has two guards, and a command takes one", "join them in one `unless`");
    }
    if (written.isEmpty() && guards.containsKey("creates")) {
      PathGuard.requireAbsolute("creates", guards.get("creates"), call);
    }
    return guards;
  }

  private static void script(Call call, Map<String, Value> fields) {
    List<Value> words =
        Words.of(Trees.string(CommandLine.written(call))).stream()
            .<Value>map(word -> Trees.text(word.unquoted()))
            .toList();
    fields.put("script", LocalFile.find(call, words.get(0), "files").source());
    if (words.size() > 1) {
      fields.put("args", call.binder.value(Trees.list(words.subList(1, words.size()))));
    }
  }
}
