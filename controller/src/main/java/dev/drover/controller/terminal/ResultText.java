package dev.drover.controller.terminal;

import static dev.drover.controller.terminal.Output.plain;
import static dev.drover.controller.terminal.Output.span;

import dev.drover.common.Failure;
import dev.drover.common.report.Tally;
import dev.drover.controller.rollout.Course;
import dev.drover.controller.run.NodeResult;
import dev.drover.controller.run.NodeResult.Status;
import dev.drover.controller.run.RunResult;
import dev.drover.proto.Mode;
import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import dev.drover.proto.RolloutRecord.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plans, results and reports as text. What is as it should be is only counted. */
public final class ResultText {
  private final Output out;
  private final ResourceText resources;
  private final boolean withCauses;

  public ResultText(Output out) {
    this(out, /* withCauses= */ true);
  }

  /** Without causes, what has failed is only named or counted. */
  public ResultText(Output out, boolean withCauses) {
    this.out = out;
    this.withCauses = withCauses;
    this.resources = new ResourceText(out);
  }

  /** A plan with its diffs; or a result without them, as its plan has just shown them. */
  public void print(RunResult result) {
    out.inBulk(bulk -> new ResultText(bulk, withCauses).tell(result));
  }

  /** A stored report, in full. */
  public void print(NodeResult run) {
    Report report = run.report();
    heading(
        run.node(),
        "revision %d, %s, %s, took %s"
            .formatted(
                report.getRevision(),
                Origins.describe(report),
                Units.time(Instant.ofEpochMilli(report.getStartedEpochMillis())),
                Units.duration(Duration.ofMillis(report.getDurationMillis()))));
    body(report, true);
    run.failure().ifPresent(this::explain);
    out.line("  " + Tally.of(report));
  }

  private void tell(RunResult result) {
    boolean withValues = result.mode() == Mode.MODE_PLAN;
    if (!result.infrastructure().isEmpty()) {
      out.line(span(Style.BOLD, "infrastructure"));
      for (ResourceReport change : result.infrastructure()) {
        resources.headline(change);
        // The cause of a failure is told once, below, for all that it stopped.
        if (withValues) {
          resources.values(change);
        }
        if (withValues || change.getResult() == Result.RESULT_DEFERRED) {
          resources.explanation(change.getMessage(), "");
        }
      }
      out.line("");
    }
    Optional<Course> halted = result.rollout().filter(Course::hasHalted);
    Set<String> heldBack =
        Set.copyOf(halted.map(course -> course.at(Stage.STAGE_WAITING)).orElse(List.of()));
    for (NodeResult node : result.nodes()) {
      if (isWorthTelling(node) && !heldBack.contains(node.node())) {
        heading(node.node(), node.note());
        body(withValues ? node.report() : node.outline(), withValues);
        out.line("");
      }
    }
    for (NodeResult cluster : result.clusters()) {
      if (isWorthTelling(cluster) || cluster.failure().isPresent()) {
        heading("cluster " + cluster.node(), cluster.note());
        body(cluster.report(), withValues);
        cluster.failure().ifPresent(this::explain);
        out.line("");
      }
    }
    if (withCauses) {
      failures(result);
    }
    RolloutText rollout = new RolloutText(out, resources);
    result.rollout().filter(unused -> result.mode() == Mode.MODE_PLAN).ifPresent(rollout::plan);
    halted.ifPresent(rollout::halt);
    out.line(span(Style.BOLD, summary(result)));
  }

  private void heading(String name, String note) {
    out.line(span(Style.BOLD, name), span(Style.FAINT, note.isEmpty() ? "" : "  (" + note + ")"));
  }

  private void body(Report report, boolean withValues) {
    for (ResourceReport resource : report.getResourcesList()) {
      if (isWorthTelling(resource)) {
        resources.headline(resource);
        if (withValues) {
          resources.values(resource);
        }
        if (withCauses || resource.getResult() != Result.RESULT_FAILED) {
          resources.explanation(resource.getMessage(), resource.getNextStep());
        }
      }
    }
    if (report.getRebootReasonsCount() > 0) {
      out.line(
          span(Style.YELLOW, "  a reboot is owed: "),
          plain(String.join("; ", report.getRebootReasonsList())));
    }
  }

  private void failures(RunResult result) {
    Map<String, List<NodeResult>> byMessage = new LinkedHashMap<>();
    for (NodeResult node : result.nodes()) {
      node.failure()
          .ifPresent(
              failure ->
                  byMessage
                      .computeIfAbsent(failure.toString(), key -> new ArrayList<>())
                      .add(node));
    }
    for (List<NodeResult> nodes : byMessage.values()) {
      out.line(
          span(Style.BOLD, String.join(", ", nodes.stream().map(NodeResult::node).toList())),
          span(Style.RED, "  " + nodes.get(0).status().label()));
      nodes.get(0).failure().ifPresent(this::explain);
      out.line("");
    }
    for (Failure failure : result.failures()) {
      out.line(span(Style.BOLD, "infrastructure"), span(Style.RED, "  failed"));
      explain(failure);
      out.line("");
    }
  }

  private void explain(Failure failure) {
    resources.explanation(failure.problem(), failure.nextStep());
  }

  private static boolean isWorthTelling(NodeResult node) {
    return !node.note().isEmpty()
        || node.outline().getRebootReasonsCount() > 0
        || node.outline().getResourcesList().stream().anyMatch(ResultText::isWorthTelling);
  }

  public static boolean isWorthTelling(ResourceReport resource) {
    return resource.getResult() != Result.RESULT_UNCHANGED || !resource.getMessage().isEmpty();
  }

  private static String summary(RunResult result) {
    StringBuilder summary = new StringBuilder();
    if (result.revision().isPresent()) {
      summary.append("Revision ").append(result.revision().getAsLong()).append(": ");
    } else if (result.tally().isAllUnchanged() && !result.hasFailed()) {
      summary.append("Nothing to change: ");
    } else {
      summary.append(result.mode() == Mode.MODE_PLAN ? "Plan: " : "Result: ");
    }
    summary.append(result.tally());
    for (Status status : List.of(Status.FAILED, Status.UNREACHABLE)) {
      long nodes = result.count(status);
      if (nodes > 0) {
        summary.append(
            "; %d of %d nodes %s".formatted(nodes, result.nodes().size(), status.label()));
      }
    }
    result.clusters().stream()
        .filter(NodeResult::hasFailed)
        .forEach(cluster -> summary.append("; cluster ").append(cluster.node()).append(" failed"));
    return summary + (result.hasHalted() ? "; the rollout halted." : ".");
  }
}
