package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Value;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What only a command can do to paths, such as {@code recurse} and {@code remote_src}. Such a
 * command and a resource that wants something else of its paths would undo each other, so it gives
 * way.
 */
final class ScriptedPaths {
  private static final String SCRIPT = "paths.sh";
  private static final Set<Kind> OF_PATHS =
      Set.of(Kind.FILE, Kind.DIRECTORY, Kind.ARCHIVE, Kind.LINE);

  private ScriptedPaths() {}

  static void tree(Call call, Value path, Attributes attributes) {
    script(call, attributes).with("path", absolute(path, call)).declare("tree", "path");
    call.notes.add("links within it are not followed, and the agent keeps new files in line too");
  }

  static void mode(Call call, Value path, SymbolicMode mode, boolean recursive) {
    SymbolicMode.Effect executable = mode.on(true);
    SymbolicMode.Effect other = mode.on(false);
    String bits =
        "%o %o %o %o".formatted(executable.on(), executable.off(), other.on(), other.off());
    new Script(call, SCRIPT)
        .with("path", absolute(path, call))
        .with("symbols", Trees.text(mode.text()))
        .with("bits", Trees.text(bits))
        .with("recurse", Trees.scalar(recursive))
        .declare("mode", "path");
  }

  /** A directory that gets its mode and owners only when it is made. */
  static void missingDirectory(Call call, Value path, Attributes attributes) {
    script(call, attributes)
        .with("path", absolute(path, call))
        .declareUntil(path, "directory", "path");
  }

  /** Removes a path with all that it holds. Unlike an absent resource, it never comes back. */
  static void remove(Call call, Value path) {
    new Script(call, SCRIPT)
        .with("path", absolute(path, call))
        .with("state", Trees.text("absent"))
        .declare("nothing", "path");
    call.notes.add("the agent also removes it between applies");
  }

  /** Writes a file only after a change, as no resource can. */
  static void write(Call call, Value path, Value content, Attributes attributes) {
    script(call, attributes)
        .with("dest", absolute(path, call))
        .with("content", content)
        .flags("force")
        .declare("content", "dest");
  }

  static void copy(Call call) {
    Value source = absolute(call.arguments.require("src"), call);
    if (call.preview(source).orElse(Set.of()).stream().anyMatch(text -> text.endsWith("/"))) {
      throw new Untranslatable("it copies a folder on the node", "use `cp` in a guarded command");
    }
    Value destination = PathModules.within(call.arguments.require("dest"), source, call);
    script(call, Attributes.of(call))
        .with("src", source)
        .with("dest", absolute(destination, call))
        .flags("force")
        .declare("copy", "dest");
    call.notes.add("it fails if its `src` is a folder");
  }

  /** Refuses each such command that is at odds with another entry, once a task has added either. */
  static void refuseRivals(Call call) {
    List<Declaration> all = Stream.concat(call.earlier(), call.declarations.stream()).toList();
    for (Declaration command : all) {
      if (!(command.fields().get("env") instanceof Mapping arguments)
          || !arguments.get("script").map(Trees::string).orElse("").contains(SCRIPT)
          || command.fields().containsKey("creates")) {
        continue;
      }
      boolean isNew = call.declarations.contains(command);
      for (Declaration other : isNew ? all : call.declarations) {
        if (OF_PATHS.contains(other.kind()) && areRivals(command, arguments, other, isNew)) {
          Untranslatable why =
              new Untranslatable(
                  "it and " + other.origin().place() + " would undo each other",
                  "run it once, in a command with `creates`");
          if (isNew) {
            throw why;
          }
          call.effects.add(() -> call.draft().veto(command.origin(), why));
        }
      }
    }
  }

  private static boolean areRivals(
      Declaration command, Mapping arguments, Declaration other, boolean otherIsEarlier) {
    Map<String, Value> fields = other.fields();
    Set<String> paths = texts(other, fields.getOrDefault("path", other.name()));
    Optional<Value> copied = arguments.get("dest");
    if (copied.isPresent()) {
      return arguments.get("force").flatMap(Trees::flag).orElse(true)
          && texts(command, copied.get()).stream().anyMatch(paths::contains);
    }
    if (arguments.get("recurse").flatMap(Trees::flag).equals(Optional.of(false))) {
      return fields.containsKey("mode")
          && !Collections.disjoint(paths, texts(command, arguments.get("path").orElseThrow()));
    }
    boolean within =
        texts(command, arguments.get("path").orElseThrow()).stream()
            .map(tree -> tree.replaceFirst("/*$", "/"))
            .anyMatch(
                tree ->
                    paths.stream()
                        .anyMatch(
                            path ->
                                (path + "/").startsWith(tree)
                                    || (other.kind() == Kind.ARCHIVE
                                        && tree.startsWith(path.replaceFirst("/*$", "/")))));
    if (arguments.has("state")) {
      return within && !other.hasState("absent");
    }
    if (arguments.has("symbols")) {
      return within && (fields.containsKey("mode") || other.kind() == Kind.ARCHIVE);
    }
    // What an earlier entry leaves open, the command settles in the same run.
    return within
        && Stream.of("owner", "group", "mode")
            .filter(arguments::has)
            .anyMatch(
                key ->
                    Optional.ofNullable(fields.get(key))
                        .map(
                            value ->
                                !texts(other, value)
                                    .equals(texts(command, arguments.get(key).orElseThrow())))
                        .orElse(
                            other.kind() == Kind.ARCHIVE
                                || (!otherIsEarlier && other.kind() != Kind.LINE)));
  }

  /** What a value of an entry comes to; or how it is written, if facts decide. */
  private static Set<String> texts(Declaration entry, Value value) {
    return Preview.texts(entry.circumstances().trials(), value)
        .filter(known -> !known.isEmpty())
        .orElseGet(() -> Set.of(Trees.literal(value).orElseGet(() -> written(value))));
  }

  private static String written(Value value) {
    return value.flattened().size() == 1
        ? Trees.string(value.flattened().get(0))
        : YamlText.flow(value);
  }

  private static Script script(Call call, Attributes attributes) {
    if (call.arguments.has("setype")) {
      throw new Untranslatable("it also sets an SELinux type", "set that in a task of its own");
    }
    Script script = new Script(call, SCRIPT);
    if (attributes.mode().flatMap(call::preview).orElse(Set.of()).stream()
        .anyMatch(mode -> !mode.matches("(?:0o)?[0-7]*"))) {
      throw new Untranslatable("its `mode` is not a number", "write it in octal");
    }
    attributes.owner().ifPresent(owner -> script.with("owner", owner));
    attributes.group().ifPresent(group -> script.with("group", group));
    attributes.mode().ifPresent(mode -> script.with("mode", mode));
    return script;
  }

  private static Value absolute(Value path, Call call) {
    if (Preview.texts(call.trials(), path)
        .filter(known -> !known.isEmpty())
        .orElseGet(() -> Trees.literal(path).map(Set::of).orElse(Set.of()))
        .stream()
        .anyMatch(text -> !text.matches("/[^$]*"))) {
      throw new Untranslatable("it names a path that is not absolute", "write the whole path");
    }
    return path;
  }
}
