package dev.drover.controller.run;

import com.google.common.base.Suppliers;
import dev.drover.common.resource.ResourceId;
import dev.drover.common.resource.Undecided;
import dev.drover.controller.state.PackedTarget;
import dev.drover.proto.Cause;
import dev.drover.proto.Mode;
import dev.drover.proto.NodeState;
import dev.drover.proto.Report;
import dev.drover.proto.Resource;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import dev.drover.proto.Target;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** A target that a node may be given. */
public final class Draft {
  private final Target target;
  private final Supplier<PackedTarget> packed;
  private final Supplier<Map<String, Map<String, String>>> fields;

  /**
   * Makes a draft that a plan may show.
   *
   * @param fields by resource id, the declared values that are fit to be shown. Only a plan that no
   *     agent makes needs them.
   */
  Draft(Target target, Supplier<Map<String, Map<String, String>>> fields) {
    this.target = target;
    this.packed = Suppliers.memoize(() -> PackedTarget.of(target));
    this.fields = fields;
  }

  Draft(PackedTarget packed) {
    this.target = packed.open();
    this.packed = () -> packed;
    this.fields = Map::of;
  }

  PackedTarget packed() {
    return packed.get();
  }

  NodeState state() {
    return target.getState();
  }

  /** Whether nothing in it is still "known after apply". */
  boolean isComplete() {
    return state().getUndecidedCount() == 0
        && state().getResourcesList().stream().noneMatch(Resource::getUnknown);
  }

  /**
   * The plan for a machine that cannot be looked at: all is pending, and so is what {@code last}
   * had.
   */
  Report blindPlan(NodeState last) {
    return planAfter(last, /* listsUnchanged= */ true);
  }

  /** The plan for a machine that is away, and is taken to match {@code last}. */
  Report changesSince(NodeState last) {
    return planAfter(last, /* listsUnchanged= */ false);
  }

  /**
   * An agent plans to undo nothing while identities are undecided, but the same apply may decide
   * them. So its plan also gets what {@code last} had and this lacks.
   */
  Report withHeldLeavers(Report plan, Supplier<NodeState> last) {
    if (state().getUndecidedCount() == 0) {
      return plan;
    }
    Report.Builder whole = plan.toBuilder();
    changesSince(last.get()).getResourcesList().stream()
        .filter(ResourceReport::getLeaving)
        .map(line -> line.toBuilder().setMessage("unless it is among what is known after apply"))
        .forEach(whole::addResources);
    return whole.build();
  }

  private Report planAfter(NodeState last, boolean listsUnchanged) {
    Map<ResourceId, Resource> before = new LinkedHashMap<>();
    last.getResourcesList().forEach(resource -> before.put(ResourceId.of(resource), resource));
    Map<String, Map<String, String>> values = fields.get();
    Report.Builder report = Report.newBuilder().setMode(Mode.MODE_PLAN);
    for (Resource resource : state().getResourcesList()) {
      ResourceId id = ResourceId.of(resource);
      if (!resource.equals(before.remove(id)) || listsUnchanged) {
        report.addResources(pending(id).putAllAfter(values.getOrDefault(id.toString(), Map.of())));
      }
    }
    before.keySet().forEach(id -> report.addResources(pending(id).setLeaving(true)));
    return located(report.addAllResources(Undecided.linesOf(state())).build());
  }

  /** The report, with the manifest's line on each resource. */
  Report located(Report report) {
    Report.Builder located = report.toBuilder();
    for (ResourceReport.Builder resource : located.getResourcesBuilderList()) {
      resource.setSource(target.getSourcesOrDefault(resource.getId(), ""));
    }
    return located.build();
  }

  private static ResourceReport.Builder pending(ResourceId id) {
    return ResourceReport.newBuilder()
        .setId(id.toString())
        .setResult(Result.RESULT_PENDING)
        .setCause(Cause.CAUSE_MANIFEST);
  }
}
