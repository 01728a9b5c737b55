package dev.drover.controller.cli;

import com.google.common.base.Splitter;
import dev.drover.compatibility.Frozen;
import dev.drover.compatibility.FrozenNode;
import dev.drover.controller.cli.TestSite.Ran;
import dev.drover.controller.state.FrozenState;
import dev.drover.controller.state.PostgresUrl;
import dev.drover.controller.state.State;
import dev.drover.controller.state.StateLocation;
import dev.drover.controller.state.TestPostgres;
import dev.drover.proto.Facts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A working copy of the site of a {@link Frozen} set, and its command line. */
final class FrozenSite implements AutoCloseable {
  static final String PASSPHRASE = "a throw-away passphrase";

  private final Path directory;
  private final Map<String, FrozenNode> nodes = new LinkedHashMap<>();
  private final Map<String, String> environment = new HashMap<>();

  FrozenSite(Path sources, Path directory) throws IOException {
    this.directory = Frozen.copy(sources, directory);
    environment.putAll(
        Map.of("HOME", directory.toString(), "SUDO_USER", "ann", "DROVER_PASSPHRASE", PASSPHRASE));
  }

  /** With its state in SQLite, and its agents running. */
  static FrozenSite thaw(Frozen frozen, Path directory) throws IOException {
    FrozenSite site = new FrozenSite(frozen.file("site"), directory);
    FrozenState.thaw(frozen, site.file(".drover"));
    return site.wake(frozen);
  }

  /** Starts the agents, and tells the state where they now listen. */
  FrozenSite wake(Frozen frozen) throws IOException {
    try (State state = open()) {
      FrozenState.unfurnish(state);
      for (String name : List.of("n1", "n2")) {
        FrozenNode node = add(name, FrozenNode.thaw(frozen, name, file(name)));
        Facts facts = state.nodes().facts(name).orElseThrow();
        state.nodes().saw(name, Optional.of(node.endpoint()), facts, Instant.now());
      }
    }
    return this;
  }

  void keepStateIn(TestPostgres postgres) {
    environment.put("DROVER_STATE", postgres.url());
  }

  FrozenNode add(String name, FrozenNode node) throws IOException {
    nodes.put(name, node);
    if (name.equals("n1")) {
      Files.writeString(file("port.yaml"), "vars: {port: %d}".formatted(node.endpoint().getPort()));
    }
    return node;
  }

  /** A variable that says where n1 listens now. */
  String port() {
    return "port=" + node("n1").endpoint().getPort();
  }

  FrozenNode node(String name) {
    return nodes.get(name);
  }

  Path file(String name) {
    return directory.resolve(name);
  }

  StateLocation location() {
    return new StateLocation(
        file(".drover"),
        Optional.ofNullable(environment.get("DROVER_STATE")).map(PostgresUrl::parse),
        Map.of());
  }

  State open() throws IOException {
    return State.openToChange(location());
  }

  /** {@code {name}} in the line stands for that file of the site. */
  TestCommand command(String line) {
    List<String> arguments =
        Splitter.on(' ')
            .splitToStream("-f {drover.yaml} " + line)
            .map(word -> word.startsWith("{") ? file(word.replaceAll("[{}]", "")).toString() : word)
            .toList();
    return new TestCommand(false, () -> null, environment, arguments);
  }

  Ran drover(String line) {
    return command(line).run();
  }

  @Override
  public void close() {
    nodes.values().forEach(FrozenNode::close);
  }
}
