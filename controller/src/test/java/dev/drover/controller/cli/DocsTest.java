package dev.drover.controller.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion.VersionFlag;
import dev.drover.controller.schema.JsonSchema;
import dev.drover.controller.terminal.Output;
import dev.drover.controller.terminal.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** Holds the links, commands and manifests of every page against the tree and the product. */
class DocsTest {
  private static final Path ROOT = Path.of("..");
  private static final CommandLine DROVER = Subcommands.addAll(new CommandLine(Main.class));
  private static final com.networknt.schema.JsonSchema SCHEMA =
      JsonSchemaFactory.getInstance(VersionFlag.V7).getSchema(JsonSchema.generate());

  private static final String BLOCK = "(?s)```\\w*\\n(.*?)```";
  private static final String YAML = "(?s)```yaml\\n(.*?)```";
  private static final String PUBLIC_KEY =
      "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIK1VI9WKLlYgprE0DlgC1a0nSMSYXap86+y2aEuYjKW3";

  /** A fragment is of a site, a role or a cluster. */
  private static final List<String> PARENTS = List.of("", "roles:\n  a:\n", "clusters:\n  a:\n");

  static List<Path> pages() throws IOException {
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.walk(ROOT.resolve("docs"));
        Stream<Path> examples = Files.walk(ROOT.resolve("examples"))) {
      return Stream.concat(top, Stream.concat(docs, examples))
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void aPageIsTrue(Path page) throws IOException {
    assertThat(faultsOf(page, Files.readString(page))).isEmpty();
  }

  @Test
  void theTutorialsEditOfAFirstManifestIsValid(@TempDir Path folder) throws IOException {
    Path site = Files.createDirectory(folder.resolve("home"));
    Path manifest = site.resolve("drover.yaml");
    String edit =
        find(YAML, Files.readString(ROOT.resolve("docs/getting-started.md"))).findFirst().get();
    Files.writeString(site.resolve("id_ed25519.pub"), PUBLIC_KEY);

    drover("init", site.toString());
    Files.writeString(manifest, edit.replace("~/.ssh/", ""), StandardOpenOption.APPEND);

    assertThat(drover("show", "-f", manifest.toString(), "home-1")).contains("service:nginx");
  }

  @Test
  void eachKindOfFaultIsFound() throws IOException {
    String text =
        """
        See [this](nowhere.md), [that](docs/agent.md#nothing) and `drover node frob`.
        ```sh
        drover -f site.yaml apply --frob    # or --grob
        ```
        ```yaml
        pakages: [jq]
        ```
        """;

    assertThat(faultsOf(ROOT.resolve("README.md"), text))
        .containsExactly(
            "no file nowhere.md",
            "no heading docs/agent.md#nothing",
            "apply has no --frob",
            "node has no frob",
            "no manifest can hold pakages: [jq]\n");
  }

  private static String drover(String... arguments) {
    StringWriter printed = new StringWriter();
    Output output = new Output(new PrintWriter(printed), false, false);
    Terminal terminal =
        new Terminal(new BufferedReader(Reader.nullReader()), false, output, output);
    assertThat(Main.run(terminal, Map.of(), arguments)).as(printed::toString).isZero();
    return printed.toString();
  }

  private static List<String> faultsOf(Path page, String text) throws IOException {
    List<String> faults = new ArrayList<>();
    String prose = text.replaceAll(BLOCK, "");
    for (String link : find("]\\((?!\\w+:)([^)]+)\\)", prose.replaceAll("`[^`]*`", "")).toList()) {
      checkLink(page, link, faults);
    }
    Stream.concat(find(BLOCK, text), find("`([^`]+)`", prose.replace('\n', ' ')))
        .flatMap(code -> find("(?m)(?:^|[$&(] ?|sudo |bin/)drover ([^#&|)\\n]+)", code))
        .forEach(line -> checkCommand(line, faults));
    find(YAML, text)
        .filter(fragment -> PARENTS.stream().noneMatch(parent -> fits(parent, fragment)))
        .forEach(fragment -> faults.add("no manifest can hold " + fragment));
    return faults;
  }

  private static void checkLink(Path page, String link, List<String> faults) throws IOException {
    List<String> parts = Splitter.on('#').splitToList(link);
    Path target = parts.get(0).isEmpty() ? page : page.resolveSibling(parts.get(0));
    if (!Files.exists(target)) {
      faults.add("no file " + link);
    } else if (parts.size() > 1 && anchorsOf(target).noneMatch(parts.get(1)::equals)) {
      faults.add("no heading " + link);
    }
  }

  private static Stream<String> anchorsOf(Path page) throws IOException {
    return find("(?m)^#+ (.*)", Files.readString(page).replaceAll(BLOCK, ""))
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'));
  }

  private static void checkCommand(String line, List<String> faults) {
    CommandLine command = DROVER;
    for (String word : Splitter.on(' ').omitEmptyStrings().split(line.replaceAll("[\\[\\]]", ""))) {
      if (word.equals("--")) {
        return;
      } else if (command.getSubcommands().containsKey(word)) {
        command = command.getSubcommands().get(word);
      } else if (word.startsWith("-")
          ? !command.getCommandSpec().optionsMap().containsKey(word.replaceAll("=.*", ""))
          : word.matches("[a-z-]+") && !command.getSubcommands().isEmpty()) {
        faults.add(command.getCommandName() + " has no " + word);
      }
    }
  }

  private static boolean fits(String parent, String fragment) {
    return SCHEMA.validate(parent + fragment.indent(4), InputFormat.YAML).isEmpty();
  }

  private static Stream<String> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
  }
}
