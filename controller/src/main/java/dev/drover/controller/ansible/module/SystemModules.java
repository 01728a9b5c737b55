package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The kernel, the machine's own settings, waiting and rebooting. */
final class SystemModules {
  private static final String ANSIBLES_PATIENCE = "300";

  private SystemModules() {}

  static void sysctl(Call call) {
    Arguments arguments = call.arguments;
    arguments.ignore("sysctl_set");
    arguments
        .raw("reload")
        .filter(reload -> !Trees.flag(reload).orElse(false))
        .ifPresent(unused -> call.notes.add("the value is also set at once"));
    if (arguments.raw("sysctl_file").isPresent()) {
      call.notes.add("it goes to Drover's own file, not to its `sysctl_file`");
    }
    if (arguments.flag(false, "ignoreerrors")) {
      call.notes.add("a key that the kernel lacks fails");
    }
    if (arguments.presence().isPresent()) {
      throw new Untranslatable(
          "it may take a key out of a file that is not Drover's",
          "use `lines` with `state: absent`");
    }
    Value value = arguments.require("value", "val");
    call.declare(Kind.SYSCTL, arguments.require("name", "key"))
        .set("value", Trees.flag(value).<Value>map(on -> Trees.scalar(on ? 1 : 0)).orElse(value));
  }

  static void modprobe(Call call) {
    Arguments arguments = call.arguments;
    Declaration entry =
        call.declare(Kind.MODULE, arguments.require("name")).set("state", arguments.presence());
    if (!arguments.choice("disabled", "persistent").equals("present")
        && !entry.hasState("absent")) {
      call.notes.add("the module is also loaded at boot");
    }
    Map<String, Value> parameters = new LinkedHashMap<>();
    for (Words.Word word : Words.of(arguments.text("params").map(Trees::string).orElse(""))) {
      List<String> parts = Jinja.split(word.unquoted(), '=');
      if (parts.size() != 2) {
        throw new Untranslatable("its `params` are not all name=value", "write each one out");
      }
      parameters.put(parts.get(0), Trees.text(parts.get(1)));
    }
    if (!parameters.isEmpty()) {
      entry.set("params", Trees.map(parameters));
    }
  }

  /** A role has one {@code system}, and so one condition for all of it. */
  static void system(Call call) {
    call.arguments.ignore("use");
    boolean clashes =
        call.context.target().declarations().stream()
            .anyMatch(other -> other.kind() == Kind.SYSTEM && !other.when().equals(call.when()));
    if (call.loops() || clashes) {
      throw new Untranslatable(
          "it loops, or has other conditions than the rest of its role's `system`",
          "move it to a role of its own");
    }
    call.declare(Kind.SYSTEM, Trees.text(""))
        .set(call.task.module(), call.arguments.require("name"));
  }

  static void waitFor(Call call) {
    Arguments arguments = call.arguments;
    arguments.ignore("delay", "sleep", "connect_timeout", "msg");
    Optional<Value> path = arguments.text("path");
    Optional<Value> host = arguments.text("host");
    Optional<Value> port =
        arguments
            .text("port")
            .map(
                number ->
                    Trees.text(
                        host.map(name -> Trees.string(name) + ":").orElse("")
                            + Trees.string(number)));
    Value subject =
        path.or(() -> port)
            .orElseThrow(
                () ->
                    new Untranslatable(
                        "it only lets time pass",
                        "wait for a path, a port or a URL, under `checks`"));
    String state = arguments.choice("started", "state");
    if (state.equals("drained")) {
      throw arguments.unsupported("state", state);
    }
    Declaration entry =
        call.declare(Kind.CHECK, call.label("wait", List.of(subject)))
            .set(path.isPresent() ? "path" : "tcp", subject);
    entry.set(
        "timeout", arguments.text("timeout").map(Trees::string).orElse(ANSIBLES_PATIENCE) + "s");
    if (state.equals("stopped") || state.equals("absent")) {
      entry.set("state", "absent");
    }
  }

  /** Drover knows by itself when a reboot is owed, and has no other kind. */
  static void reboot(Call call) {
    call.arguments.ignore(
        "msg",
        "reboot_timeout",
        "connect_timeout",
        "pre_reboot_delay",
        "post_reboot_delay",
        "search_paths",
        "test_command");
    List<String> others = new ArrayList<>(call.when());
    for (String condition : call.when()) {
      for (String name : Probe.readBy(List.of(Trees.text(condition)))) {
        if (call.draft()
            .probe(name)
            .filter(
                probe ->
                    Trees.string(probe.subject())
                        .matches(".*(?:reboot-required|needs-restarting).*"))
            .isPresent()) {
          others.remove(condition);
          call.effects.add(() -> call.draft().answer(name, false));
        }
      }
    }
    if (call.triggers().isEmpty() && others.size() == call.when().size()) {
      throw new Untranslatable(
          "it reboots whether or not anything needs it",
          "use `reboot: if-required`, or `drover node reboot`");
    }
    if (!call.triggers().isEmpty()) {
      call.notes.add("it reboots only when a kernel setting or the package manager asks for it");
    }
    Value policy =
        others.isEmpty()
            ? Trees.text("if-required")
            : Trees.expression(
                "'if-required' if " + Jinja.operand(Jinja.allOf(others)) + " else 'never'");
    call.effects.add(() -> call.context.target().setReboot(policy));
  }
}
