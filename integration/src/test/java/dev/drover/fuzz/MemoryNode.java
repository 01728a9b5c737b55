package dev.drover.fuzz;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.TextFormat;
import dev.drover.agent.engine.Engine;
import dev.drover.common.content.ChunkDirectory;
import dev.drover.proto.Mode;
import dev.drover.proto.NodeState;
import dev.drover.proto.Report;
import dev.drover.proto.Resource;
import dev.drover.proto.ResourceReport;
import java.io.IOException;

/** The real engine on a {@link MemoryHost}. Every run must keep the engine's own promises. */
public final class MemoryNode implements AutoCloseable {
  private final MemoryHost host = new MemoryHost();
  private final Scratch scratch = new Scratch();
  private final Engine engine =
      new Engine(
          host,
          scratch.folder().resolve("ledger"),
          new ChunkDirectory(scratch.folder().resolve("chunks")));

  public MemoryNode() throws IOException {}

  /** A state of these resources, each in protobuf's text format. */
  public static NodeState stateOf(String resources) {
    try {
      return TextFormat.parse(
          resources.lines().map("resources { %s }\n"::formatted).collect(joining()),
          NodeState.class);
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(resources, e);
    }
  }

  /** A check of a port or a URL is the one thing that an agent does without its host. */
  public static boolean reachesOut(NodeState state) {
    return state.getResourcesList().stream()
        .map(Resource::getCheck)
        .anyMatch(check -> check.hasTcp() || check.hasHttp());
  }

  public MemoryHost host() {
    return host;
  }

  /** Plans, which must change nothing, and then applies. A state that reaches out is not run. */
  public Report apply(NodeState state) {
    if (reachesOut(state)) {
      return Report.getDefaultInstance();
    }
    long changes = host.changeCount();
    run(state, Mode.MODE_PLAN);
    assertThat(host.changeCount()).as("the changes that a plan made").isEqualTo(changes);
    return run(state, Mode.MODE_APPLY);
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }

  private Report run(NodeState state, Mode mode) {
    Report report = engine.run(state, mode, progress -> {});
    assertThat(report.getResourcesList())
        .filteredOn(resource -> resource.getNextStep().contains("fault in Drover"))
        .map(ResourceReport::getMessage)
        .isEmpty();
    return report;
  }
}
