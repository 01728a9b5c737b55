package dev.drover.controller.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import com.google.protobuf.ByteString;
import dev.drover.common.Formats;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * The database's schema: version N is what the scripts {@code 1.sql} to {@code N.sql} make. Beside
 * their tables is one that never changes, with the version and a value that only the key opens.
 * Whoever calls a method that changes anything holds a transaction.
 */
final class Migrations {
  static final int NEWEST = 1;

  private static final String HEADER = "header";
  private static final String PROOF = "sealed_proof";
  private static final Splitter STATEMENTS = Splitter.on(";\n").trimResults().omitEmptyStrings();

  private Migrations() {}

  /** The schema's version; 0 for an empty database. A version from the future is refused. */
  static int versionOf(Database database) {
    if (!database.tables().contains(HEADER)) {
      return 0;
    }
    int version = database.first(row -> row.getInt(1), "SELECT version FROM header").orElseThrow();
    if (version > 0) {
      Formats.requireReadable("the state", version, NEWEST);
    }
    return version;
  }

  /** Binds an empty database to a key, for good. */
  static void initialise(Database database, Sealer key) {
    database.update("CREATE TABLE header (version INTEGER NOT NULL, sealed_proof BYTEA NOT NULL)");
    database.update("INSERT INTO header VALUES (0, ?)", key.seal(PROOF, ByteString.EMPTY));
  }

  static boolean isBoundTo(Database database, Sealer key) {
    return database
        .first(row -> ByteString.copyFrom(row.getBytes(PROOF)), "SELECT * FROM header")
        .flatMap(proof -> key.open(PROOF, proof))
        .isPresent();
  }

  /** Runs the missing scripts up to {@code target}. */
  static void migrate(Database database, int target) {
    for (int version = versionOf(database) + 1; version <= target; version++) {
      STATEMENTS.split(script(version)).forEach(database::update);
      database.update("UPDATE header SET version = ?", version);
    }
  }

  /** The tables that the scripts made. */
  static List<String> tables(Database database) {
    return database.tables().stream().filter(table -> !table.equals(HEADER)).toList();
  }

  /** Drops all that the scripts made. */
  static void reset(Database database) {
    tables(database).forEach(table -> database.update("DROP TABLE " + quote(table)));
    database.update("UPDATE header SET version = 0");
  }

  static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  private static String script(int version) {
    try {
      return Resources.toString(Resources.getResource(Migrations.class, version + ".sql"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
