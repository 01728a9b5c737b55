package dev.drover.controller.terminal;

import com.google.common.collect.Maps;
import com.google.gson.JsonObject;
import dev.drover.common.Failure;
import dev.drover.common.report.Tally;
import dev.drover.controller.rollout.Course;
import dev.drover.controller.run.NodeResult;
import dev.drover.controller.run.RunResult;
import dev.drover.proto.Cause;
import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.RolloutRecord.Stage;
import java.time.Instant;
import java.util.Map;

/** Plans, results and reports as JSON. */
public final class ResultJson {
  private ResultJson() {}

  /** A fleet's diffs may not fit into memory as JSON, so it is made one node at a time. */
  public static void print(Output out, RunResult result) {
    Map<String, NodeResult> nodes = Maps.uniqueIndex(result.nodes(), NodeResult::node);
    Json.print(out, withoutNodes(result), "nodes", Maps.transformValues(nodes, ResultJson::of));
  }

  private static JsonObject withoutNodes(RunResult result) {
    JsonObject summary = new JsonObject();
    Tally tally = result.tally();
    Tally.RESULTS.forEach(each -> summary.addProperty(Tally.label(each), tally.count(each)));
    summary.addProperty("unreachable", result.count(NodeResult.Status.UNREACHABLE));

    JsonObject document = Json.document();
    document.addProperty(
        "revision", result.revision().isPresent() ? result.revision().getAsLong() : null);
    document.add("infrastructure", Json.array(result.infrastructure(), ResultJson::withImpact));
    document.add("nodes", new JsonObject());
    JsonObject clusters = new JsonObject();
    result.clusters().forEach(cluster -> clusters.add(cluster.node(), of(cluster)));
    document.add("clusters", clusters);
    document.add("errors", Json.strings(result.failures().stream().map(ResultJson::of).toList()));
    document.add("rollout", result.rollout().map(ResultJson::of).orElse(null));
    document.add("summary", summary);
    return document;
  }

  public static JsonObject ofStored(NodeResult run) {
    Report report = run.report();
    JsonObject json = of(run);
    json.addProperty("revision", report.getRevision());
    json.addProperty("trigger", Origins.label(report.getTrigger()));
    json.addProperty("started", Instant.ofEpochMilli(report.getStartedEpochMillis()).toString());
    json.addProperty("duration_ms", report.getDurationMillis());
    return json;
  }

  private static JsonObject of(Course rollout) {
    JsonObject json = new JsonObject();
    json.add("batches", Json.array(rollout.batches(), Json::strings));
    json.add("followers", Json.strings(rollout.followers()));
    json.addProperty("max_failures", rollout.toleratedFailures());
    json.addProperty("halted", rollout.hasHalted());
    json.addProperty("message", rollout.record().getHaltReason());
    json.add("waiting", Json.strings(rollout.at(Stage.STAGE_WAITING)));
    return json;
  }

  private static JsonObject of(NodeResult node) {
    JsonObject json = new JsonObject();
    json.addProperty("status", node.status().label());
    json.addProperty("message", node.failure().map(ResultJson::of).orElse(node.note()));
    json.add("reboot_owed", Json.strings(node.outline().getRebootReasonsList()));
    json.add("resources", Json.array(node.report().getResourcesList(), ResultJson::of));
    return json;
  }

  public static JsonObject of(ResourceReport resource) {
    JsonObject json = new JsonObject();
    json.addProperty("id", resource.getId());
    json.addProperty("result", Tally.label(resource.getResult()));
    json.addProperty("cause", resource.getCause() == Cause.CAUSE_DRIFT ? "drift" : "manifest");
    json.add("before", Json.sorted(resource.getBeforeMap()));
    json.add("after", Json.sorted(resource.getAfterMap()));
    json.addProperty("message", resource.getMessage());
    json.addProperty("next_step", resource.getNextStep());
    json.addProperty("source", resource.getSource());
    json.addProperty("leaving", resource.getLeaving());
    json.addProperty("contested", resource.getContested());
    return json;
  }

  private static JsonObject withImpact(ResourceReport change) {
    JsonObject json = of(change);
    json.addProperty(
        "impact",
        switch (change.getImpact()) {
          case IMPACT_LIVE -> "live";
          case IMPACT_RESTART -> "restart";
          case IMPACT_DESTRUCTIVE -> "destructive";
          case IMPACT_UNSPECIFIED, UNRECOGNIZED -> null;
        });
    return json;
  }

  private static String of(Failure failure) {
    return failure.problem() + "; " + failure.nextStep();
  }
}
