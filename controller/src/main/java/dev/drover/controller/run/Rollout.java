package dev.drover.controller.run;

import dev.drover.controller.fleet.SideBySide;
import dev.drover.controller.rollout.Course;
import dev.drover.proto.RolloutRecord.Phase;
import dev.drover.proto.RolloutRecord.Stage;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes a plan's nodes through their batches. A batch is over when each of its nodes has ended its
 * run, checks included.
 */
final class Rollout {
  private static final String SUBJECT = "rollout";

  private final Controller controller;
  private final Plan plan;
  private final Turns turns;
  private final Revising revising;
  private final RolloutTracker tracker;

  Rollout(
      Controller controller, Plan plan, RolloutTracker tracker, Turns turns, Revising revising) {
    this.controller = controller;
    this.plan = plan;
    this.turns = turns;
    this.revising = revising;
    this.tracker = tracker;
  }

  /** Puts the result of each node that gets its turn into {@code results}. */
  Course run(Map<String, NodeResult> results) {
    Optional<String> halt;
    try {
      halt = spread(results);
    } catch (RuntimeException e) {
      abandon(e);
      throw e;
    } finally {
      controller.monitor().finished(SUBJECT);
    }
    return tracker.end(
        halt.isPresent() ? Phase.PHASE_HALTED : Phase.PHASE_FINISHED, halt.orElse(""));
  }

  /** Returns why it halted, if it did. */
  private Optional<String> spread(Map<String, NodeResult> results) {
    List<List<String>> batches = tracker.course().batches();
    for (int i = 0; i < batches.size(); i++) {
      if (reasonToHalt().isPresent()) {
        return reasonToHalt();
      }
      if (batches.size() > 1) {
        String nodes = String.join(", ", batches.get(i));
        controller
            .monitor()
            .step(SUBJECT, "batch %d of %d: %s".formatted(i + 1, batches.size(), nodes));
      }
      take(batches.get(i), results);
    }
    List<String> followers = tracker.course().followers();
    if (followers.isEmpty()) {
      return reasonToHalt().filter(unused -> plan.changesClusters());
    }
    List<String> absent = followers.stream().filter(this::cannotTryIt).toList();
    Optional<String> halt = reasonToHalt().or(() -> tracker.course().reasonToWithhold(absent));
    if (halt.isEmpty()) {
      take(followers, results);
    }
    return halt;
  }

  private void take(List<String> nodes, Map<String, NodeResult> results) {
    tracker.beginTurns(nodes);
    List<NodePlan> postponed =
        SideBySide.map(nodes.stream().map(plan::node).toList(), node -> takeIfKnown(node, results))
            .stream()
            .flatMap(Optional::stream)
            .toList();
    if (!postponed.isEmpty()) {
      turns.awaitBoot(tracker.course().at(Stage.STAGE_WAITING).stream().map(plan::node).toList());
      SideBySide.forEach(postponed, node -> ended(node, turns.take(node), results));
    }
  }

  /** Gives the node back if it names the address of a machine that has yet to boot. */
  private Optional<NodePlan> takeIfKnown(NodePlan node, Map<String, NodeResult> results) {
    Optional<NodeResult> result =
        Optional.ofNullable(results.get(node.name())).or(() -> turns.takeIfKnown(node));
    result.ifPresent(known -> ended(node, known, results));
    return result.isPresent() ? Optional.empty() : Optional.of(node);
  }

  private void ended(NodePlan node, NodeResult result, Map<String, NodeResult> results) {
    results.put(node.name(), result);
    boolean advanced = revising.hasAdvanced(node.name());
    if (!advanced && !result.hasFailed()) {
      controller.state().rollouts().release(node.name());
    }
    Stage failure = advanced && cannotTryIt(node.name()) ? Stage.STAGE_AWAY : Stage.STAGE_FAILED;
    tracker.endTurn(node.name(), result.hasFailed() ? failure : Stage.STAGE_DONE);
  }

  private boolean cannotTryIt(String node) {
    return plan.node(node) instanceof NodePlan.Absent || plan.node(node).isPaused();
  }

  private Optional<String> reasonToHalt() {
    return Thread.currentThread().isInterrupted()
        ? Optional.of("it was interrupted")
        : tracker.course().reasonToHalt();
  }

  private void abandon(RuntimeException cause) {
    try {
      tracker.end(Phase.PHASE_INTERRUPTED, "");
    } catch (RuntimeException stateIsAway) {
      cause.addSuppressed(stateIsAway);
    }
  }
}
