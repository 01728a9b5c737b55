package dev.drover.controller.state;

import com.google.protobuf.ByteString;
import dev.drover.common.content.Contents;
import dev.drover.proto.InputRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Lets old revisions expire, with the targets and the content that only they needed. One that is
 * kept is kept whole, so a rollback to it finds every node's target.
 */
record Retention(Database database, SealedColumns sealed) {
  /** Not among the newest, and neither the target of a node nor what a node holds. */
  private static final String EXPIRING =
      """
      sealed_inputs IS NOT NULL
      AND number <= (SELECT MAX(number) FROM revisions) - ?
      AND number NOT IN (SELECT held FROM nodes)
      AND number NOT IN (
        SELECT MAX(revision) FROM targets WHERE node IN (SELECT name FROM nodes) GROUP BY node)
      """;

  private static final String EXPIRED =
      "revision IN (SELECT number FROM revisions WHERE sealed_inputs IS NULL)";
  private static final String FORGOTTEN = "node NOT IN (SELECT name FROM nodes)";

  /** A target lasts until its node's next one, so a later revision that is kept may rest on it. */
  private static final String UNNEEDED =
      """
      %s AND (%s OR NOT EXISTS (
        SELECT 1 FROM revisions
        WHERE sealed_inputs IS NOT NULL AND number > targets.revision AND NOT EXISTS (
          SELECT 1 FROM targets later WHERE later.node = targets.node
          AND later.revision > targets.revision AND later.revision <= number)))
      """
          .formatted(EXPIRED, FORGOTTEN);

  void enforce() {
    int limit = new Settings(database, sealed).keptRevisions();
    if (database.first(row -> true, "SELECT 1 FROM revisions WHERE " + EXPIRING, limit).isEmpty()) {
      return;
    }
    database.transaction(
        () -> {
          Set<ByteString> chunks = new HashSet<>();
          chunksOfInputs(chunks::add, EXPIRING, limit);
          database.update("UPDATE revisions SET sealed_inputs = NULL WHERE " + EXPIRING, limit);
          chunksOfTargets(chunks::add, UNNEEDED);
          database.update("DELETE FROM targets WHERE " + UNNEEDED);
          database.update("DELETE FROM reports WHERE " + FORGOTTEN + " AND " + EXPIRED);
          spareThoseInUse(chunks);
          chunks.forEach(sha256 -> database.update("DELETE FROM chunks WHERE sha256 = ?", sha256));
        });
  }

  /** Most content is still in the newest revision, so the search seldom goes further. */
  private void spareThoseInUse(Set<ByteString> chunks) {
    List<Long> newestFirst =
        database.list(
            row -> row.getLong(1),
            """
            SELECT number FROM revisions WHERE sealed_inputs IS NOT NULL
            UNION SELECT revision FROM targets ORDER BY 1 DESC
            """);
    for (long number : newestFirst) {
      if (!chunks.isEmpty()) {
        chunksOfInputs(chunks::remove, "number = ? AND sealed_inputs IS NOT NULL", number);
      }
      if (!chunks.isEmpty()) {
        chunksOfTargets(chunks::remove, "revision = ?", number);
      }
    }
  }

  private void chunksOfInputs(Consumer<ByteString> found, String condition, Object... arguments) {
    database.forEach(
        row ->
            Contents.chunksIn(InputRecord.parseFrom(sealed.open(row, Revisions.INPUTS)))
                .forEach(found),
        "SELECT sealed_inputs FROM revisions WHERE " + condition,
        arguments);
  }

  private void chunksOfTargets(Consumer<ByteString> found, String condition, Object... arguments) {
    database.forEach(
        row -> Contents.chunksIn(Revisions.readTarget(row, sealed)).forEach(found),
        "SELECT * FROM targets WHERE " + condition,
        arguments);
  }
}
