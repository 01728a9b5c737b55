package dev.drover.controller.state;

import dev.drover.proto.RolloutRecord;
import dev.drover.proto.RolloutRecord.Phase;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The progress of the last rollouts, and the nodes that they have not reached. */
public final class Rollouts {
  private static final int KEPT = 100;
  private static final String RECORD = "sealed_record";

  private final Database database;
  private final SealedColumns sealed;

  Rollouts(Database database, SealedColumns sealed) {
    this.database = database;
    this.sealed = sealed;
  }

  public Optional<RolloutRecord> latest() {
    return database.first(
        row -> RolloutRecord.parseFrom(sealed.open(row, RECORD)),
        "SELECT sealed_record FROM rollouts ORDER BY number DESC LIMIT 1");
  }

  /** The nodes that an apply had a new target for, and that still have their old one. */
  public Set<String> heldBack() {
    return new TreeSet<>(database.list(row -> row.getString(1), "SELECT node FROM held_back"));
  }

  public void saveHeldBack(Set<String> nodes) {
    if (nodes.equals(heldBack())) {
      return;
    }
    database.transaction(
        () -> {
          database.update("DELETE FROM held_back");
          nodes.forEach(node -> database.update("INSERT INTO held_back VALUES (?)", node));
        });
  }

  /** Stores a new rollout under the next number. */
  public RolloutRecord begin(RolloutRecord rollout) {
    long number = latest().map(RolloutRecord::getNumber).orElse(0L) + 1;
    RolloutRecord numbered = rollout.toBuilder().setNumber(number).build();
    save(numbered);
    database.update("DELETE FROM rollouts WHERE number <= ?", number - KEPT);
    return numbered;
  }

  public void save(RolloutRecord rollout) {
    database.update(
        """
        INSERT INTO rollouts VALUES (?, ?)
        ON CONFLICT (number) DO UPDATE SET sealed_record = excluded.sealed_record
        """,
        rollout.getNumber(),
        sealed.seal(RECORD, rollout.toByteString()));
  }

  /** Notes that the node has the target that it is meant to have. */
  public void release(String node) {
    database.transaction(() -> database.update("DELETE FROM held_back WHERE node = ?", node));
  }

  /** For a new holder of the writer's lock: whatever still runs, its controller has ended. */
  void closeAbandoned() {
    latest()
        .filter(rollout -> rollout.getPhase() == Phase.PHASE_RUNNING)
        .ifPresent(rollout -> save(rollout.toBuilder().setPhase(Phase.PHASE_INTERRUPTED).build()));
  }
}
