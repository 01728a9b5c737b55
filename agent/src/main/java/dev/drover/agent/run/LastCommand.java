package dev.drover.agent.run;

import dev.drover.agent.host.Command;
import dev.drover.agent.host.ForwardingHost;
import dev.drover.agent.host.Host;
import dev.drover.agent.host.Outcome;
import dev.drover.agent.host.RunningCommand;
import dev.drover.agent.store.CommandFile;
import dev.drover.agent.store.Span;
import dev.drover.common.file.FileErrors;
import dev.drover.common.resource.Kind;
import dev.drover.common.resource.ResourceId;
import dev.drover.proto.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Tells the next agent of the command resource that a run started last. One that reboots the node
 * must not be started by each new agent, and one that outlives the agent must not run twice at
 * once.
 */
final class LastCommand {
  private static final Duration POLL = Duration.ofMillis(100);

  private final Host host;
  private final CommandFile file;
  private Optional<ResourceId> underWay = Optional.empty();

  LastCommand(Host host, CommandFile file) {
    this.host = host;
    this.file = file;
  }

  /** The host for runs, on which a command's process is noted as it starts. */
  Host host() {
    return new ForwardingHost(host) {
      @Override
      protected void change(String subject, Runnable action) {
        action.run();
      }

      @Override
      public Outcome run(Command command, Consumer<String> lines) {
        return host.run(command.whenStarted(LastCommand.this::note), lines);
      }
    };
  }

  /** Hears of each resource before it is changed. */
  void follow(Progress progress) {
    if (!progress.getOutput().isEmpty()) {
      return;
    }
    underWay = ResourceId.parse(progress.getId()).filter(id -> id.kind() == Kind.COMMAND);
    if (underWay.isPresent()) {
      try {
        file.write(underWay.get());
      } catch (IOException e) {
        throw FileErrors.explain(e);
      }
    }
  }

  Optional<ResourceId> cutShort() throws IOException {
    return file.read();
  }

  /** Gives a command that an earlier agent left running the rest of its time, and no more. */
  void awaitOrphan() throws IOException {
    Optional<RunningCommand> orphan = file.process();
    if (orphan.isPresent()) {
      Span allowed = new Span(orphan.get().started(), orphan.get().timeout());
      while (orphan.get().isAlive() && !allowed.isOver(host.now())) {
        host.sleep(POLL);
      }
      orphan.get().kill();
    }
  }

  /** The run has ended. */
  void forget() throws IOException {
    file.delete();
  }

  private void note(RunningCommand process) {
    try {
      if (underWay.isPresent()) {
        file.write(underWay.get(), process);
      }
    } catch (IOException e) {
      // It is running by now, and this agent will most likely see it end.
    }
  }
}
