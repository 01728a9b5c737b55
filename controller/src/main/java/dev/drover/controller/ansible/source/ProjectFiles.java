package dev.drover.controller.ansible.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.drover.common.Failure;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.problem.Problem;
import dev.drover.controller.manifest.problem.Problems;
import dev.drover.controller.manifest.render.Evaluator;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Pending;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.manifest.tree.YamlReader;
import dev.drover.controller.secret.Vault;
import dev.drover.controller.secret.VaultPasswords;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the files of an Ansible project. No tree that it gives holds a vaulted value. */
public final class ProjectFiles {
  private static final List<String> EXTENSIONS = List.of("", ".yml", ".yaml", ".json");
  private static final Pattern UNSAFE_TAG = Pattern.compile("(?:&\\S+\\s+)?(!unsafe)(?!\\S)");
  private static final int HEADER_BYTES = 64;

  private final Inputs inputs;
  private final VaultPasswords passwords;
  private final Vaults vaults = new Vaults();
  private final Map<Path, Value> trees = new HashMap<>();

  public ProjectFiles(Inputs inputs, VaultPasswords passwords) {
    this.inputs = inputs;
    this.passwords = passwords;
  }

  public Vaults vaults() {
    return vaults;
  }

  public String text(Path file) {
    try {
      return inputs.text(inputs.absolute(file));
    } catch (Failure e) {
      throw new ManifestException(Position.startOf(file), e.problem(), e.nextStep());
    }
  }

  /** A playbook, a list of tasks or an inventory. */
  public Value yaml(Path file) {
    if (isVaulted(file)) {
      throw new ManifestException(
          Position.startOf(file),
          "this file is vaulted, and what is imported from it would be written in the clear",
          "move its secrets to a vaulted file of variables, and decrypt the rest");
    }
    return trees.computeIfAbsent(
        file, unused -> vaults.concealInline(parse(file, text(file)), "secret"));
  }

  /** A file of variables. A value that cannot become a secret is {@link Pending}. */
  public Mapping variables(Path file) {
    boolean vaulted = isVaulted(file);
    Value tree = vaulted ? trees.computeIfAbsent(file, this::parseVaulted) : yaml(file);
    if (!(tree instanceof Mapping) && !tree.isNull()) {
      throw new ManifestException(
          tree.position(), "this file holds no map of variables", "write `name: value` lines");
    }
    Mapping variables = Trees.expectMap(tree, "a file of variables");
    return vaulted ? vaults.concealAll(variables, file) : variables;
  }

  /** An evaluator that opens no vault and no other file. */
  public Evaluator evaluator() {
    return Evaluator.withoutFiles(inputs);
  }

  /** The variables of a file or a folder that is named without its extension, in order. */
  public List<Mapping> variablesNamed(Path folder, String name) {
    return find(folder, name).stream().flatMap(ProjectFiles::within).map(this::variables).toList();
  }

  /** The first of {@code name}, {@code name.yml}, {@code name.yaml} and {@code name.json}. */
  public static Optional<Path> find(Path folder, String name) {
    return EXTENSIONS.stream()
        .map(end -> folder.resolve(name + end))
        .filter(Files::exists)
        .findFirst();
  }

  public boolean isVaulted(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Vault.isVaulted(new String(in.readNBytes(HEADER_BYTES), UTF_8).replace("\uFEFF", ""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What a vaulted file holds. It must never be written anywhere. */
  public String decrypt(Path file) {
    return open(text(file), Position.startOf(file));
  }

  private String open(String vault, Position position) {
    try {
      return passwords.open(vault).toStringUtf8().replaceFirst("^\uFEFF", "");
    } catch (Failure e) {
      throw new ManifestException(position, e.problem(), e.nextStep());
    }
  }

  private Value parseVaulted(Path file) {
    String text = decrypt(file);
    try {
      return parse(file, text);
    } catch (ManifestException e) {
      // The parser's own words may quote the text.
      throw new ManifestException(
          e.problems().get(0).position(),
          "what this vault holds is not valid YAML here",
          "mend it with ansible-vault edit");
    }
  }

  private static Stream<Path> within(Path path) {
    if (!Files.isDirectory(path)) {
      return Stream.of(path);
    }
    return Folders.visibleIn(path).stream()
        .filter(
            entry ->
                EXTENSIONS.contains(Folders.nameOf(entry).replaceFirst("^.*(?=\\.)|^[^.]*$", "")))
        .flatMap(ProjectFiles::within);
  }

  /** Parses a text. Ansible's {@code !unsafe} is Drover's {@code !raw}. */
  public Value parse(Path file, String text) {
    if (text.isBlank()) {
      return Text.literal("", Position.startOf(file));
    }
    Problems problems = new Problems();
    Value tree = YamlReader.read(file, text, problems);
    List<String> lines = new ArrayList<>(text.lines().toList());
    boolean retagged = false;
    for (Problem problem : problems.list()) {
      retagged |= retag(lines, problem.position());
    }
    if (retagged) {
      return parse(file, String.join("\n", lines));
    }
    problems.throwIfAny();
    checkInlinePassword(tree);
    return tree;
  }

  private static boolean retag(List<String> lines, Position at) {
    String line = at.line() <= lines.size() ? lines.get(at.line() - 1) : "";
    Matcher tag =
        UNSAFE_TAG.matcher(line).region(Math.min(at.column() - 1, line.length()), line.length());
    if (!tag.lookingAt()) {
      return false;
    }
    String raw = Strings.padEnd("!raw", tag.group(1).length(), ' ');
    lines.set(at.line() - 1, line.substring(0, tag.start(1)) + raw + line.substring(tag.end()));
    return true;
  }

  /** An inline value needs no password to be imported, but a wrong one is better found now. */
  private void checkInlinePassword(Value tree) {
    tree.any(
        value -> {
          if (value instanceof Text text && text.isVaulted() && passwords.areGiven()) {
            open(text.text(), text.position());
          }
          return false;
        });
  }
}
