package dev.drover.controller.run;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.drover.common.Failure;
import dev.drover.controller.rollout.Course;
import dev.drover.controller.state.Rollouts;
import dev.drover.proto.RolloutRecord;
import dev.drover.proto.RolloutRecord.Phase;
import dev.drover.proto.RolloutRecord.Stage;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Keeps the stored record of a rollout up to date. That record lists every node, so the nodes that
 * end within a moment of each other are stored together.
 */
final class RolloutTracker {
  private static final Executor IN_A_MOMENT = CompletableFuture.delayedExecutor(500, MILLISECONDS);

  private final Rollouts rollouts;
  private final Clock clock;
  private final Revising revising;
  private final Map<String, Stage> unsaved = new HashMap<>();
  private Course saved;

  /** Stores the rollout as begun. */
  RolloutTracker(Controller controller, Revising revising, Course planned, String command) {
    this.revising = revising;
    rollouts = controller.state().rollouts();
    clock = controller.clock();
    long now = clock.millis();
    saved =
        new Course(
            rollouts.begin(
                planned.record().toBuilder()
                    .setPhase(Phase.PHASE_RUNNING)
                    .setAuthor(controller.author())
                    .setCommand(command)
                    .setStartedEpochMillis(now)
                    .setUpdatedEpochMillis(now)
                    .build()));
  }

  synchronized Course course() {
    return unsaved.isEmpty() ? saved : saved.with(unsaved);
  }

  synchronized void beginTurns(List<String> nodes) {
    nodes.forEach(node -> unsaved.put(node, Stage.STAGE_APPLYING));
    saveStages();
  }

  /** If storing it fails, the next batch or the rollout's end does that, or says why it cannot. */
  synchronized void endTurn(String node, Stage stage) {
    if (unsaved.isEmpty()) {
      IN_A_MOMENT.execute(this::trySavingStages);
    }
    unsaved.put(node, stage);
  }

  synchronized Course end(Phase phase, String reason) {
    save(course().record().toBuilder().setPhase(phase).setHaltReason(reason));
    return saved;
  }

  private void trySavingStages() {
    try {
      saveStages();
    } catch (Failure stateIsAway) {
      // They stay unsaved.
    }
  }

  private synchronized void saveStages() {
    if (!unsaved.isEmpty()) {
      save(course().record().toBuilder());
    }
  }

  private void save(RolloutRecord.Builder record) {
    RolloutRecord next =
        record
            .setRevision(revising.number().orElse(0))
            .setUpdatedEpochMillis(clock.millis())
            .build();
    rollouts.save(next);
    saved = new Course(next);
    unsaved.clear();
  }
}
