package dev.drover.agent.engine;

import dev.drover.agent.handler.Survey;
import dev.drover.agent.host.Accounts;
import dev.drover.agent.host.Command;
import dev.drover.agent.host.ForwardingHost;
import dev.drover.agent.host.Host;
import dev.drover.agent.host.Outcome;
import dev.drover.proto.Progress;
import java.util.List;
import java.util.function.Consumer;

/**
 * The host that handlers get. It allows changes only while recorded work is being applied, so no
 * mistake in a handler can make a plan change the machine.
 */
final class RunHost extends ForwardingHost {
  private final Consumer<Progress> progress;
  private final Survey<Accounts> accounts;
  private volatile List<Task> underWay = List.of();

  RunHost(Host host, Consumer<Progress> progress) {
    super(host);
    this.progress = progress;
    this.accounts = new Survey<>(host, () -> new KnownAccounts(host.accounts()));
  }

  @Override
  public Accounts accounts() {
    return accounts.get();
  }

  void tellOfStart(Task task) {
    tell(task, "");
  }

  void allowChanges(List<Task> tasks, Runnable work) {
    underWay = tasks;
    try {
      work.run();
    } finally {
      underWay = List.of();
    }
  }

  @Override
  protected void change(String subject, Runnable action) {
    if (underWay.isEmpty()) {
      throw new IllegalStateException("a handler tried a change while observing: " + subject);
    }
    action.run();
  }

  @Override
  public Outcome run(Command command, Consumer<String> lines) {
    return super.run(command, command.changes() ? lines.andThen(this::announce) : lines);
  }

  @Override
  public void announce(String line) {
    List<Task> tasks = underWay;
    if (!tasks.isEmpty() && tasks.stream().noneMatch(Task::isSecret)) {
      tell(tasks.get(0), line);
    }
  }

  private synchronized void tell(Task task, String output) {
    progress.accept(Progress.newBuilder().setId(task.id().toString()).setOutput(output).build());
  }
}
