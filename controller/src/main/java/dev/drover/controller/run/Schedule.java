package dev.drover.controller.run;

import dev.drover.controller.rollout.Course;
import dev.drover.controller.rollout.Policy;
import dev.drover.controller.run.NodeResult.Status;
import dev.drover.proto.StoredSettings;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Gives each planned node its place in the rollout. */
record Schedule(Controller controller, Intent intent) {
  private enum Place {
    /** Its machine changes. Only such a node can be a canary. */
    BATCH,
    /** Only its target changes, or it is not there to try the change. */
    FOLLOWER,
    /** The rollout does not concern it. */
    NONE
  }

  /** Whether a node that is off can be given a target, which it gets when it returns. */
  boolean reachesAbsentNodes() {
    StoredSettings settings = intent.settings().orElseGet(controller.state().settings()::read);
    // Nobody would be there to confirm a change that is on trial, or to drain the node.
    return controller.fleet().isServing()
        && settings.getController().getAddressesCount() > 0
        && intent.confirmWithin().isEmpty()
        && !intent.rollout().drains();
  }

  /** Empty if no node changes. New machines go last, so that one which never boots stops little. */
  Optional<Course> of(List<NodePlan> nodes) {
    List<NodePlan> ordered =
        nodes.stream().sorted(Comparator.comparing(NodePlan.Blind.class::isInstance)).toList();
    List<String> batched = namesIn(Place.BATCH, ordered);
    List<String> followers = namesIn(Place.FOLLOWER, ordered);
    Policy policy = intent.rollout();
    return batched.isEmpty() && followers.isEmpty()
        ? Optional.empty()
        : Optional.of(Course.planned(policy, policy.batches(batched), followers));
  }

  private List<String> namesIn(Place place, List<NodePlan> nodes) {
    return nodes.stream().filter(node -> placeOf(node) == place).map(NodePlan::name).toList();
  }

  private Place placeOf(NodePlan node) {
    if (node instanceof NodePlan.Observed observed) {
      Status status = observed.result().status();
      if (status == Status.PENDING || status == Status.FAILED || !observed.draft().isComplete()) {
        return observed.isPaused() ? Place.FOLLOWER : Place.BATCH;
      }
      return observed.draft().retargets() ? Place.FOLLOWER : Place.NONE;
    }
    if (node instanceof NodePlan.Absent absent) {
      return reachesAbsentNodes() && absent.draft().retargets() ? Place.FOLLOWER : Place.NONE;
    }
    return node instanceof NodePlan.Blind && mayAnswer(node.name()) ? Place.BATCH : Place.NONE;
  }

  private boolean mayAnswer(String node) {
    return intent.hasProvider(node) || controller.state().nodes().find(node).isPresent();
  }
}
