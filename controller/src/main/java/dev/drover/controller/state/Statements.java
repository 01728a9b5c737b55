package dev.drover.controller.state;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The prepared statements of one connection, which closes them. Most cost more to prepare than to
 * run, and none has a value in its text, so they are few. It is for one thread at a time.
 */
final class Statements {
  private final Map<String, PreparedStatement> idle = new HashMap<>();

  /** Runs a statement, and reads its result. */
  @FunctionalInterface
  interface Use<T> {
    T of(PreparedStatement statement) throws SQLException, IOException;
  }

  /** A statement that is in use is not lent again, and one that has failed is not kept. */
  <T> T run(Connection connection, String sql, @Nullable Object[] arguments, Use<T> use)
      throws SQLException, IOException {
    PreparedStatement kept = idle.remove(sql);
    PreparedStatement statement = kept != null ? kept : connection.prepareStatement(sql);
    boolean isKept = false;
    try {
      T result = use.of(bind(statement, arguments));
      statement.clearParameters();
      isKept = idle.putIfAbsent(sql, statement) == null;
      return result;
    } finally {
      if (!isKept) {
        discard(statement);
      }
    }
  }

  /** For when the connection has gone. */
  void forget() {
    idle.clear();
  }

  static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] arguments)
      throws SQLException {
    for (int i = 0; i < arguments.length; i++) {
      Object argument = arguments[i];
      statement.setObject(i + 1, argument instanceof ByteString b ? b.toByteArray() : argument);
    }
    return statement;
  }

  private static void discard(PreparedStatement statement) {
    try {
      statement.close();
    } catch (SQLException e) {
      // It repeats the error that is on its way, or the next statement meets it too.
    }
  }
}
