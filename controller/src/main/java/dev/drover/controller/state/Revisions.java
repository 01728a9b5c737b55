package dev.drover.controller.state;

import com.google.protobuf.ByteString;
import dev.drover.common.session.States;
import dev.drover.controller.secret.Scrubber;
import dev.drover.proto.InputRecord;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.Target;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The site's history: its revisions, and the target that each gave to which nodes. */
public final class Revisions {
  static final String INPUTS = "sealed_inputs";
  static final String STATE_SHA256 = "sealed_state_sha256";
  private static final String TARGET = "sealed_target";

  private static final String COMMAND = "sealed_command";
  private static final String SELECT =
      "SELECT number, id, created, author, sealed_command FROM revisions ";

  private final Database database;
  private final SealedColumns sealed;

  /** A node's target, and the revision that set it. */
  public record Assignment(RevisionRef revision, Target target) {
    public Stamp stamp() {
      return new Stamp(revision, States.sha256(target.getState()));
    }
  }

  Revisions(Database database, SealedColumns sealed) {
    this.database = database;
    this.sealed = sealed;
  }

  /** Those that have not expired, oldest first. */
  public List<Revision> all() {
    return database.list(this::read, SELECT + "WHERE sealed_inputs IS NOT NULL ORDER BY number");
  }

  public Optional<Revision> newest() {
    return database.first(this::read, SELECT + "ORDER BY number DESC LIMIT 1");
  }

  public boolean issued(RevisionRef revision) {
    return database
        .first(row -> true, "SELECT 1 FROM revisions WHERE id = ?", revision.getId())
        .isPresent();
  }

  /** Adds the next revision. The caller holds the writer's lock. */
  public RevisionRef add(Instant now, String author, String command, ByteString inputs) {
    RevisionRef revision =
        RevisionRef.newBuilder()
            .setNumber(newest().map(Revision::number).orElse(0L) + 1)
            .setId(UUID.randomUUID().toString())
            .build();
    database.update(
        "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
        revision.getNumber(),
        revision.getId(),
        now.toEpochMilli(),
        author,
        sealed.seal(COMMAND, ByteString.copyFromUtf8(command)),
        sealed.seal(INPUTS, inputs));
    return revision;
  }

  /** What compiling the revision read: sources, checksums and secrets. */
  public Optional<ByteString> inputs(long number) {
    return database.first(
        row -> sealed.open(row, INPUTS),
        "SELECT * FROM revisions WHERE number = ? AND sealed_inputs IS NOT NULL",
        number);
  }

  /** The secrets that a revision was made with, for scrubbing what its nodes say. */
  public List<String> secrets(long number) {
    return database
        .first(
            row -> InputRecord.parseFrom(sealed.open(row, INPUTS)),
            "SELECT * FROM revisions WHERE number = ? AND sealed_inputs IS NOT NULL",
            number)
        .stream()
        .flatMap(record -> record.getEntriesList().stream())
        .flatMap(entry -> Scrubber.secretsIn(entry.getAnswer()).stream())
        .toList();
  }

  /** Completes a revision's inputs, as new machines are compiled only once they have answered. */
  public void completeInputs(RevisionRef revision, ByteString inputs) {
    database.update(
        "UPDATE revisions SET sealed_inputs = ? WHERE id = ?",
        sealed.seal(INPUTS, inputs),
        revision.getId());
  }

  /** Lets go of the revisions that are past the limit. The caller holds the writer's lock. */
  public void expire() {
    new Retention(database, sealed).enforce();
  }

  /** Takes the place of any target that the node has under this revision. */
  public void assign(String node, RevisionRef revision, PackedTarget target) {
    database.update(
        """
        INSERT INTO targets VALUES (?, ?, ?, ?) ON CONFLICT (node, revision) DO UPDATE
        SET sealed_target = excluded.sealed_target,
          sealed_state_sha256 = excluded.sealed_state_sha256
        """,
        node,
        revision.getNumber(),
        sealed.seal(TARGET, target.target().bytes()),
        sealed.seal(STATE_SHA256, target.stateSha256()));
  }

  /** Which target the node has. This is far cheaper than reading it. */
  public Optional<Stamp> ofTarget(String node) {
    return database.first(
        row -> new Stamp(readRef(row), sealed.open(row, STATE_SHA256)),
        """
        SELECT number, id, sealed_state_sha256 FROM targets JOIN revisions ON revision = number
        WHERE node = ? ORDER BY revision DESC LIMIT 1
        """,
        node);
  }

  public Optional<Assignment> target(String node) {
    return targetAsOf(node, Long.MAX_VALUE);
  }

  /** The target that the node had once the given revision was made. */
  public Optional<Assignment> targetAsOf(String node, long number) {
    return database.first(
        row -> new Assignment(readRef(row), readTarget(row, sealed)),
        """
        SELECT number, id, targets.* FROM targets JOIN revisions ON revision = number
        WHERE node = ? AND revision <= ? ORDER BY revision DESC LIMIT 1
        """,
        node,
        number);
  }

  /** The nodes whose target this revision changed. */
  public List<String> nodesOf(long number) {
    return database.list(
        row -> row.getString(1),
        "SELECT node FROM targets WHERE revision = ? ORDER BY node",
        number);
  }

  static Target readTarget(ResultSet row, SealedColumns sealed) throws SQLException {
    return new Deflated(sealed.open(row, TARGET)).inflate(Target.parser());
  }

  private Revision read(ResultSet row) throws SQLException {
    return new Revision(
        readRef(row),
        Instant.ofEpochMilli(row.getLong("created")),
        row.getString("author"),
        sealed.open(row, COMMAND).toStringUtf8());
  }

  private static RevisionRef readRef(ResultSet row) throws SQLException {
    return RevisionRef.newBuilder()
        .setNumber(row.getLong("number"))
        .setId(row.getString("id"))
        .build();
  }
}
