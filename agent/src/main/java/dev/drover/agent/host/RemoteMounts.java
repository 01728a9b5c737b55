package dev.drover.agent.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The mounts that a server or a daemon stands behind. When that falls silent, a call into its mount
 * never returns, and nothing can interrupt it. So a thread that can be spared goes first.
 */
final class RemoteMounts {
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  /** How long a mount's answer is relied on. */
  private static final Duration ANSWER_LIFE = Duration.ofSeconds(1);

  /** The same for the table of mounts. It is brief, as a new mount may be what starts a check. */
  private static final Duration TABLE_LIFE = Duration.ofMillis(20);

  private static final Set<String> TYPES =
      Set.of("nfs", "nfs4", "cifs", "smb3", "ceph", "9p", "afs", "lustre", "virtiofs");

  /** By mount id. One that is never answered stays, so a silent mount costs one thread in all. */
  private final Map<String, Question> questions = new HashMap<>();

  private @Nullable Map<String, String> idsByTarget;
  private long readNanos;

  /** A {@code statfs}, which no filesystem answers from its cache, and when it was answered. */
  private record Question(
      CompletableFuture<Long> answeredNanos, CompletableFuture<Boolean> inTime) {
    static Question put(String target) {
      CompletableFuture<Long> answered =
          CompletableFuture.supplyAsync(
              () -> {
                long unused = new File(target).getTotalSpace();
                return System.nanoTime();
              },
              Question::onThreadOfItsOwn);
      return new Question(
          answered,
          answered
              .thenApply(unused -> true)
              .completeOnTimeout(false, PATIENCE.toMillis(), MILLISECONDS));
    }

    boolean isOutdated() {
      return answeredNanos.isDone() && isOlder(answeredNanos.join(), ANSWER_LIFE);
    }

    boolean awaitAnswer() {
      return answeredNanos.isDone() || inTime.join();
    }

    private static void onThreadOfItsOwn(Runnable task) {
      Thread thread = new Thread(task, "mount-probe");
      thread.setDaemon(true);
      thread.start();
    }
  }

  boolean exist() {
    return !table().isEmpty();
  }

  /** Fails if {@code path} is where such a mount begins, and that does not answer. */
  void requireAnswer(String path) {
    String id = table().get(path);
    if (id != null && !questionTo(id, path).awaitAnswer()) {
      throw new HostFailure(
          "enter " + path,
          "the filesystem that is mounted there does not answer",
          "bring back what serves it, or detach it with `umount -l " + path + "`");
    }
  }

  /** Has the table read again, as something may just have been mounted. */
  synchronized void forget() {
    idsByTarget = null;
  }

  private synchronized Question questionTo(String id, String target) {
    questions.values().removeIf(Question::isOutdated);
    return questions.computeIfAbsent(id, unused -> Question.put(target));
  }

  private synchronized Map<String, String> table() {
    if (idsByTarget == null || isOlder(readNanos, TABLE_LIFE)) {
      idsByTarget = read();
      readNanos = System.nanoTime();
    }
    return idsByTarget;
  }

  private static Map<String, String> read() {
    Map<String, String> found = new HashMap<>();
    for (String line : Splitter.on('\n').omitEmptyStrings().split(mountinfo())) {
      List<String> fields = Splitter.on(' ').splitToList(line);
      String type = fields.get(fields.indexOf("-") + 1);
      if (TYPES.contains(type) || type.startsWith("fuse")) {
        found.put(fields.get(4).translateEscapes(), fields.get(0));
      }
    }
    return found;
  }

  private static String mountinfo() {
    try {
      return new String(Files.readAllBytes(Path.of("/proc/self/mountinfo")), UTF_8);
    } catch (IOException e) {
      // Without /proc the walk itself fails, and names its path.
      return "";
    }
  }

  private static boolean isOlder(long nanos, Duration life) {
    return System.nanoTime() - nanos > life.toNanos();
  }
}
