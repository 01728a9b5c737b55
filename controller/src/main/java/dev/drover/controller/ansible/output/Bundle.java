package dev.drover.controller.ansible.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.drover.common.Failure;
import dev.drover.common.file.AtomicFiles;
import dev.drover.controller.ansible.draft.Assets;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.DraftRole;
import dev.drover.controller.ansible.draft.Origin;
import dev.drover.controller.ansible.source.Folders;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Vaults;
import dev.drover.controller.ansible.variable.HostVariables;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.problem.Problem;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/** All the files of an imported site, by their places in the manifest's folder. */
public final class Bundle {
  private final Path manifest;
  private final Map<Path, Path> copies;
  private final Map<Path, String> texts;
  private final Map<Path, RoleFile> roles = new HashMap<>();

  private final List<Declaration> declarations = new ArrayList<>();

  /** {@code manifest} is the name of the first file, and {@code name} that of the site. */
  public Bundle(
      Path manifest,
      String name,
      Layout layout,
      Assets assets,
      Vaults vaults,
      Function<HostVariables, Map<String, Value>> nodeKeys) {
    this.manifest = manifest;
    this.copies = new LinkedHashMap<>(assets.copies());
    this.texts = new LinkedHashMap<>(assets.texts());
    Map<String, Value> secrets = new LinkedHashMap<>();
    vaults
        .secrets()
        .forEach(
            (secret, source) -> {
              Path place =
                  source
                      .file()
                      .map(file -> assets.placeOf(file, Optional.empty()))
                      .orElse(Path.of(Vaults.INLINE_FILE));
              source.file().ifPresent(file -> copies.put(place, file));
              Map<String, Value> fields =
                  new LinkedHashMap<>(Map.of("vault", Trees.text(place.toString())));
              fields.put("key", Trees.text(source.key()));
              secrets.put(secret, Trees.map(fields));
            });
    vaults.inlineFile().ifPresent(text -> texts.put(Path.of(Vaults.INLINE_FILE), text));
    for (DraftRole role : layout.roles()) {
      RoleFile file = new RoleFile(role);
      roles.put(RoleFile.placeOf(role), file);
      declarations.addAll(role.declarations());
      texts.put(RoleFile.placeOf(role), file.text());
    }
    texts.put(manifest, new SiteFile(name, layout, secrets, nodeKeys).text());
  }

  /** The files to copy. */
  Map<Path, Path> copies() {
    return copies;
  }

  /** The files to write, the manifest last. */
  Map<Path, String> texts() {
    return texts;
  }

  /**
   * Validates the site in a temporary folder.
   *
   * @param blamed is told of each task that a problem goes back to
   * @throws Failure if there are problems, but none goes back to a task
   */
  public void validate(BiConsumer<Origin, Problem> blamed) throws IOException {
    Path folder = Files.createTempDirectory("drover-import");
    try (Inputs inputs = Inputs.offline()) {
      for (Map.Entry<Path, Path> copy : copies.entrySet()) {
        Files.createSymbolicLink(
            withParents(folder.resolve(copy.getKey())), copy.getValue().toAbsolutePath());
      }
      for (Map.Entry<Path, String> text : texts.entrySet()) {
        // It must not write through a link, should a copy have the same place.
        AtomicFiles.write(
            withParents(folder.resolve(text.getKey())), text.getValue().getBytes(UTF_8));
      }
      Site.load(folder.resolve(manifest), List.of(), inputs).validate();
    } catch (ManifestException e) {
      blame(e.problems(), folder, blamed);
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void blame(List<Problem> problems, Path folder, BiConsumer<Origin, Problem> blamed) {
    boolean any = false;
    for (Problem problem : problems) {
      Position at = problem.position();
      Optional<Origin> origin =
          Optional.ofNullable(roles.get(folder.relativize(at.file().toAbsolutePath())))
              .flatMap(file -> file.originOf(at.line()))
              .or(() -> renderer(folder.relativize(at.file().toAbsolutePath())));
      String words =
          problem
              .problem()
              .replaceAll(
                  " ?(?:\\(|\\(?at )" + Pattern.quote(folder.toString()) + "[^\\s,)]*\\)?", "")
              .replace(folder + "/", "");
      origin.ifPresent(task -> blamed.accept(task, new Problem(at, words, problem.remedy())));
      any |= origin.isPresent();
    }
    if (!any) {
      Problem first = problems.get(0);
      throw new Failure(
          "the imported site would not be valid: " + first.problem(),
          "in the Ansible project, " + first.remedy());
    }
  }

  /** The task that renders a template, or may. */
  private Optional<Origin> renderer(Path template) {
    return declarations.stream()
        .filter(
            one ->
                one.fields().get("template") instanceof Text name
                    && Folders.patternOf(name.text()).matcher(Assets.fromRoles(template)).matches())
        .map(Declaration::origin)
        .findFirst();
  }

  private static Path withParents(Path file) throws IOException {
    Files.createDirectories(Folders.of(file));
    return file;
  }
}
