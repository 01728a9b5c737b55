package dev.drover.controller.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CommitQueueTest {
  private final Semaphore disk = new Semaphore(0);
  private final List<String> uncommitted = new ArrayList<>();
  private final List<List<String>> commits = new CopyOnWriteArrayList<>();
  private final CommitQueue queue = new CommitQueue(this::transact);

  @Test
  void thoseThatArriveDuringACommitShareTheNextAndWaitForIt() throws Exception {
    FutureTask<Void> first = arrive(() -> uncommitted.add("a"));
    FutureTask<Void> second = arrive(() -> uncommitted.add("b"));
    FutureTask<Void> third = arrive(() -> uncommitted.add("c"));

    disk.release();
    first.get();
    assertThat(List.of(second, third)).noneMatch(FutureTask::isDone);

    disk.release();
    second.get();
    third.get();
    assertThat(commits).containsExactly(List.of("a"), List.of("b", "c"));
  }

  @Test
  void oneThatFailsTakesNoOtherWithIt() throws Exception {
    RuntimeException fault = new IllegalStateException();
    FutureTask<Void> first = arrive(() -> uncommitted.add("a"));
    FutureTask<Void> before = arrive(() -> uncommitted.add("b"));
    FutureTask<Void> failing =
        arrive(
            () -> {
              uncommitted.add("half");
              throw fault;
            });
    FutureTask<Void> after = arrive(() -> uncommitted.add("c"));

    disk.release(3);
    first.get();
    before.get();
    after.get();
    assertThatThrownBy(failing::get).cause().isSameAs(fault);
    assertThat(commits).containsExactlyInAnyOrder(List.of("a"), List.of("b"), List.of("c"));
  }

  /** Returns once the work waits for something. */
  private FutureTask<Void> arrive(Runnable work) throws InterruptedException {
    FutureTask<Void> task = new FutureTask<>(() -> queue.commit(work), null);
    Thread thread = new Thread(task);
    thread.start();
    while (thread.getState() != Thread.State.WAITING) {
      Thread.sleep(1);
    }
    return task;
  }

  private synchronized void transact(Runnable work) {
    uncommitted.clear();
    work.run();
    disk.acquireUninterruptibly();
    commits.add(List.copyOf(uncommitted));
  }
}
