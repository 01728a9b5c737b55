package dev.drover.controller.ansible.module;

import static java.util.Objects.requireNonNull;

import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Value;
import java.util.Optional;
import java.util.Set;

/** What only a command can do to paths, such as {@code recurse} and {@code remote_src}. */
final class ScriptedPaths {
  static final String SCRIPT = "paths.sh";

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

  /** A directory that the task's user makes, so that its missing parents become that user's too. */
  static void directory(Call call, Value path, Attributes attributes) {
    script(call, attributes)
        .with("path", absolute(path, call))
        // This tells RivalPaths that what the directory holds is left alone.
        .with("recurse", Trees.scalar(false))
        .declare("directory", "path");
  }

  /** The directory that an entry makes, if it is one of these. */
  static Optional<Value> directoryOf(Declaration entry) {
    return entry
        .argument("path")
        .filter(
            unused ->
                entry.runsScript(SCRIPT)
                    && Trees.string(requireNonNull(entry.fields().get("run")))
                        .endsWith("make_directory"));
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
    Value destination = PathModules.within(call.path("dest"), source, call);
    script(call, Attributes.of(call))
        .with("src", source)
        .with("dest", absolute(destination, call))
        .flags("force")
        .declare("copy", "dest");
    call.notes.add("it fails if its `src` is a folder");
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

  static Value absolute(Value path, Call call) {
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
