package dev.drover.controller.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import dev.drover.common.session.States;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import dev.drover.fuzz.MemoryNode;
import dev.drover.fuzz.Scripts;
import dev.drover.proto.Facts;
import dev.drover.proto.NodeState;
import dev.drover.proto.Resource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

final class ManifestFuzzing {
  private static final Path MANIFEST = Path.of("/site/drover.yaml");
  private static final int NODES_COMPILED = 3;
  private static final Facts DEBIAN =
      Facts.newBuilder()
          .setHostname("alpha")
          .setOs(Facts.Os.newBuilder().setFamily("debian"))
          .build();
  private static final Set<String> NODES = Set.of("web-1", "web-2", "db-a", "n01");
  private static final Patterns PATTERNS =
      new Patterns(NODES, Map.of("all", List.copyOf(NODES), "web", List.of("web-1", "web-2")));
  private static final Scripts<Facts> FACTS = new Scripts<>("facts", Facts.getDefaultInstance());

  private ManifestFuzzing() {}

  /** What compiles is a state that an agent can run, and is the same each time. */
  @FuzzTarget(name = "manifest", refusals = ManifestException.class)
  static void manifest(Input input) throws IOException {
    List<NodeState> states = compile(input.bytes(), DEBIAN);

    for (NodeState state : states) {
      assertThat(States.decode(States.encode(state))).isEqualTo(state);
      try (MemoryNode node = new MemoryNode()) {
        assertThat(node.apply(state).getError()).isEmpty();
      }
    }
    assertThat(compile(input.bytes(), DEBIAN)).isEqualTo(states);
  }

  /** Facts are refused or read, under Ansible's names too, and none is taken for a template. */
  @FuzzTarget(name = "facts", refusals = Failure.class)
  static void facts(Input input) {
    ByteString manifest =
        ByteString.copyFromUtf8(
            """
            version: 1
            name: site
            nodes:
              n:
                files:
                  /a: {content: "<{{ facts.hostname }}>"}
                  /b: {content: "{{ facts | to_json }} {{ ansible_facts | to_json }}"}
            """);
    FACTS.play(
        input,
        facts -> {
          if (facts.get(0).getHostname().contains("\0")) {
            return; // No file's `content` may hold one.
          }
          Resource file = compile(manifest, facts.get(0)).get(0).getResources(0);
          assertThat(file.getFile().getData().getInline().toStringUtf8())
              .isEqualTo("<" + facts.get(0).getHostname() + ">");
        });
  }

  @FuzzTarget(name = "pattern", refusals = Failure.class)
  static void pattern(Input input) {
    assertThat(PATTERNS.match(input.text())).isSubsetOf(NODES);
  }

  @FuzzTarget(name = "node-range", refusals = Failure.class)
  static void nodeRange(Input input) {
    List<String> names = Lists.transform(NodeRange.expand(input.text()), NodeRange.Name::text);

    assertThat(names.size()).isLessThanOrEqualTo(NodeRange.MAX_NODES);
    assertThat(Set.copyOf(names).size()).isEqualTo(names.size());
  }

  /** No value is made up, and any text that is quoted comes through whole. */
  @FuzzTarget(name = "assignments", refusals = Failure.class)
  static void assignments(Input input) {
    String text = input.text();
    if (!text.contains("'")) {
      assertThat(valuesOf("a='" + text + "' b=c")).containsExactly(text, "c");
    }
    assertThat(valuesOf(text)).isNotEmpty().allMatch(text::contains);
  }

  private static List<String> valuesOf(String argument) {
    return Assignments.parse(argument, Position.startOf(MANIFEST)).stream()
        .map(entry -> ((Text) entry.value()).text())
        .toList();
  }

  private static List<NodeState> compile(ByteString manifest, Facts facts) throws IOException {
    try (Inputs inputs = Inputs.offline(new ImaginedFiles(MANIFEST, manifest))) {
      Site site = Site.load(MANIFEST, List.of(), inputs);
      site.validate();
      Knowledge knowledge = new Knowledge(Optional.of(facts), Map.of());
      site.clusters(knowledge);
      return site.nodes().stream()
          .limit(NODES_COMPILED)
          .map(node -> site.compile(node.name(), knowledge).state())
          .toList();
    }
  }
}
