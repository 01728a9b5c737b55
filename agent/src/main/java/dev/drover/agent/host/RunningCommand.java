package dev.drover.agent.host;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A command's process, as another agent can find it again. Its start tells it from a later process
 * with the same id.
 */
public record RunningCommand(long pid, Instant started, Duration timeout) {
  /** Empty if the process has ended already. */
  static Optional<RunningCommand> of(Process process, Duration timeout) {
    return process.info().startInstant().map(at -> new RunningCommand(process.pid(), at, timeout));
  }

  public boolean isAlive() {
    return find().isPresent();
  }

  /** Kills it with all that it started, unless it has ended. */
  public void kill() {
    find().ifPresent(Processes::kill);
  }

  private Optional<ProcessHandle> find() {
    return ProcessHandle.of(pid)
        .filter(process -> process.info().startInstant().equals(Optional.of(started)));
  }
}
