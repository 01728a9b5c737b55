package dev.drover.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.rig.Job;
import dev.drover.lab.rig.Result;
import dev.drover.lab.rig.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** A place on a {@link Timeline}: so long after this event. */
public record Moment(Point point, int event, long delayNanos) {
  private static final int KILLED = 128 + 9;

  /** Has {@code fault} happen at this moment of the apply that comes next. */
  public Listener arm(List<Path> folders, Runnable fault) {
    return new Listener(
        folders,
        number -> {
          if (number == event) {
            LockSupport.parkNanos(delayNanos);
            fault.run();
          }
        });
  }

  /** Starts an apply and kills it at this moment. Says whether it was still running. */
  public boolean killApply(Site site, List<Path> folders) {
    CompletableFuture<Job> apply = new CompletableFuture<>();
    try (Listener unused = arm(folders, () -> apply.join().kill())) {
      apply.complete(site.start("apply", "--yes"));
      Result result = apply.join().finish();
      assertThat(result.exitCode()).as(result.printed()).isIn(0, KILLED);
      return result.exitCode() == KILLED;
    }
  }

  /** Where to try again when the apply was over first. */
  public Moment earlier() {
    assertThat(event).as("the event at which %s still came too late", point).isPositive();
    return new Moment(point, event * 9 / 10, delayNanos / 2);
  }
}
