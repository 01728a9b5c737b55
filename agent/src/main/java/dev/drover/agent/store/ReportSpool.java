package dev.drover.agent.store;

import com.google.common.primitives.Longs;
import dev.drover.proto.Report;
import dev.drover.proto.StoredReport;
import dev.drover.proto.Trigger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reports that no controller has collected yet, in numbered files; and the last one of all. */
public final class ReportSpool {
  static final int CAPACITY = 200;
  static final long CAPACITY_BYTES = 32 << 20;

  private final Path waiting;
  private final VersionedFile<StoredReport> last;

  public ReportSpool(Path stateDirectory) {
    waiting = stateDirectory.resolve("reports");
    last = fileAt(stateDirectory.resolve("last-report"));
  }

  public synchronized void add(Report report) throws IOException {
    List<Long> numbers = waitingNumbers();
    long next = numbers.isEmpty() ? 1 : numbers.get(numbers.size() - 1) + 1;
    fileOf(next).write(StoredReport.newBuilder().setReport(report));
    last.write(StoredReport.newBuilder().setReport(report));
    makeRoom(new ArrayList<>(numbers), Files.size(fileOf(next).path()));
  }

  /** The numbers of the reports that wait, oldest first. */
  public synchronized List<Long> waitingNumbers() throws IOException {
    if (!Files.isDirectory(waiting)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(waiting)) {
      return files
          .map(file -> Longs.tryParse(waiting.relativize(file).toString()))
          .filter(Objects::nonNull)
          .sorted()
          .toList();
    }
  }

  /** Empty if it has been collected meanwhile, or is damaged. */
  public Optional<Report> read(long number) throws IOException {
    return fileOf(number).readIfIntact().map(StoredReport::getReport);
  }

  public Optional<Report> last() throws IOException {
    return last.readIfIntact().map(StoredReport::getReport);
  }

  /** Drops a report, and the damaged ones before it. */
  public synchronized void remove(String runId) throws IOException {
    for (long number : waitingNumbers()) {
      Optional<String> found = read(number).map(Report::getRunId);
      if (found.isEmpty()) {
        drop(number);
      } else if (found.get().equals(runId)) {
        drop(number);
        return;
      }
    }
  }

  synchronized void clear() throws IOException {
    for (long number : waitingNumbers()) {
      fileOf(number).delete();
    }
    last.delete();
  }

  private void drop(long number) {
    try {
      Files.delete(fileOf(number).path());
    } catch (IOException e) {
      // On a read-only disk it is handed in again, and the controller keeps it once.
    }
  }

  private void makeRoom(List<Long> older, long newestBytes) throws IOException {
    long bytes = newestBytes;
    for (long number : older) {
      bytes += Files.size(fileOf(number).path());
    }
    while (!older.isEmpty() && (older.size() >= CAPACITY || bytes > CAPACITY_BYTES)) {
      Path dropped = fileOf(older.remove(leastMissed(older))).path();
      bytes -= Files.size(dropped);
      Files.delete(dropped);
    }
  }

  /** The place of the oldest check: no amount of drift pushes out what became of an apply. */
  private int leastMissed(List<Long> numbers) throws IOException {
    for (int place = 0; place < numbers.size(); place++) {
      if (read(numbers.get(place)).filter(ReportSpool::isOfAnApply).isEmpty()) {
        return place;
      }
    }
    return 0;
  }

  private static boolean isOfAnApply(Report report) {
    return report.getTrigger() == Trigger.TRIGGER_UNSPECIFIED
        || report.getTrigger() == Trigger.TRIGGER_UNCONFIRMED;
  }

  private VersionedFile<StoredReport> fileOf(long number) {
    return fileAt(waiting.resolve(Long.toString(number)));
  }

  private static VersionedFile<StoredReport> fileAt(Path path) {
    return new VersionedFile<>(path, StoredReport.parser(), 1, "delete it");
  }
}
