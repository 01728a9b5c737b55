package dev.drover.controller.run;

import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import dev.drover.common.content.Sha256;
import dev.drover.common.session.Pauses;
import dev.drover.common.session.States;
import dev.drover.controller.cluster.lifecycle.Drains;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.proto.Cause;
import dev.drover.proto.NodeState;
import dev.drover.proto.RebootPolicy;
import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Grants reboots one node at a time, and no more once one has failed. */
final class Reboots {
  private static final String ID = "reboot";

  private final Controller controller;
  private final Intent intent;
  private final Drains drains;
  private @Nullable String failed;

  Reboots(Controller controller, Intent intent) {
    this(controller, intent, new Drains(intent.clustering().clusters()));
  }

  Reboots(Controller controller, Intent intent, Drains drains) {
    this.drains = drains;
    this.controller = controller;
    this.intent = intent;
  }

  static boolean isDue(Report report, NodeState state) {
    return state.getReboot() == RebootPolicy.REBOOT_POLICY_IF_REQUIRED
        && report.getRebootReasonsCount() > 0;
  }

  /** An agent's report, with the restart that its machine may need besides. */
  Report owing(String node, Report report) {
    return intent.infrastructure().needsRestart(node) ? MachineEdits.owingRestart(report) : report;
  }

  /** A plan, with the reboot that an apply would grant. */
  Report foresee(AgentLink link, Report plan, NodeState state) {
    if (!isDue(plan, state)) {
      return plan;
    }
    if (wouldBeFutile(link, plan, state)) {
      return futile(plan);
    }
    String warning = intent.clustering().clusters().warningBeforeDisrupting(link.node());
    return withReboot(plan, Result.RESULT_PENDING, (reasons(plan) + "\n" + warning).strip());
  }

  /** Whether the node's last boot was a reboot for this very state, and left these very reasons. */
  boolean wouldBeFutile(AgentLink link, Report report, NodeState state) {
    return controller.state().nodes().hadFutileReboot(link.node(), digest(link, report, state));
  }

  /** Both runs as one. If the reboot cured nothing, it has failed, and is not granted again. */
  Report judge(AgentLink back, Report before, Report after, NodeState state) {
    if (!after.getRebootReasonsList().equals(before.getRebootReasonsList())) {
      return joined(before, after);
    }
    controller.state().nodes().noteFutileReboot(back.node(), digest(back, after, state));
    return futile(merged(before, after));
  }

  static Report futile(Report report) {
    Report.Builder failed =
        withReboot(report, Result.RESULT_FAILED, "a reboot did not cure this: " + reasons(report))
            .toBuilder();
    failed
        .getResourcesBuilder(failed.getResourcesCount() - 1)
        .setNextStep("mend the cause; then reboot the node, or change its manifest and apply");
    return failed.build();
  }

  /** The runs before and after a reboot, told as one. */
  static Report joined(Report before, Report after) {
    return withReboot(merged(before, after), Result.RESULT_CHANGED, reasons(before));
  }

  /** The report of a node whose reboot was not granted. */
  synchronized Report heldBack(Report report) {
    return withReboot(
        report, Result.RESULT_DEFERRED, "held back, as that of " + failed + " failed");
  }

  /** Reboots the node, and returns a link to it once it is back; empty if it is held back. */
  synchronized Optional<AgentLink> reboot(AgentLink link) {
    if (failed != null) {
      return Optional.empty();
    }
    try {
      return Optional.of(drains.aroundReboot(link.node(), () -> downAndUp(link)));
    } catch (Failure failure) {
      failed = link.node();
      throw failure;
    }
  }

  private AgentLink downAndUp(AgentLink link) {
    String node = link.node();
    String bootId = link.hello().getBootId();
    controller.monitor().step(node, "rebooting");
    if (!intent.infrastructure().needsRestart(node)) {
      link.grantReboot();
    } else if (link.hello().getStanding().hasPause()) {
      throw Pauses.refusal(link.hello().getStanding().getPause());
    } else {
      intent.infrastructure().powerCycle(node);
    }
    return new Arrival(controller, intent)
        .await(node, intent.bootTimeout(node), again -> !again.hello().getBootId().equals(bootId));
  }

  private static ByteString digest(AgentLink link, Report report, NodeState state) {
    String circumstances = link.hello().getBootId() + "\n" + reasons(report);
    return Sha256.of(States.encode(state).concat(ByteString.copyFromUtf8(circumstances)));
  }

  static Report merged(Report before, Report after) {
    Map<String, ResourceReport> resources = new LinkedHashMap<>();
    before.getResourcesList().forEach(resource -> resources.put(resource.getId(), resource));
    after
        .getResourcesList()
        .forEach(later -> resources.merge(later.getId(), later, Reboots::joined));
    return after.toBuilder().clearResources().addAllResources(resources.values()).build();
  }

  private static ResourceReport joined(ResourceReport before, ResourceReport after) {
    if (after.getResult() != Result.RESULT_UNCHANGED) {
      return after;
    }
    return switch (before.getResult()) {
      case RESULT_CHANGED -> before;
      case RESULT_DEFERRED ->
          before.toBuilder().setResult(Result.RESULT_CHANGED).clearMessage().build();
      default -> after;
    };
  }

  private static String reasons(Report report) {
    return String.join("; ", report.getRebootReasonsList());
  }

  private static Report withReboot(Report report, Result result, String message) {
    return report.toBuilder()
        .addResources(
            ResourceReport.newBuilder()
                .setId(ID)
                .setResult(result)
                .setCause(Cause.CAUSE_MANIFEST)
                .setMessage(message))
        .build();
  }
}
