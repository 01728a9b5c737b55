package dev.drover.controller.ansible.play;

import static java.util.stream.Collectors.joining;

import dev.drover.controller.ansible.source.Folders;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.spelling.Suggestions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds roles and their dependencies. */
final class Roles {
  private final Project project;
  private final Settings settings;
  private final Map<Path, Role> read = new HashMap<>();

  Roles(Project project, Settings settings) {
    this.project = project;
    this.settings = settings;
  }

  /** An entry of {@code roles} or {@code dependencies}: a name, or a map with one. */
  RoleUse use(Value entry, Play play, List<Role> above) {
    Mapping keys = entry instanceof Mapping map ? map : Mapping.empty(entry.position());
    Value name =
        keys.get("role").or(() -> keys.get("name")).or(() -> keys.get("src")).orElse(entry);
    Role role = find(name, play, above);
    List<Role> path = Stream.concat(above.stream(), Stream.of(role)).toList();
    if (above.stream().anyMatch(other -> other.folder().equals(role.folder()))) {
      throw new ManifestException(
          name.position(),
          "roles depend on each other: " + path.stream().map(Role::name).collect(joining(" -> ")),
          "take one of them out");
    }
    Mapping rest = keys.without("role", "name", "src", "version", "scm");
    return new RoleUse(
        role,
        rest.only(Keywords::isOfRoles),
        rest.only(key -> !Keywords.isOfRoles(key)),
        Trees.listAt(role.meta(), "dependencies").stream()
            .map(dependency -> use(dependency, play, path))
            .toList());
  }

  boolean isOfACollection(String name, Play play) {
    return name.matches("\\w+\\.\\w+\\.\\w+")
        && foldersFor(play, List.of()).stream()
            .noneMatch(folder -> Files.isDirectory(folder.resolve(name)));
  }

  private Role find(Value written, Play play, List<Role> above) {
    String name =
        Trees.literal(written)
            .orElseThrow(
                () ->
                    new ManifestException(
                        written.position(),
                        "this is not the name of a role",
                        "write the name out, under `role`"));
    List<Path> folders = foldersFor(play, above);
    return folders.stream()
        .map(folder -> folder.resolve(name).normalize())
        .filter(Files::isDirectory)
        .findFirst()
        .map(
            folder ->
                read.computeIfAbsent(folder.toAbsolutePath(), unused -> Role.read(folder, project)))
        .orElseThrow(
            () ->
                new ManifestException(
                    written.position(),
                    "there is no role `"
                        + name
                        + "` in "
                        + folders.get(0)
                        + " or on the roles path",
                    Suggestions.remedy(
                        name,
                        namesIn(folders),
                        "install it with ansible-galaxy, or set ANSIBLE_ROLES_PATH")));
  }

  private List<Path> foldersFor(Play play, List<Role> above) {
    List<Path> folders = new ArrayList<>(List.of(play.folder().resolve("roles")));
    folders.addAll(settings.rolesPath());
    above.forEach(role -> folders.add(Folders.of(role.folder())));
    folders.add(play.folder());
    return folders;
  }

  private static List<String> namesIn(List<Path> folders) {
    return folders.stream()
        .filter(Files::isDirectory)
        .flatMap(folder -> Folders.visibleIn(folder).stream())
        .filter(folder -> Files.isDirectory(folder.resolve("tasks")))
        .map(Folders::nameOf)
        .distinct()
        .toList();
  }
}
