package dev.drover.controller.state;

import com.google.common.util.concurrent.Monitor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Lets the transactions that arrive during one commit share the next, so that many nodes wait for
 * the disk together. None returns before it is committed, and none fails for another's fault.
 */
final class CommitQueue {
  private final Consumer<Runnable> transaction;
  private final Monitor monitor = new Monitor();
  private Group gathering = new Group();
  private boolean isCommitting;

  /** {@code transaction} does all of the work that it is given, or none of it. */
  CommitQueue(Consumer<Runnable> transaction) {
    this.transaction = transaction;
  }

  /** {@code work} may be run on another thread, and again after it was rolled back. */
  void commit(Runnable work) {
    Group group;
    boolean leads;
    monitor.enter();
    try {
      group = gathering;
      group.work.add(work);
      leads = group.work.size() == 1;
      monitor.waitForUninterruptibly(leads ? group.mayStart : group.ended);
      if (leads) {
        isCommitting = true;
        gathering = new Group();
      }
    } finally {
      monitor.leave();
    }
    if (leads) {
      lead(group);
    }
    if (!group.isCommitted) {
      transaction.accept(work);
    }
  }

  private void lead(Group group) {
    try {
      transaction.accept(() -> group.work.forEach(Runnable::run));
      group.isCommitted = true;
    } catch (RuntimeException e) {
      // Of several, each tries again by itself, and so learns whether the fault is its own.
      if (group.work.size() == 1) {
        throw e;
      }
    } finally {
      monitor.enter();
      group.hasEnded = true;
      isCommitting = false;
      monitor.leave();
    }
  }

  private final class Group {
    private final List<Runnable> work = new ArrayList<>();
    private boolean hasEnded;
    private boolean isCommitted;
    private final Monitor.Guard mayStart = monitor.newGuard(() -> !isCommitting);
    private final Monitor.Guard ended = monitor.newGuard(() -> hasEnded);
  }
}
