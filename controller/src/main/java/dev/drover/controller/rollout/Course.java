package dev.drover.controller.rollout;

import dev.drover.proto.RolloutRecord;
import dev.drover.proto.RolloutRecord.Batch;
import dev.drover.proto.RolloutRecord.Node;
import dev.drover.proto.RolloutRecord.Phase;
import dev.drover.proto.RolloutRecord.Stage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How far a rollout is. Each step gives a new value, and leaves this one as it is. */
public record Course(RolloutRecord record) {
  public static Course planned(Policy policy, List<List<String>> batches, List<String> followers) {
    RolloutRecord.Builder record =
        RolloutRecord.newBuilder()
            .setPhase(Phase.PHASE_PLANNED)
            .addAllFollowers(waiting(followers));
    policy.declared().ifPresent(record::setPolicy);
    batches.forEach(batch -> record.addBatches(Batch.newBuilder().addAllNodes(waiting(batch))));
    return new Course(record.build());
  }

  public Policy policy() {
    return new Policy(Optional.of(record.getPolicy()).filter(unused -> record.hasPolicy()));
  }

  public List<List<String>> batches() {
    return record.getBatchesList().stream().map(batch -> names(batch.getNodesList())).toList();
  }

  public List<String> followers() {
    return names(record.getFollowersList());
  }

  /** The nodes at this stage, in the order of their turns. */
  public List<String> at(Stage stage) {
    return Stream.concat(batched(), record.getFollowersList().stream())
        .filter(node -> node.getStage() == stage)
        .map(Node::getName)
        .toList();
  }

  public int toleratedFailures() {
    return policy().toleratedFailures((int) batched().count());
  }

  public boolean hasHalted() {
    return record.getPhase() == Phase.PHASE_HALTED;
  }

  /** Why nothing more may be changed; empty if it may. */
  public Optional<String> reasonToHalt() {
    List<String> failed =
        batched().filter(node -> node.getStage() == Stage.STAGE_FAILED).map(Node::getName).toList();
    return failed.size() > toleratedFailures()
        ? Optional.of(
            "%s failed, and max_failures allows %d"
                .formatted(String.join(", ", failed), toleratedFailures()))
        : Optional.empty();
  }

  /**
   * Why these absent nodes may not be given their targets; empty if they may. They will all take
   * them as they return, so more than a first batch of them need some node to have gone before.
   */
  public Optional<String> reasonToWithhold(List<String> absent) {
    boolean tried = batched().anyMatch(node -> node.getStage() == Stage.STAGE_DONE);
    return tried || policy().batches(absent).size() <= 1
        ? Optional.empty()
        : Optional.of("no node that could be reached has tried the change");
  }

  public Course with(Map<String, Stage> stages) {
    RolloutRecord.Builder next = record.toBuilder();
    Stream.concat(
            next.getBatchesBuilderList().stream()
                .flatMap(batch -> batch.getNodesBuilderList().stream()),
            next.getFollowersBuilderList().stream())
        .forEach(node -> node.setStage(stages.getOrDefault(node.getName(), node.getStage())));
    return new Course(next.build());
  }

  private Stream<Node> batched() {
    return record.getBatchesList().stream().flatMap(batch -> batch.getNodesList().stream());
  }

  private static List<String> names(List<Node> nodes) {
    return nodes.stream().map(Node::getName).toList();
  }

  private static List<Node> waiting(List<String> names) {
    return names.stream()
        .map(name -> Node.newBuilder().setName(name).setStage(Stage.STAGE_WAITING).build())
        .toList();
  }
}
