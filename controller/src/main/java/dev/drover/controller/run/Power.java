package dev.drover.controller.run;

import dev.drover.common.Failure;
import dev.drover.common.session.SessionLost;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.controller.fleet.SideBySide;
import dev.drover.controller.machine.Machines;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.provider.Controls;
import dev.drover.proto.Cause;
import dev.drover.proto.Mode;
import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Starts, stops and reboots the chosen nodes, on an operator's word. */
public final class Power {
  private final Controller controller;
  private final Intent intent;
  private final Switches switches;
  private final Arrival arrival;

  public Power(Controller controller, Intent intent, Site site, Machines machines) {
    this.controller = controller;
    this.intent = intent;
    switches = new Switches(controller, intent, site, machines);
    arrival = new Arrival(controller, intent);
  }

  /** Side by side, and until each agent answers. */
  public RunResult start() {
    return resultOf(
        SideBySide.map(
            intent.nodes(),
            node -> attempt("start", node, () -> start(node, switches.controls(node)))));
  }

  /** Side by side. With {@code force}, the power is cut, whatever a cluster makes of that. */
  public RunResult stop(boolean force) {
    return resultOf(
        SideBySide.map(intent.nodes(), node -> attempt("stop", node, () -> stop(node, force))));
  }

  /** One at a time, and no more once one has failed. {@code force} is as for {@link #stop}. */
  public RunResult reboot(boolean force) {
    List<NodeResult> results = new ArrayList<>();
    for (String node : intent.nodes()) {
      results.add(
          results.stream().anyMatch(NodeResult::hasFailed)
              ? told("reboot", node, Result.RESULT_SKIPPED).noting("an earlier node failed")
              : attempt("reboot", node, () -> reboot(node, force)));
    }
    return resultOf(results);
  }

  private Result start(String node, Controls controls) {
    if (controls.isOn()) {
      return Result.RESULT_UNCHANGED;
    }
    controller.monitor().step(node, "starting");
    controls.switchOn();
    arrival.await(node, intent.bootTimeout(node), any -> true).close();
    return Result.RESULT_CHANGED;
  }

  private Result stop(String node, boolean force) {
    Controls controls = switches.controls(node);
    if (!controls.isOn()) {
      return Result.RESULT_UNCHANGED;
    }
    controller.monitor().step(node, "stopping");
    if (force) {
      controls.cutPower();
    } else {
      switches.shutDown(node, intent.nodes()::contains);
    }
    return Result.RESULT_CHANGED;
  }

  private Result reboot(String node, boolean force) {
    Optional<Controls> controls =
        force ? Optional.of(switches.controls(node)) : switches.find(node);
    if (controls.isPresent() && !controls.get().isOn()) {
      throw new Failure(node + " is off", "start it with drover node start");
    }
    if (force) {
      controls.orElseThrow().cutPower();
      return start(node, controls.orElseThrow());
    }
    String warning = intent.clustering().clusters().warningBeforeDisrupting(node);
    if (!warning.isEmpty()) {
      controller.monitor().notice(node + ": " + warning);
    }
    try (AgentLink link = connect(node, controls.isPresent())) {
      new Reboots(controller, intent).reboot(link).ifPresent(AgentLink::close);
    }
    return Result.RESULT_CHANGED;
  }

  private AgentLink connect(String node, boolean hasSwitch) {
    try {
      return arrival.connect(node);
    } catch (SessionLost lost) {
      throw hasSwitch
          ? new SessionLost(lost.problem(), "if it hangs, add --force to cut its power", lost)
          : lost;
    }
  }

  private NodeResult attempt(String id, String node, Supplier<Result> work) {
    try {
      return told(id, node, work.get());
    } catch (Failure failure) {
      return NodeResult.failed(node, failure);
    } finally {
      controller.monitor().finished(node);
    }
  }

  private static NodeResult told(String id, String node, Result result) {
    ResourceReport.Builder line =
        ResourceReport.newBuilder().setId(id).setResult(result).setCause(Cause.CAUSE_MANIFEST);
    return NodeResult.of(node, Report.newBuilder().addResources(line).build());
  }

  private static RunResult resultOf(List<NodeResult> nodes) {
    return new RunResult(
        Mode.MODE_APPLY, List.of(), nodes, List.of(), List.of(), OptionalLong.empty());
  }
}
