package dev.drover.controller.run;

import com.google.common.collect.Iterables;
import dev.drover.common.Failure;
import dev.drover.common.report.Tally;
import dev.drover.common.session.Pauses;
import dev.drover.controller.rollout.Course;
import dev.drover.controller.run.NodeResult.Status;
import dev.drover.proto.Mode;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * What a plan or an apply found on the whole site.
 *
 * @param clusters each told like a node, with operations in place of resources
 * @param failures those that belong to no chosen node
 * @param revision the one that this run made, if it changed any node's target
 * @param rollout its batches and how far they got, if it changes any node
 */
public record RunResult(
    Mode mode,
    List<ResourceReport> infrastructure,
    List<NodeResult> nodes,
    List<NodeResult> clusters,
    List<Failure> failures,
    OptionalLong revision,
    Optional<Course> rollout) {

  /** The result of a run that has no rollout. */
  RunResult(
      Mode mode,
      List<ResourceReport> infrastructure,
      List<NodeResult> nodes,
      List<NodeResult> clusters,
      List<Failure> failures,
      OptionalLong revision) {
    this(mode, infrastructure, nodes, clusters, failures, revision, Optional.empty());
  }

  /** The result of a run that went no further than failing to take members out of clusters. */
  static RunResult stoppedBy(List<NodeResult> clusters) {
    return new RunResult(
        Mode.MODE_APPLY, List.of(), List.of(), clusters, List.of(), OptionalLong.empty());
  }

  /** This result and a later one of the same command, told as one. */
  public RunResult followedBy(RunResult later) {
    Map<String, NodeResult> merged = new LinkedHashMap<>();
    Stream.concat(clusters.stream(), later.clusters.stream())
        .forEach(cluster -> merged.merge(cluster.node(), cluster, NodeResult::followedBy));
    return new RunResult(
        mode,
        Stream.concat(infrastructure.stream(), later.infrastructure.stream()).toList(),
        later.nodes,
        List.copyOf(merged.values()),
        later.failures,
        later.revision,
        later.rollout);
  }

  public Tally tally() {
    return Tally.of(
        Stream.concat(
                infrastructure.stream(),
                Stream.concat(nodes.stream(), clusters.stream())
                    .flatMap(node -> node.outline().getResourcesList().stream()))
            .toList());
  }

  public long count(Status status) {
    return nodes.stream().filter(node -> node.status() == status).count();
  }

  public boolean hasFailed() {
    return !failures.isEmpty()
        || hasHalted()
        || Stream.concat(nodes.stream(), clusters.stream()).anyMatch(NodeResult::hasFailed);
  }

  /** The failures that no stored report tells of. A node that is off or paused is none. */
  public List<String> unreportedFailures() {
    List<String> told = new ArrayList<>();
    failures.forEach(failure -> told.add(String.valueOf(failure.getMessage())));
    for (NodeResult each : Iterables.concat(nodes, clusters)) {
      String message = each.failure().map(Failure::getMessage).orElse(each.note());
      if (each.status() == Status.FAILED
          && !message.isEmpty()
          && !message.contains(Pauses.REFUSAL)) {
        told.add(each.node() + ": " + message);
      }
    }
    Stream.concat(
            infrastructure.stream(),
            clusters.stream().flatMap(cluster -> cluster.outline().getResourcesList().stream()))
        .filter(line -> line.getResult() == Result.RESULT_FAILED)
        .forEach(line -> told.add(line.getId() + ": " + line.getMessage()));
    return told;
  }

  public boolean hasHalted() {
    return rollout.filter(Course::hasHalted).isPresent();
  }

  public boolean hasPendingChanges() {
    return tally().has(Result.RESULT_PENDING);
  }
}
