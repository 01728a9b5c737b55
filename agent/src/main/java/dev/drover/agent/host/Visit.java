package dev.drover.agent.host;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.io.Closeables;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.drover.agent.host.RemoteMounts.Mount;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Work on remote mounts. When one falls silent, a call into it never returns, and nothing can
 * interrupt it. So the work is done by a thread that can be spared, and left behind.
 */
final class Visit {
  private static final Duration GLANCE = Duration.ofSeconds(1);

  /** Some daemons answer a {@code statfs} by themselves, whatever has become of their server. */
  private static final Duration LONGEST_CALL = Duration.ofMinutes(10);

  private static final ExecutorService SPARE =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("remote-mount-%d").build());

  /** A mount stays shut until these calls have ended, so silence costs no more waits or threads. */
  private static final Map<Future<?>, Mount> LEFT_BEHIND = new ConcurrentHashMap<>();

  private static final AtomicInteger EPOCH = new AtomicInteger();

  private final int epoch = EPOCH.get();
  private final Duration patience;
  private volatile boolean givenUp;
  private volatile @Nullable Mount entered;

  interface Work<T> {
    T run() throws IOException;
  }

  /** {@code patience} is how long a mount may take to say that it is still there. */
  Visit(Duration patience) {
    this.patience = patience;
  }

  /** The work calls this before it goes into a mount. */
  void enter(Mount mount) {
    LEFT_BEHIND.keySet().removeIf(Future::isDone);
    if (LEFT_BEHIND.containsValue(mount)) {
      throw silent(mount);
    }
    entered = mount;
  }

  /** Differs from that of every visit that was given up earlier, and may yet come back to life. */
  int epoch() {
    return epoch;
  }

  /** The work calls this before it puts a file in place. */
  void requireAttended() throws IOException {
    if (givenUp) {
      throw new IOException("it was given up");
    }
  }

  /** Waits for the work for as long as its mount answers. */
  <T> T attend(Work<T> work) throws IOException {
    Future<T> call = SPARE.submit(work::run);
    if (!ends(call)) {
      awaitWhileAnswered(call);
    }
    try {
      return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(call));
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      Throwables.throwIfInstanceOf(cause, IOException.class);
      Throwables.throwIfUnchecked(cause);
      throw new AssertionError(cause);
    }
  }

  /** A file that the work has opened, with each read attended as well. */
  InputStream attending(InputStream in) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return attend(in::read);
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return attend(() -> in.read(buffer, offset, length));
      }

      @Override
      public void close() {
        SPARE.execute(() -> Closeables.closeQuietly(in));
      }
    };
  }

  /** The question is a {@code statfs}, which the kernel never answers from its cache. */
  private void awaitWhileAnswered(Future<?> call) {
    Stopwatch calling = Stopwatch.createStarted();
    Stopwatch asking = Stopwatch.createUnstarted();
    Future<?> question = Futures.immediateVoidFuture();
    do {
      Mount mount = entered;
      if (mount == null) {
        continue;
      }
      if (calling.elapsed().compareTo(LONGEST_CALL) > 0) {
        throw giveUp(call, mount, tooSlow(mount));
      }
      if (question.isDone()) {
        question = SPARE.submit(new File(mount.target())::getTotalSpace);
        asking.reset().start();
      } else if (asking.elapsed().compareTo(patience) > 0) {
        throw giveUp(call, mount, silent(mount));
      }
    } while (!ends(call));
  }

  private HostFailure giveUp(Future<?> call, Mount mount, HostFailure why) {
    givenUp = true;
    EPOCH.incrementAndGet();
    LEFT_BEHIND.put(call, mount);
    return why;
  }

  private static HostFailure tooSlow(Mount mount) {
    return new HostFailure(
        "use " + mount.target(),
        "one read or write there has taken over " + LONGEST_CALL.toMinutes() + " minutes",
        "see what holds up its server, or copy large files with a command");
  }

  private static boolean ends(Future<?> call) {
    try {
      Uninterruptibles.getUninterruptibly(call, GLANCE.toMillis(), MILLISECONDS);
      return true;
    } catch (ExecutionException e) {
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  private static HostFailure silent(Mount mount) {
    return new HostFailure(
        "enter " + mount.target(),
        "the filesystem that is mounted there does not answer",
        "bring back what serves it, or detach it with `umount -l " + mount.target() + "`");
  }
}
