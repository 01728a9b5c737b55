package dev.drover.controller.ansible.draft;

import dev.drover.controller.ansible.source.Folders;
import dev.drover.controller.ansible.source.Slugs;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The files that the manifest names, and where they go. What is already there stays in place. */
public final class Assets {
  /** The folder, beside the manifest, of the roles' files. */
  public static final Path ROLES = Path.of("roles");

  private final Path site;
  private final Path project;
  private final Map<Path, Path> copies = new TreeMap<>();
  private final Map<Path, String> texts = new TreeMap<>();

  /** {@code site} is the manifest's folder, and {@code project} the first playbook's. */
  public Assets(Path site, Path project) {
    this.site = site.toAbsolutePath().normalize();
    this.project = project.toAbsolutePath().normalize();
  }

  /** The file to copy to each place. */
  public Map<Path, Path> copies() {
    return Collections.unmodifiableMap(copies);
  }

  public Map<Path, String> texts() {
    return Collections.unmodifiableMap(texts);
  }

  /** Where a file or a folder goes, from the manifest's folder. It may be one of a role's. */
  public Path placeOf(Path source, Optional<Path> role) {
    Path path = source.toAbsolutePath().normalize();
    if (path.startsWith(site)) {
      return site.relativize(path);
    }
    Optional<Path> folder =
        role.map(own -> own.toAbsolutePath().normalize()).filter(path::startsWith);
    if (folder.isPresent()) {
      return ROLES.resolve(Folders.nameOf(folder.get())).resolve(folder.get().relativize(path));
    }
    return Path.of(
        project.relativize(path).toString().replaceAll("(?:^|\\G)\\.\\.(?=/|$)/?", "outside/"));
  }

  public void copy(Path source, Path place) {
    copies.put(place, source);
  }

  public void write(Path place, String text) {
    texts.put(place, text);
  }

  /** Puts changed templates in a folder that has no other text under their names, and gives it. */
  public Path adapt(String owner, Map<String, String> templates) {
    Path base = ROLES.resolve(owner);
    Path folder =
        base.resolve(
            Slugs.firstFree(
                "adapted",
                "-",
                name ->
                    templates.entrySet().stream()
                        .allMatch(
                            one ->
                                texts
                                    .getOrDefault(
                                        base.resolve(name).resolve(one.getKey()), one.getValue())
                                    .equals(one.getValue()))));
    templates.forEach((name, text) -> texts.put(folder.resolve(name), text));
    return folder;
  }

  /** A place as a role's file names it. */
  public static String fromRoles(Path place) {
    return ROLES.relativize(place).toString();
  }
}
