package dev.drover.controller.state;

import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import dev.drover.controller.state.Backend.Isolation;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One connection, which threads take turns at. A commit is on disk when it returns.
 *
 * <p>When the connection is lost, a new one is made and the statement or transaction is run again.
 * The first try may have been committed, so each must do no harm if it runs twice.
 */
final class Database implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final long RETRY_MILLIS = 200;

  private final Backend backend;
  private final Duration patience;
  private final CommitQueue commits = new CommitQueue(this::transactAlone);
  private final Statements statements = new Statements();
  private @Nullable Connection connection;
  private boolean inTransaction;
  private boolean closed;

  /** All threads share one wait, so that a long outage fails each of them at once. */
  private OptionalLong outageBeganNanos = OptionalLong.empty();

  /** Turns the current row of a result into a value. */
  @FunctionalInterface
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException, IOException;
  }

  /** Acts on the current row of a result. */
  @FunctionalInterface
  interface RowVisitor {
    void visit(ResultSet row) throws SQLException, IOException;
  }

  @FunctionalInterface
  private interface Attempt<T> {
    T on(Connection connection) throws SQLException, IOException;
  }

  Database(Backend backend) {
    this(backend, PATIENCE);
  }

  /** Connects, or fails at once. Only a connection that is lost later is waited for. */
  Database(Backend backend, Duration patience) {
    this.backend = backend;
    this.patience = patience;
    try {
      connection = backend.connect();
    } catch (SQLException e) {
      close();
      throw backend.explain(e);
    }
  }

  /** Runs a statement, and returns how many rows it changed. */
  int update(String sql, @Nullable Object... arguments) {
    return persist(open -> statements.run(open, sql, arguments, PreparedStatement::executeUpdate));
  }

  /** Outside a transaction, no row is visited before all have come, so none is visited twice. */
  void forEach(RowVisitor visitor, String sql, Object... arguments) {
    Statements.Use<Boolean> visiting =
        statement -> {
          try (ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
              visitor.visit(rows);
            }
            return true;
          }
        };
    persist(open -> statements.run(open, sql, arguments, visiting));
  }

  <T> List<T> list(RowReader<T> reader, String sql, Object... arguments) {
    List<T> values = new ArrayList<>();
    forEach(row -> values.add(reader.read(row)), sql, arguments);
    return values;
  }

  <T> Optional<T> first(RowReader<T> reader, String sql, Object... arguments) {
    return list(reader, sql, arguments).stream().findFirst();
  }

  List<String> tables() {
    return list(row -> row.getString(1), backend.tablesQuery());
  }

  /**
   * Does all of {@code work} or none of it, with other transactions kept out. It may be run on
   * another thread, so it must take no lock.
   */
  void transaction(Runnable work) {
    if (Thread.holdsLock(this)) {
      transactAlone(work);
    } else {
      commits.commit(work);
    }
  }

  /** A transaction for work that cannot be run again, as it reads or writes a stream. */
  synchronized void transactionOnce(Isolation isolation, Runnable work) {
    try {
      transact(persist(open -> open), isolation, work);
    } catch (SQLException e) {
      throw backend.explain(e);
    }
  }

  static Optional<ByteString> bytes(ResultSet row, String column) throws SQLException {
    return Optional.ofNullable(row.getBytes(column)).map(ByteString::copyFrom);
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      backend.unlock();
    } catch (IOException | SQLException e) {
      // The lock has gone with its connection, or goes with this process.
    } finally {
      disconnect();
    }
  }

  private synchronized <T> T persist(Attempt<T> attempt) {
    while (true) {
      try {
        T result = attempt.on(connected());
        if (!inTransaction) {
          outageBeganNanos = OptionalLong.empty();
        }
        return result;
      } catch (IOException e) {
        throw backend.explain(e);
      } catch (SQLException e) {
        if (inTransaction || !backend.isOutage(e) || !awaitRetry()) {
          throw backend.explain(e);
        }
      }
    }
  }

  private void transactAlone(Runnable work) {
    persist(open -> transact(open, Isolation.EXCLUSIVE, work));
  }

  private boolean transact(Connection open, Isolation isolation, Runnable work)
      throws SQLException {
    if (inTransaction) {
      work.run();
      return true;
    }
    inTransaction = true;
    try {
      open.setAutoCommit(false);
      backend.isolate(open, isolation);
      work.run();
      open.commit();
      open.setAutoCommit(true);
      return true;
    } catch (SQLException | RuntimeException | Error e) {
      rollBack(open);
      if (e instanceof Failure
          && e.getCause() instanceof SQLException cause
          && backend.isOutage(cause)) {
        throw cause;
      }
      throw e;
    } finally {
      inTransaction = false;
    }
  }

  private void rollBack(Connection open) {
    try {
      open.rollback();
      open.setAutoCommit(true);
    } catch (SQLException e) {
      disconnect();
    }
  }

  private Connection connected() throws SQLException {
    if (closed) {
      throw new SQLException("it has been closed");
    }
    if (connection == null) {
      connection = backend.connect();
    }
    return connection;
  }

  /** Drops the lost connection, and says whether to try another. The first try is at once. */
  private boolean awaitRetry() {
    disconnect();
    if (outageBeganNanos.isEmpty()) {
      outageBeganNanos = OptionalLong.of(System.nanoTime());
      return true;
    }
    if (System.nanoTime() - outageBeganNanos.getAsLong() > patience.toNanos()) {
      return false;
    }
    return pause();
  }

  /** Lets other threads in meanwhile, so that closing never waits for an outage to end. */
  @SuppressWarnings("WaitNotInLoop") // Waking early only makes the next try sooner.
  private boolean pause() {
    try {
      wait(RETRY_MILLIS);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void disconnect() {
    statements.forget();
    try (Connection unused = connection) {
      connection = null;
    } catch (SQLException e) {
      // All that was committed is on disk, and the connection is of no more use either way.
    }
  }
}
