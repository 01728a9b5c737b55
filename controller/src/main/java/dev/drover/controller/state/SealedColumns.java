package dev.drover.controller.state;

import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/** Encrypts the values of the {@code sealed_*} columns, each bound to its column's name. */
record SealedColumns(Sealer sealer) {
  ByteString seal(String column, ByteString plain) {
    return sealer.seal(column, plain);
  }

  /** For a column that may be null. */
  Optional<ByteString> find(ResultSet row, String column) throws SQLException {
    return row.getBytes(column) == null ? Optional.empty() : Optional.of(open(row, column));
  }

  ByteString open(ResultSet row, String column) throws SQLException {
    return Database.bytes(row, column)
        .flatMap(value -> sealer.open(column, value))
        .orElseThrow(
            () ->
                new Failure(
                    "a value in the state is damaged (%s)".formatted(column),
                    "restore the state from a backup, or with drover state import"));
  }
}
