package dev.drover.controller.ansible.module;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Set;

/** {@code mount}. */
final class MountModule {
  private MountModule() {}

  static void translate(Call call) {
    Arguments arguments = call.arguments;
    String state = arguments.choice("", "state");
    Value path = arguments.require("path", "name");
    arguments.ignore("backup");
    arguments.expect(true, "boot");
    if (state.equals("present")) {
      onlyInFstab(path, call);
      return;
    }
    Declaration entry = call.declare(Kind.MOUNT, path);
    if (state.equals("absent")) {
      arguments.ignore("src", "fstype", "opts", "dump", "passno");
      entry.set("state", "absent");
      return;
    }
    if (!state.equals("mounted")) {
      throw arguments.unsupported("state", state);
    }
    if (!(arguments.choice("0", "dump") + arguments.choice("0", "passno")).equals("00")) {
      call.notes.add("Drover chooses the last two fields of its line in fstab");
    }
    entry
        .set("source", arguments.require("src"))
        .set("type", arguments.text("fstype").filter(type -> !Trees.string(type).equals("none")))
        .set(
            "options",
            arguments.text("opts").filter(options -> !Trees.string(options).equals("defaults")));
    if (!YamlText.flow(Trees.map(entry.fields())).contains("nofail")
        && call.preview(requireNonNull(entry.fields().get("source")))
            .map(
                sources -> sources.stream().anyMatch(source -> source.matches("/dev/.*|[A-Z]+=.*")))
            .orElse(true)) {
      call.notes.add("a disk's line in fstab also gets `nofail`");
    }
  }

  /** A line is known by its path; or by its source, where it has none, as with swap. */
  private static void onlyInFstab(Value path, Call call) {
    Arguments arguments = call.arguments;
    Value source = arguments.require("src");
    List<Value> fields =
        List.of(
            source,
            path,
            arguments.require("fstype"),
            arguments.text("opts").orElse(Trees.text("defaults")),
            Trees.text(arguments.choice("0", "dump")),
            Trees.text(arguments.choice("0", "passno")));
    if (call.preview(Trees.list(fields))
        .filter(all -> all.stream().allMatch(text -> text.matches("[^\\s\\\\&]+")))
        .isEmpty()) {
      throw new Untranslatable(
          "a field of its line in fstab may be empty, or need escaping",
          "write that line under `lines`");
    }
    Set<String> paths = call.preview(path).orElseThrow();
    boolean bySource = paths.stream().anyMatch(text -> !text.startsWith("/"));
    call.declare(Kind.LINE, call.label("fstab", List.of(source, path)))
        .set("path", "/etc/fstab")
        .set(
            "match",
            "^\\s*%s\\s+%s\\s"
                .formatted(
                    bySource ? LineModules.escaped(source) : "[^#\\s]\\S*",
                    LineModules.escaped(path)))
        .set("line", fields.stream().map(Trees::string).collect(joining(" ")));
  }
}
