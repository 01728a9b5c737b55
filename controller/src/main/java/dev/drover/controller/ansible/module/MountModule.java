package dev.drover.controller.ansible.module;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code mount}. */
final class MountModule {
  private static final String FSTAB = "/etc/fstab";
  private static final Pattern SIX_FIELDS = Pattern.compile("[^\\s\\\\&]+(?: [^\\s\\\\&]+){5}");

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
    vetoItsLines(entry, call);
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
    Value line =
        Trees.text(
            Stream.of(
                    source,
                    path,
                    arguments.require("fstype"),
                    arguments.textOr(Trees.text("defaults"), "opts"),
                    arguments.textOr(Trees.text("0"), "dump"),
                    arguments.textOr(Trees.text("0"), "passno"))
                .map(Trees::string)
                .collect(joining(" ")));
    if (call.preview(line)
        .filter(all -> all.stream().allMatch(SIX_FIELDS.asMatchPredicate()))
        .isEmpty()) {
      throw new Untranslatable(
          "a field of its line in fstab may be empty, or need escaping",
          "write that line under `lines`");
    }
    Set<Boolean> absolute =
        call.preview(path).orElseThrow().stream()
            .map(text -> text.startsWith("/"))
            .collect(toSet());
    if (absolute.size() > 1) {
      throw new Untranslatable("it lists both swap and filesystems", "make a task for each kind");
    }
    Declaration entry =
        call.declare(Kind.LINE, call.label("fstab", List.of(source, path)))
            .set("path", FSTAB)
            .set(
                "match",
                "^\\s*%s\\s+%s\\s"
                    .formatted(
                        absolute.contains(false) ? LineModules.escaped(source) : "[^#\\s]\\S*",
                        LineModules.escaped(path)))
            .set("line", line);
    for (Declaration mount : call.earlier().filter(other -> other.kind() == Kind.MOUNT).toList()) {
      if (lists(entry, mount)) {
        throw rivalOf(mount);
      }
    }
  }

  /** A mount writes its own line, so one that only a task's {@code present} wrote gives way. */
  private static void vetoItsLines(Declaration mount, Call call) {
    call.earlier()
        .filter(
            line ->
                line.origin().module().equals("mount")
                    && line.kind() == Kind.LINE
                    && lists(line, mount))
        .forEach(line -> call.effects.add(() -> call.draft().veto(line.origin(), rivalOf(mount))));
  }

  private static boolean lists(Declaration line, Declaration mount) {
    Set<String> paths =
        Preview.texts(mount.circumstances().trials(), mount.name()).orElse(Set.of());
    return Preview.texts(line.circumstances().trials(), requireNonNull(line.fields().get("line")))
        .orElse(Set.of())
        .stream()
        .anyMatch(text -> paths.contains(Splitter.on(' ').splitToList(text).get(1)));
  }

  private static Untranslatable rivalOf(Declaration mount) {
    return mount.origin().rivalry("keep only that task");
  }
}
