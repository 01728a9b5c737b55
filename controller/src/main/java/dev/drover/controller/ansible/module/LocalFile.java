package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Assets;
import dev.drover.controller.ansible.play.FileChoice;
import dev.drover.controller.ansible.play.Role;
import dev.drover.controller.ansible.play.Whereabouts;
import dev.drover.controller.ansible.source.Folders;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A file or folder on the controller that a task names.
 *
 * @param name its name within the folder, in the manifest's terms
 * @param candidates what that name is known, or likely, to come to
 */
record LocalFile(Call call, Path folder, Value name, List<String> candidates) {

  /** {@code kind} is {@code files} or {@code templates}. */
  static LocalFile find(Call call, Value written, String kind) {
    if (FileChoice.picksTheSource(call.task) || FileChoice.isLookedUp(written, call.task)) {
      return firstFound(call, written, kind);
    }
    Whereabouts where =
        Whereabouts.of(Trees.string(written), kind, call.task.keys().position(), call.context);
    Value name = call.binder.value(Trees.text(where.name()));
    Optional<Set<String>> known =
        call.trials().isEmpty() && name.templated()
            ? Optional.empty()
            : Preview.texts(call.trials(), name);
    List<String> names =
        name.templated()
            ? known.map(List::copyOf).orElseGet(() -> where.guesses(where.name()))
            : List.of(where.name());
    Set<Path> folders = new LinkedHashSet<>();
    for (String one : names) {
      folders.add(
          where
              .folderOf(one)
              .orElseThrow(
                  () ->
                      new Untranslatable(
                          "there is no file `" + one + "` in " + where.folders().get(0),
                          "restore it")));
    }
    if (folders.size() > 1) {
      throw new Untranslatable("its files are in several folders", "move them to one");
    }
    return new LocalFile(
        call, folders.stream().findFirst().orElse(where.folders().get(0)), name, names);
  }

  private static LocalFile firstFound(Call call, Value written, String kind) {
    FileChoice choice = FileChoice.of(call.task, written, kind);
    if (choice.files().isEmpty() || choice.mayBeNone()) {
      throw new Untranslatable(
          "it may find none of its files", "end the list with one that exists");
    }
    Path folder =
        Whereabouts.of("", kind, call.task.keys().position(), call.context).folders().stream()
            .map(Path::normalize)
            .filter(one -> choice.files().values().stream().allMatch(file -> file.startsWith(one)))
            .findFirst()
            .orElseThrow(
                () -> new Untranslatable("its files are in several folders", "move them to one"));
    Map<String, Value> names = new LinkedHashMap<>();
    choice
        .files()
        .forEach((known, file) -> names.put(known, Trees.text(folder.relativize(file).toString())));
    List<String> candidates = names.values().stream().map(Trees::string).toList();
    Value name =
        candidates.equals(List.copyOf(names.keySet()))
            ? choice.selector()
            : Trees.expression(
                Jinja.expressionOf(Trees.map(names))
                    + "["
                    + Jinja.expressionOf(choice.selector())
                    + "]");
    return new LocalFile(call, folder, name, candidates);
  }

  boolean isFolder() {
    return candidates.stream().anyMatch(one -> Files.isDirectory(folder.resolve(one)));
  }

  /** The value for {@code source} or {@code script}. */
  Value source() {
    if (candidates.stream().anyMatch(one -> one.startsWith("/"))) {
      return name;
    }
    for (String one : candidates) {
      Path path = folder.resolve(one);
      for (Path file : Files.isDirectory(path) ? Folders.filesBelow(path) : List.of(path)) {
        if (!file.equals(path) && call.context.project().files().isVaulted(file)) {
          throw new Untranslatable(
              file + " is a vault within a folder", "copy it in a task of its own");
        }
        call.effects.add(() -> call.assets.copy(file, placeOf(file)));
      }
    }
    return Trees.text(
        name.templated()
            ? Assets.fromRoles(placeOf(folder)) + "/" + Trees.string(name)
            : Assets.fromRoles(placeOf(folder.resolve(Trees.string(name)))));
  }

  private Path placeOf(Path path) {
    return call.assets.placeOf(path, call.context.role().map(Role::folder));
  }
}
