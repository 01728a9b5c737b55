package dev.drover.controller.state;

import com.google.protobuf.ByteString;
import dev.drover.proto.Report;
import dev.drover.proto.Standing;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** How each node is, as last heard. One query reads the whole fleet. */
public final class VitalsRecords {
  private static final String STANDING = "sealed_standing";
  private static final String HELD_SHA256 = "sealed_held_sha256";
  private static final String SELECT =
      """
      SELECT name, public_key, join_sha256, endpoint, seen,
        held, held_id, sealed_held_sha256, sealed_standing, heard, repairs,
        (SELECT number FROM revisions WHERE id = held_id) AS issued,
        (SELECT MAX(revision) FROM targets WHERE node = name) AS target,
        (SELECT sealed_state_sha256 FROM targets WHERE node = name ORDER BY revision DESC LIMIT 1)
          AS sealed_state_sha256,
        (SELECT COUNT(*) FROM held_back WHERE node = name) AS held_back,
        (SELECT sealed_gist FROM reports WHERE node = name ORDER BY sequence DESC LIMIT 1)
          AS sealed_gist
      FROM nodes
      """;

  private final Database database;
  private final SealedColumns sealed;

  VitalsRecords(Database database, SealedColumns sealed) {
    this.database = database;
    this.sealed = sealed;
  }

  public List<Vitals> all() {
    return database.list(this::read, SELECT + "ORDER BY name");
  }

  public Optional<Vitals> find(String node) {
    return database.first(this::read, SELECT + "WHERE name = ?", node);
  }

  /** Keeps what a node has just said of itself. */
  public void heard(String node, Stamp held, Standing standing, Instant now) {
    holds(node, held);
    database.update(
        "UPDATE nodes SET sealed_standing = ?, heard = ? WHERE name = ?",
        sealed.seal(STANDING, standing.toByteString()),
        now.toEpochMilli(),
        node);
  }

  /** Notes that a node has taken a target since it was last heard. */
  public void holds(String node, Stamp held) {
    database.update(
        "UPDATE nodes SET held = ?, held_id = ?, sealed_held_sha256 = ? WHERE name = ?",
        held.revision().getNumber(),
        held.revision().getId(),
        sealed.seal(HELD_SHA256, held.stateSha256()),
        node);
  }

  private boolean holdsTarget(ResultSet row) throws SQLException {
    Optional<ByteString> wanted = sealed.find(row, Revisions.STATE_SHA256);
    return row.getLong("held") == row.getLong("target")
        && (wanted.isEmpty() || wanted.equals(sealed.find(row, HELD_SHA256)));
  }

  private Vitals read(ResultSet row) throws SQLException, IOException {
    boolean wasHeard = row.getBytes(STANDING) != null;
    return new Vitals(
        NodeRecords.read(row),
        row.getLong("held"),
        !row.getString("held_id").isEmpty() && row.getLong("issued") == 0,
        row.getLong("target"),
        holdsTarget(row),
        row.getLong("held_back") > 0,
        wasHeard ? Standing.parseFrom(sealed.open(row, STANDING)) : Standing.getDefaultInstance(),
        wasHeard ? Optional.of(Instant.ofEpochMilli(row.getLong("heard"))) : Optional.empty(),
        row.getBytes(Reports.GIST) == null
            ? Optional.empty()
            : Optional.of(Report.parseFrom(sealed.open(row, Reports.GIST))),
        row.getLong("repairs"));
  }
}
