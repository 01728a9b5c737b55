package dev.drover.agent.store;

import dev.drover.agent.host.RunningCommand;
import dev.drover.common.resource.ResourceId;
import dev.drover.proto.StoredCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Names the command that the run under way started last, in case the run never ends. */
public final class CommandFile {
  private final VersionedFile<StoredCommand> file;

  public CommandFile(Path stateDirectory) {
    file =
        new VersionedFile<>(
            stateDirectory.resolve("command"), StoredCommand.parser(), 1, "apply again");
  }

  public Optional<ResourceId> read() throws IOException {
    return file.read().map(StoredCommand::getId).flatMap(ResourceId::parse);
  }

  public void write(ResourceId command) throws IOException {
    file.write(StoredCommand.newBuilder().setId(command.toString()));
  }

  /** The command's process, if it got as far as having one. */
  public Optional<RunningCommand> process() throws IOException {
    return file.readIfIntact()
        .filter(stored -> stored.getProcessId() != 0)
        .map(
            stored ->
                new RunningCommand(
                    stored.getProcessId(),
                    Instant.ofEpochMilli(stored.getProcessStartedEpochMillis()),
                    Duration.ofMillis(stored.getTimeoutMillis())));
  }

  public void write(ResourceId command, RunningCommand process) throws IOException {
    file.write(
        StoredCommand.newBuilder()
            .setId(command.toString())
            .setProcessId(process.pid())
            .setProcessStartedEpochMillis(process.started().toEpochMilli())
            .setTimeoutMillis(process.timeout().toMillis()));
  }

  public void delete() throws IOException {
    file.delete();
  }
}
