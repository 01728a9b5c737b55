package dev.drover.controller.run;

import dev.drover.controller.cluster.lifecycle.Scope;
import dev.drover.controller.fleet.SideBySide;
import dev.drover.controller.provider.MachineFailure;
import dev.drover.controller.rollout.Course;
import dev.drover.proto.Mode;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Carries a plan out: what leaves a cluster, then machines, then nodes, then clusters. */
public final class Applier {
  private static final String HELD_BACK = "held back, as the rollout halted";

  private final Controller controller;
  private final Intent intent;
  private final Revising revising;
  private final Turns turns;

  public Applier(Controller controller, Intent intent, boolean takeOver) {
    this.controller = controller;
    this.intent = intent;
    revising = new Revising(controller, intent);
    turns = new Turns(controller, intent, revising, takeOver);
  }

  public RunResult apply(Plan plan) {
    intent.settings().ifPresent(controller.state().settings()::save);
    List<NodeResult> removed = intent.clustering().remove(plan.clusters());
    if (removed.stream().anyMatch(NodeResult::hasFailed)) {
      return RunResult.stoppedBy(removed);
    }
    Infrastructure.Outcome machines = intent.infrastructure().apply(plan.machines());
    Map<String, NodeResult> results = new ConcurrentHashMap<>();
    for (MachineFailure failure : machines.failures()) {
      failure
          .nodes()
          .forEach(node -> results.put(node, NodeResult.failed(node, failure.failure())));
    }
    noteWhoIsBehind(plan);
    SideBySide.forEach(
        plan.bystanders().stream().filter(node -> !results.containsKey(node.name())).toList(),
        node -> results.put(node.name(), turns.take(node)));
    Optional<Course> course =
        plan.course()
            .map(planned -> new RolloutTracker(controller, revising, planned, intent.description()))
            .map(tracker -> new Rollout(controller, plan, tracker, turns, revising).run(results));
    OptionalLong revision = revising.finish();
    List<NodeResult> nodes =
        plan.nodes().stream()
            .map(node -> results.getOrDefault(node.name(), node.result().noting(HELD_BACK)))
            .toList();
    return new RunResult(
        Mode.MODE_APPLY,
        intent.infrastructure().settle(plan.machines(), machines),
        nodes,
        course.filter(Course::hasHalted).isPresent()
            ? removed.stream().map(cluster -> cluster.noting(HELD_BACK)).toList()
            : applyClusters(plan, removed, nodes),
        plan.failuresOfNoNode(machines.failures()),
        revision,
        course);
  }

  /** Stored before the first change, so that it is true wherever the apply ends. */
  private void noteWhoIsBehind(Plan plan) {
    Set<String> behind = new HashSet<>(controller.state().rollouts().heldBack());
    for (NodePlan node : plan.nodes()) {
      if (node instanceof NodePlan.Drafted drafted) {
        if (drafted.draft().retargets()) {
          behind.add(node.name());
        } else {
          behind.remove(node.name());
        }
      } else if (intent.isMeantToRun(node.name())
          && controller.state().revisions().ofTarget(node.name()).isPresent()) {
        // Its next target is not known, so it may well be another.
        behind.add(node.name());
      }
    }
    controller.state().rollouts().saveHeldBack(behind);
  }

  private List<NodeResult> applyClusters(
      Plan plan, List<NodeResult> removed, List<NodeResult> nodes) {
    Set<String> unfit =
        nodes.stream()
            .filter(node -> node.hasFailed() || plan.node(node.node()).isPaused())
            .map(NodeResult::node)
            .collect(Collectors.toSet());
    Scope scope = new Scope(intent.runningNodes(), Set.of(), Set.of(), unfit, intent.isWholeSite());
    return intent
        .clustering()
        .apply(plan.clusters(), removed, intent.clusters().orElse(List.of()), scope);
  }
}
