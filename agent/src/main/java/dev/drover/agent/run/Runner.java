package dev.drover.agent.run;

import dev.drover.agent.engine.Engine;
import dev.drover.agent.engine.Leash;
import dev.drover.agent.host.Host;
import dev.drover.agent.store.CommandFile;
import dev.drover.common.content.ChunkSource;
import dev.drover.common.resource.ResourceId;
import dev.drover.proto.Mode;
import dev.drover.proto.NodeState;
import dev.drover.proto.Progress;
import dev.drover.proto.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** Makes one run, and gives its report an id and its times. */
final class Runner {
  private final Host host;
  private final Engine engine;
  private final LastCommand lastCommand;

  Runner(Host host, Path stateDirectory, ChunkSource chunks) {
    this.host = host;
    lastCommand = new LastCommand(host, new CommandFile(stateDirectory));
    engine = new Engine(lastCommand.host(), stateDirectory.resolve("ledger"), chunks);
  }

  /** The leash is empty when an operator asked for the run. */
  Report.Builder run(NodeState state, Mode mode, Optional<Leash> leash, Consumer<Progress> progress)
      throws IOException {
    if (mode == Mode.MODE_APPLY) {
      lastCommand.awaitOrphan();
    }
    Instant started = host.now();
    Report report = engine.run(state, mode, leash, progress.andThen(lastCommand::follow));
    if (mode == Mode.MODE_APPLY) {
      lastCommand.forget();
    }
    return report.toBuilder()
        .setRunId(UUID.randomUUID().toString())
        .setStartedEpochMillis(started.toEpochMilli())
        .setDurationMillis(Math.max(0, Duration.between(started, host.now()).toMillis()));
  }

  Optional<ResourceId> commandCutShort() throws IOException {
    return lastCommand.cutShort();
  }
}
