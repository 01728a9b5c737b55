package dev.drover.agent.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import dev.drover.agent.host.HostFailure;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import dev.drover.fuzz.MemoryNode;
import dev.drover.fuzz.Scripts;
import dev.drover.proto.NodeState;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import java.io.IOException;
import java.util.Map;

final class EngineFuzzing {
  private static final NodeState NOTHING = NodeState.getDefaultInstance();
  private static final Scripts<NodeState> STATES = new Scripts<>("agent-states", NOTHING);
  private static final String CONF = "/etc/conf";
  private static final Map<String, NodeState> EDITS =
      ImmutableMap.copyOf(
          Maps.transformValues(
              Map.of(
                  "line", "line: 'port 22' match: '^#?port '",
                  "placed", "line: 'port 22' insert_after: '^\\\\[main'",
                  "absent", "state: PRESENCE_ABSENT line: 'port 22' match: '^port'",
                  "replace", "replace: 'to-\\\\1' match: '^from-(.)'",
                  "block", "block: 'a\\nb\\n' insert_before: '^end'"),
              edit ->
                  MemoryNode.stateOf("line { name: 'n' path: '%s' %s }".formatted(CONF, edit))));
  private static final NodeState READERS =
      MemoryNode.stateOf(
          """
          system { hostname: 'new' locale: 'de_DE.UTF-8' }
          group { name: 'root' }
          user { name: 'root' ssh_keys: 'ssh-ed25519 AAAAAWEAAAABYg== me' ssh_keys_exclusive: true }
          package { name: 'nginx' version: '1.2' hold: true }
          package { name: 'awk' }
          module { name: 'loop' params { key: 'max_loop' value: '8' } }
          sysctl { name: 'vm.swappiness' value: '1' }
          kernel_arg { name: 'console=ttyS0' }
          kernel_arg { name: 'quiet' state: PRESENCE_ABSENT }
          swap { name: 'off' }
          mount { name: '/mnt' source: 'tmpfs' type: 'tmpfs' }
          """);

  private EngineFuzzing() {}

  /** Whatever a controller sends, a run ends in a report, and what it recorded can be left. */
  @FuzzTarget(name = "agent-states")
  static void states(Input input) {
    STATES.play(
        input,
        states -> {
          try (MemoryNode node = new MemoryNode()) {
            states.forEach(node::apply);
            assertThat(node.apply(NOTHING).getError()).isEmpty();
          }
        });
  }

  /** The first line names an edit. It converges on any file, and leaving gives back each byte. */
  @FuzzTarget(name = "lines")
  static void lines(Input input) throws IOException {
    NodeState edit = EDITS.getOrDefault(input.head(), EDITS.get("line"));
    ByteString before = input.rest().bytes();
    try (MemoryNode node = new MemoryNode()) {
      node.host().put(CONF, before);
      ResourceReport first = node.apply(edit).getResources(0);
      assertThat(first.getMessage()).doesNotContain("still differs");
      if (first.getResult() != Result.RESULT_FAILED) {
        assertThat(node.apply(edit).getResources(0).getResult()).isEqualTo(Result.RESULT_UNCHANGED);
      }
      node.apply(NOTHING);
      String was = before.toString(ISO_8859_1);
      String is = node.host().read(CONF).orElseThrow().toString(ISO_8859_1);
      // Where a file mixes its line endings, a line that comes back takes that of the first.
      boolean mixes = was.contains("\r") && was.replace("\r\n", "").matches("(?s).*[\r\n].*");
      assertThat(mixes ? is.replace("\r", "") : is).isEqualTo(mixes ? was.replace("\r", "") : was);
    }
  }

  /** The first line names one of a node's files. Whatever it holds, no handler trips over it. */
  @FuzzTarget(name = "node-file", refusals = HostFailure.class)
  static void nodeFile(Input input) throws IOException {
    // The kernel's tables have targets of their own, which write them as the kernel does.
    String path = input.head().matches("/(etc|boot|root|var|usr)/.*") ? input.head() : CONF;
    try (MemoryNode node = new MemoryNode()) {
      node.host().put(path, input.rest().bytes());
      assertThat(node.apply(READERS).getResourcesCount()).isEqualTo(READERS.getResourcesCount());
      assertThat(node.apply(NOTHING).getError()).isEmpty();
    }
  }
}
