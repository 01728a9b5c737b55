package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Modes that depend on what a path has, such as {@code u+x}. A command keeps them true. */
final class RelativeModes {
  private static final Set<String> MODULES = Set.of("file", "copy", "template", "get_url");

  private RelativeModes() {}

  /** Takes such a mode from a task, whose module then sees none. */
  static Optional<SymbolicMode> take(Call call) {
    Optional<SymbolicMode> mode =
        Optional.ofNullable(call.task.action().arguments().get("mode"))
            .filter(unused -> MODULES.contains(call.task.module()))
            .flatMap(Trees::literal)
            .flatMap(SymbolicMode::of)
            .filter(symbolic -> symbolic.octal().isEmpty());
    mode.ifPresent(unused -> call.arguments.ignore("mode"));
    return mode;
  }

  /** Gives it to the one path that the task has declared. */
  static void give(SymbolicMode mode, Call call) {
    List<Declaration> paths =
        call.declarations.stream().filter(entry -> entry.kind().isPath()).toList();
    if (paths.size() != 1
        || (mode.text().contains("s") && Identity.of(call).isPresent())
        || !paths.get(0).when().equals(call.when())
        || Stream.of("state", "link", "overwrite").anyMatch(paths.get(0).fields()::containsKey)
        || (paths.get(0).kind() == Kind.DIRECTORY && paths.get(0).fields().containsKey("source"))) {
      throw new Untranslatable(
          "`mode: " + mode.text() + "` depends on the mode that a file has", "write it in octal");
    }
    Declaration path = paths.get(0);
    boolean recursive =
        Trees.flag(call.task.action().arguments().getOrDefault("recurse", Trees.scalar(false)))
            .orElseThrow(
                () ->
                    call.arguments.unsupported(
                        "mode", mode.text() + "` with a variable in `recurse"));
    Optional<String> octal = mode.on(true).octal();
    if (path.kind() == Kind.DIRECTORY && !recursive && octal.isPresent()) {
      path.set("mode", octal.get());
    } else {
      ScriptedPaths.mode(call, path.name(), mode, recursive);
    }
  }
}
