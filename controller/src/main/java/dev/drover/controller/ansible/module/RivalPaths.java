package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Value;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A command of {@link ScriptedPaths} and an entry that wants something else of its paths would undo
 * each other, so it gives way. So does the removal of a file that a command makes.
 */
final class RivalPaths {
  private static final Set<Kind> OF_PATHS =
      Set.of(Kind.FILE, Kind.DIRECTORY, Kind.ARCHIVE, Kind.LINE);

  private RivalPaths() {}

  /** Refuses each such entry that is at odds with another, once a task has added either. */
  static void refuse(Call call) {
    List<Declaration> all = Stream.concat(call.earlier(), call.declarations.stream()).toList();
    for (Declaration entry : all.stream().filter(RivalPaths::givesWay).toList()) {
      boolean isNew = call.declarations.contains(entry);
      for (Declaration other : isNew ? all : call.declarations) {
        if (isRemoval(entry)
            ? removesWhatIsMade(entry, other, call)
            : differ(entry, other, isNew)) {
          Untranslatable why = other.origin().rivalry("run it once, in a command with `creates`");
          if (isNew) {
            throw why;
          }
          call.effects.add(() -> call.draft().veto(entry.origin(), why));
        }
      }
    }
  }

  private static boolean givesWay(Declaration entry) {
    return entry.runsScript(ScriptedPaths.SCRIPT)
        ? !entry.fields().containsKey("creates")
        : entry.kind() == Kind.FILE && isRemoval(entry);
  }

  private static boolean isRemoval(Declaration entry) {
    return entry.hasState("absent")
        || entry.argument("state").flatMap(Trees::literal).equals(Optional.of("absent"));
  }

  private static boolean removesWhatIsMade(Declaration removal, Declaration other, Call call) {
    if (isRemoval(other)) {
      return false;
    }
    if (removal.kind() == Kind.FILE) {
      return other.kind() == Kind.COMMAND
          && !givesWay(other)
          && mayRun(removal)
          && mayRun(other)
          && reaches(other, texts(removal, removal.name()));
    }
    // A search finds what is in its folders, and never those themselves.
    return reaches(other, texts(removal, removal.argument("path").orElseThrow()))
        || Removals.foldersSearchedFor(removal, call)
            .anyMatch(
                folder ->
                    fillsAFolder(other)
                        ? reaches(other, Set.of(folder))
                        : pathsOf(other).stream().anyMatch(path -> isBelow(path, folder)));
  }

  private static boolean fillsAFolder(Declaration entry) {
    return entry.kind() == Kind.ARCHIVE
        || entry.runsScript("git.sh")
        || (entry.kind() == Kind.DIRECTORY && entry.fields().containsKey("source"));
  }

  private static boolean mayRun(Declaration entry) {
    return !entry.circumstances().trials().isEmpty();
  }

  private static boolean differ(Declaration command, Declaration other, boolean otherIsEarlier) {
    if (!OF_PATHS.contains(other.kind())) {
      return false;
    }
    Map<String, Value> fields = other.fields();
    Optional<Value> copied = command.argument("dest");
    if (copied.isPresent()) {
      return command.argument("force").flatMap(Trees::flag).orElse(true)
          && !Collections.disjoint(pathsOf(other), texts(command, copied.get()));
    }
    Set<String> trees = texts(command, command.argument("path").orElseThrow());
    if (command.argument("recurse").flatMap(Trees::flag).equals(Optional.of(false))) {
      return fields.containsKey("mode") && !Collections.disjoint(pathsOf(other), trees);
    }
    if (command.argument("symbols").isPresent()) {
      return reaches(other, trees) && (fields.containsKey("mode") || other.kind() == Kind.ARCHIVE);
    }
    // What an earlier entry leaves open, the command settles in the same run.
    boolean opens = other.kind() == Kind.ARCHIVE || (!otherIsEarlier && other.kind() != Kind.LINE);
    return reaches(other, trees)
        && Stream.of("owner", "group", "mode")
            .anyMatch(
                key ->
                    command
                        .argument(key)
                        .filter(
                            wanted ->
                                Optional.ofNullable(fields.get(key))
                                    .map(had -> !texts(other, had).equals(texts(command, wanted)))
                                    .orElse(opens))
                        .isPresent());
  }

  /** Whether an entry puts anything in one of some trees. */
  private static boolean reaches(Declaration entry, Set<String> trees) {
    for (String path : pathsOf(entry)) {
      for (String tree : trees) {
        if (asFolder(path).startsWith(asFolder(tree))
            || (entry.kind() == Kind.ARCHIVE && isBelow(tree, path))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isBelow(String path, String folder) {
    return asFolder(path).startsWith(asFolder(folder)) && !asFolder(path).equals(asFolder(folder));
  }

  private static String asFolder(String path) {
    return path.replaceFirst("/*$", "/");
  }

  /** The paths that an entry is known to make or need. */
  private static Set<String> pathsOf(Declaration entry) {
    Stream<Value> paths =
        OF_PATHS.contains(entry.kind())
            ? Stream.of(entry.fields().getOrDefault("path", entry.name()))
            : Stream.concat(
                Stream.ofNullable(entry.fields().get("creates")),
                Stream.of("dest", "path", "virtualenv")
                    .flatMap(key -> entry.argument(key).stream()));
    return paths.flatMap(path -> texts(entry, path).stream()).collect(Collectors.toSet());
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
}
