package dev.drover.controller.state;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.drover.common.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.sqlite.NativeLibraryNotFoundException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** A state in one file, with a lock file beside it. */
final class Sqlite implements Backend {
  static final String LOCK = "lock";

  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration RETRY = Duration.ofMillis(20);

  private final String location;
  private final String url;
  private final @Nullable WriterLock lock;

  private Sqlite(String location, String url, @Nullable WriterLock lock) {
    this.location = location;
    this.url = url;
    this.lock = lock;
  }

  static Sqlite at(Path file, Use use) throws IOException {
    WriterLock lock = use == Use.CHANGE ? WriterLock.acquire(file.resolveSibling(LOCK)) : null;
    return new Sqlite(file.toString(), file.toUri().toString(), lock);
  }

  static Sqlite inMemory() {
    return new Sqlite("memory", ":memory:", null);
  }

  @Override
  public Connection connect() throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    config.setBusyTimeout((int) PATIENCE.toMillis());
    // Or the driver follows each insert with a query.
    config.setGetGeneratedKeys(false);
    Stopwatch waited = Stopwatch.createStarted();
    while (true) {
      try {
        return config.createConnection("jdbc:sqlite:" + url);
      } catch (SQLException e) {
        // Putting a new file into WAL mode upgrades a lock, for which SQLite itself never waits.
        if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code
            || waited.elapsed().compareTo(PATIENCE) > 0) {
          throw e;
        }
        Uninterruptibles.sleepUninterruptibly(RETRY);
      }
    }
  }

  @Override
  public void isolate(Connection connection, Isolation isolation) {
    // An immediate transaction keeps all other writers out, which serves for both.
  }

  @Override
  public boolean isOutage(SQLException error) {
    return false;
  }

  @Override
  public String tablesQuery() {
    return "SELECT name FROM sqlite_schema WHERE type = 'table'";
  }

  @Override
  public Failure explain(Exception cause) {
    if (cause.getCause() instanceof NativeLibraryNotFoundException) {
      return new Failure(
          "cannot unpack SQLite into %s and run it there"
              .formatted(System.getProperty("java.io.tmpdir")),
          "give that folder room and the right to run programs, or set DROVER_JAVA_OPTIONS=-Djava.io.tmpdir=DIR",
          cause);
    }
    return new Failure(
        "cannot use the state in %s: %s".formatted(location, cause.getMessage()),
        "check its permissions and the disk's free space; if it is damaged, move it aside and restore it with drover state import",
        cause);
  }

  @Override
  public void unlock() throws IOException {
    if (lock != null) {
      lock.close();
    }
  }
}
