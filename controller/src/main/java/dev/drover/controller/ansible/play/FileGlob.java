package dev.drover.controller.ansible.play;

import dev.drover.controller.ansible.source.Folders;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The items of {@code with_fileglob}: the files that match when the project is imported. */
public final class FileGlob {
  public static final String KEY = "with_fileglob";

  private static final Pattern BASE_NAME = Pattern.compile("\\s*\\|\\s*basename\\b");

  private FileGlob() {}

  /** Each is named as a {@code src} would name it, where Ansible gives its whole path. */
  static Value itemsOf(Task task) {
    Map<String, Value> others = new HashMap<>(task.action().arguments());
    others.remove("src");
    if (task.keys().has("loop_control")
        || !Set.of("copy", "template").contains(task.module())
        || task.context().conditions().stream()
            .map(one -> YamlText.flow(one.expression()))
            .anyMatch(code -> code.contains("item"))
        || others.values().stream()
            .map(YamlText::flow)
            .flatMap(text -> Reads.inTemplate(text).stream())
            .anyMatch(
                read ->
                    read.name().equals("item") && !BASE_NAME.matcher(read.rest()).lookingAt())) {
      throw new Untranslatable(
          "it uses the paths of `with_fileglob` for more than a `src` and its `basename`",
          "loop over a list");
    }
    List<String> names = new ArrayList<>();
    for (Value written : task.keys().get(KEY).map(Value::flattened).orElse(List.of())) {
      patternsOf(written, task).forEach(pattern -> names.addAll(matching(pattern, task)));
    }
    return Trees.texts(names);
  }

  /** What a variable holds, if that is the same on every host; or else what is written. */
  private static Set<String> patternsOf(Value written, Task task) {
    Context context = task.context();
    if (Jinja.onlyExpression(Trees.string(written)).isEmpty()) {
      return Set.of(Trees.string(written));
    }
    Value bound = context.binder().value(written);
    Set<Optional<Set<String>>> byHost =
        context.trials(List.of()).stream()
            .map(trial -> Preview.texts(List.of(trial), bound))
            .collect(Collectors.toSet());
    return byHost.stream()
        .filter(unused -> byHost.size() == 1)
        .flatMap(Optional::stream)
        .findFirst()
        .orElse(Set.of(Trees.string(written)));
  }

  private static List<String> matching(String written, Task task) {
    Whereabouts where = Whereabouts.of(written, "files", task.keys().position(), task.context());
    String pattern = Jinja.baseName(where.name());
    String way = where.name().substring(0, where.name().length() - pattern.length());
    if (!where.name().matches("[\\w./ -]*[\\w.*? -]+") || way.startsWith("/")) {
      throw new Untranslatable(
          "its `with_fileglob` is more than a folder of the project and a name with `*` or `?`",
          "loop over a list");
    }
    return where.folders().stream()
        .map(base -> base.resolve(way).normalize())
        .filter(Files::isDirectory)
        .map(
            folder ->
                Folders.visibleIn(folder).stream()
                    .filter(Files::isRegularFile)
                    .map(Folders::nameOf)
                    .filter(
                        name ->
                            folder
                                .getFileSystem()
                                .getPathMatcher("glob:" + pattern)
                                .matches(Path.of(name)))
                    .map(name -> way + name)
                    .toList())
        .filter(names -> !names.isEmpty())
        .findFirst()
        .orElse(List.of());
  }
}
