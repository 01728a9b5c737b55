package dev.drover.controller.state;

import com.google.common.util.concurrent.Uninterruptibles;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The writer's lock in PostgreSQL. It belongs to the very session that writes, so it dies with its
 * holder, and nothing can be written without it. Each holder also signs a table, which tells it
 * after a lost connection whether another has had the lock in between.
 */
final class AdvisoryLock {
  /** The first half of the keys of Drover's advisory locks: "drov" in ASCII. */
  static final int DROVER = 0x64726f76;

  static final String TABLE =
      "CREATE TABLE IF NOT EXISTS writer (id INTEGER PRIMARY KEY, token TEXT, holder TEXT)";

  private static final String KEY = DROVER + ", 1";
  private static final String PREFIX = "drover, ";
  private static final int TRIES = 50;
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final String token = UUID.randomUUID().toString();

  /** The session that holds the lock, or did last. */
  private @Nullable Connection holding;

  private int holdingPid;
  private @Nullable Holder successor;

  private record Holder(int pid, String applicationName) {
    String describe() {
      return applicationName.replace(PREFIX, "");
    }
  }

  /** What the server lists this process's sessions as, which is how others learn who it is. */
  static String applicationName() {
    String process = PREFIX + SiteLocked.thisProcess();
    try {
      return process + " on " + InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return process;
    }
  }

  /** Takes the lock for a first connection, or wins it back for a later one. */
  void acquire(Connection connection) throws SQLException {
    if (successor != null) {
      throw lose(successor);
    }
    take(connection);
    if (holding == null) {
      ask(
          connection,
          """
          INSERT INTO writer VALUES (1, ?, ?)
          ON CONFLICT (id) DO UPDATE SET token = excluded.token, holder = excluded.holder
          RETURNING id
          """,
          token,
          applicationName());
    } else if (ask(connection, "SELECT id FROM writer WHERE token = ?", token).isEmpty()) {
      throw lose(new Holder(0, ask(connection, "SELECT holder FROM writer").orElse("unknown")));
    }
    holdingPid = Integer.parseInt(ask(connection, "SELECT pg_backend_pid()").orElseThrow());
    holding = connection;
  }

  /** Closing the connection would do it too, but not before the next command might ask. */
  void release() throws SQLException {
    if (holding != null && !holding.isClosed()) {
      ask(holding, "SELECT pg_advisory_unlock(" + KEY + ")");
    }
  }

  private void take(Connection connection) throws SQLException {
    for (int tries = 0; tries < TRIES; tries++) {
      if (ask(connection, "SELECT 1 WHERE pg_try_advisory_lock(" + KEY + ")").isPresent()) {
        return;
      }
      Optional<Holder> holder = holder(connection);
      if (holder.isPresent()) {
        if (holding == null) {
          throw new SiteLocked(holder.get().describe());
        }
        if (!isOwnLastSession(connection, holder.get())) {
          throw lose(holder.get());
        }
        ask(connection, "SELECT pg_terminate_backend(?)", holdingPid);
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
    throw new SiteLocked("a session that is slow to end");
  }

  /** After a fault of the network, the server may not know yet that the last session is over. */
  private boolean isOwnLastSession(Connection connection, Holder holder) throws SQLException {
    return holder.pid() == holdingPid
        && ask(connection, "SHOW application_name").equals(Optional.of(holder.applicationName()));
  }

  private LockLost lose(Holder winner) {
    successor = winner;
    return new LockLost(winner.describe());
  }

  private static Optional<Holder> holder(Connection connection) throws SQLException {
    String query =
        """
        SELECT pid, application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND granted AND datname = current_database()
        AND (classid, objid) = (%s) AND objsubid = 2
        """
            .formatted(KEY);
    try (PreparedStatement statement = connection.prepareStatement(query);
        ResultSet row = statement.executeQuery()) {
      return row.next()
          ? Optional.of(new Holder(row.getInt(1), row.getString(2)))
          : Optional.empty();
    }
  }

  /** The first value of the first row. */
  private static Optional<String> ask(Connection connection, String sql, Object... arguments)
      throws SQLException {
    try (PreparedStatement statement =
            Statements.bind(connection.prepareStatement(sql), arguments);
        ResultSet row = statement.executeQuery()) {
      return row.next() ? Optional.ofNullable(row.getString(1)) : Optional.empty();
    }
  }
}
