package dev.drover.controller.run;

import com.google.common.collect.Maps;
import dev.drover.common.Failure;
import dev.drover.controller.cluster.lifecycle.ClusterPlan;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineFailure;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.rollout.Course;
import dev.drover.proto.Mode;
import dev.drover.proto.Preview;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import dev.drover.proto.RolloutRecord.Stage;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an apply would do. */
public final class Plan {
  private final MachinePlan machines;
  private final List<NodePlan> nodes;
  private final List<ClusterPlan> clusters;
  private final Optional<Course> course;
  private final Map<String, NodePlan> byName;

  Plan(
      MachinePlan machines,
      List<NodePlan> nodes,
      List<ClusterPlan> clusters,
      Optional<Course> course) {
    this.course = course;
    this.byName = Maps.uniqueIndex(nodes, NodePlan::name);
    this.clusters = clusters;
    this.machines = machines;
    this.nodes = nodes;
  }

  public RunResult result() {
    return new RunResult(
        Mode.MODE_PLAN,
        machines.changes().stream().map(change -> Provisioning.describe(change).build()).toList(),
        nodes.stream().map(NodePlan::result).toList(),
        clusters.stream().map(Clustering::show).toList(),
        failuresOfNoNode(machines.failures()),
        OptionalLong.empty(),
        course);
  }

  /** The ids of what would be deleted with its data. */
  public List<String> destroyed() {
    return Stream.concat(
            clusters.stream().flatMap(cluster -> cluster.destroyed().stream()),
            machines.changes().stream().filter(MachineChange::destructive).map(MachineChange::id))
        .toList();
  }

  /** The changes of this plan, to hold a later one to. */
  public Preview preview() {
    Preview.Builder preview = previewOfSite();
    nodes.forEach(
        node -> previewOf(node).ifPresent(changes -> preview.putNodes(node.name(), changes)));
    return preview.build();
  }

  /** Whether this plan would change nothing but what was {@code shown}. */
  public boolean isWithin(Preview shown) {
    return isWithin(shown, node -> Optional.ofNullable(shown.getNodesMap().get(node)));
  }

  /** The same, with only one node's diffs at hand at a time. */
  public boolean isWithin(Plan shown) {
    return isWithin(
        shown.previewOfSite().build(),
        node -> Optional.ofNullable(shown.byName.get(node)).flatMap(Plan::previewOf));
  }

  private boolean isWithin(Preview site, Function<String, Optional<Preview.Changes>> ofNode) {
    return new HashSet<>(site.getInfrastructureList()).containsAll(result().infrastructure())
        && clusters.stream()
            .allMatch(each -> site.getOperationsList().containsAll(operationsOf(each)))
        && nodes.stream().allMatch(node -> isWithin(node, ofNode.apply(node.name())));
  }

  private static boolean isWithin(NodePlan node, Optional<Preview.Changes> shown) {
    Preview.Changes changes = shown.orElse(Preview.Changes.getDefaultInstance());
    return changes.getBlind()
        || new HashSet<>(changes.getResourcesList()).containsAll(changesOf(node));
  }

  /** The nodes whose machines a plan deletes. */
  static Set<String> doomedBy(MachinePlan machines) {
    return nodesWhoseMachines(MachineChange.Action.DELETE, machines);
  }

  static Set<String> nodesWhoseMachines(MachineChange.Action action, MachinePlan machines) {
    return machines.changes().stream()
        .filter(change -> change.voidsEnrolment() && change.action() == action)
        .flatMap(change -> change.node().stream())
        .collect(Collectors.toSet());
  }

  List<ClusterPlan> clusters() {
    return clusters;
  }

  MachinePlan machines() {
    return machines;
  }

  List<NodePlan> nodes() {
    return nodes;
  }

  NodePlan node(String name) {
    return Objects.requireNonNull(byName.get(name), name);
  }

  /** Empty if no node changes. */
  Optional<Course> course() {
    return course;
  }

  /** The nodes that have no part in the rollout. */
  List<NodePlan> bystanders() {
    Set<String> waiting =
        Set.copyOf(course.map(planned -> planned.at(Stage.STAGE_WAITING)).orElse(List.of()));
    return nodes.stream().filter(node -> !waiting.contains(node.name())).toList();
  }

  boolean changesClusters() {
    return clusters.stream().anyMatch(each -> each.isBlind() || !each.changes().isEmpty());
  }

  /** Those of {@code failures} that no node's result tells of. */
  List<Failure> failuresOfNoNode(List<MachineFailure> failures) {
    Set<String> names = new HashSet<>();
    nodes.forEach(node -> names.add(node.result().node()));
    return failures.stream()
        .filter(failure -> Collections.disjoint(failure.nodes(), names))
        .map(MachineFailure::failure)
        .toList();
  }

  private static List<String> operationsOf(ClusterPlan cluster) {
    return cluster.lines().stream().map(line -> cluster.name() + "/" + line.getId()).toList();
  }

  /** All of the preview but its nodes. */
  private Preview.Builder previewOfSite() {
    Preview.Builder preview = Preview.newBuilder().addAllInfrastructure(result().infrastructure());
    clusters.forEach(cluster -> preview.addAllOperations(operationsOf(cluster)));
    return preview;
  }

  private static Optional<Preview.Changes> previewOf(NodePlan node) {
    return node instanceof NodePlan.Left
        ? Optional.empty()
        : Optional.of(
            Preview.Changes.newBuilder()
                .addAllResources(changesOf(node))
                .setBlind(node instanceof NodePlan.Blind)
                .build());
  }

  private static List<ResourceReport> changesOf(NodePlan node) {
    return node.result().report().getResourcesList().stream()
        .filter(resource -> resource.getResult() == Result.RESULT_PENDING)
        .toList();
  }
}
