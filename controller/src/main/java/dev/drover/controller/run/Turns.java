package dev.drover.controller.run;

import dev.drover.common.Failure;
import dev.drover.common.file.FileErrors;
import dev.drover.common.report.Tally;
import dev.drover.common.session.Pauses;
import dev.drover.common.session.SessionLost;
import dev.drover.controller.cluster.lifecycle.Drains;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.controller.fleet.SideBySide;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.state.Stamp;
import dev.drover.proto.Mode;
import dev.drover.proto.Report;
import dev.drover.proto.Result;
import dev.drover.proto.RevisionRef;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** What an apply does for one node when its turn comes. A failure is a result like any other. */
final class Turns {
  /** Long enough for an agent that was installed a moment ago. */
  private static final Duration JUST_INSTALLED = Duration.ofSeconds(10);

  private final Controller controller;
  private final Intent intent;
  private final boolean takeOver;
  private final Revising revising;
  private final Arrival arrival;
  private final Drains drains;
  private final Push push;
  private final AgentUpgrades upgrades;

  /** A node whose state names another node's address waits until all have had time to boot. */
  private enum Wave {
    FIRST,
    LAST
  }

  Turns(Controller controller, Intent intent, Revising revising, boolean takeOver) {
    this.controller = controller;
    this.intent = intent;
    this.takeOver = takeOver;
    this.revising = revising;
    arrival = new Arrival(controller, intent);
    drains = new Drains(intent.clustering().clusters());
    push = new Push(controller, intent, revising, new Reboots(controller, intent, drains));
    upgrades = new AgentUpgrades(controller, intent);
  }

  /** Empty, with nothing done, while some of the node's target is not known. */
  Optional<NodeResult> takeIfKnown(NodePlan node) {
    return attempt(node, Wave.FIRST).map(upgrades::toldIn);
  }

  NodeResult take(NodePlan node) {
    return attempt(node, Wave.LAST).map(upgrades::toldIn).orElseThrow();
  }

  /** Gives new machines their time to boot, so that their addresses are known. */
  void awaitBoot(List<NodePlan> nodes) {
    SideBySide.forEach(
        nodes.stream()
            .filter(node -> node instanceof NodePlan.Blind && intent.hasProvider(node.name()))
            .toList(),
        node -> {
          try {
            await(node.name()).close();
          } catch (Failure toldAtItsOwnTurn) {
            // What names its address fails for want of it.
          }
        });
  }

  private Optional<NodeResult> attempt(NodePlan plan, Wave wave) {
    String node = plan.name();
    try {
      if (plan instanceof NodePlan.Left) {
        return Optional.of(plan.result());
      }
      if (plan instanceof NodePlan.Absent absent) {
        return Optional.of(leaveTargetFor(absent));
      }
      if (plan instanceof NodePlan.Observed observed && observed.draft().isComplete()) {
        return Optional.of(applyAsPlanned(observed));
      }
      return applyOnceKnown(node, wave);
    } catch (Failure | IOException | ManifestException e) {
      return Optional.of(NodeResult.failed(node, Setbacks.explain(e)));
    } finally {
      controller.monitor().finished(node);
    }
  }

  private NodeResult leaveTargetFor(NodePlan.Absent plan) throws IOException {
    if (!new Schedule(controller, intent).reachesAbsentNodes()) {
      return plan.result();
    }
    RevisionRef revision =
        revising.advance(plan.name(), plan.draft().open(), RevisionRef.getDefaultInstance());
    Report.Builder report = plan.result().report().toBuilder().setMode(Mode.MODE_APPLY);
    report.getResourcesBuilderList().forEach(line -> line.setResult(Result.RESULT_DEFERRED));
    Failure lost = plan.result().failure().orElseThrow();
    String next = "it gets revision %d when it returns".formatted(revision.getNumber());
    return new NodeResult(
        plan.name(), report.build(), Optional.of(new SessionLost(lost.problem(), next, lost)), "");
  }

  private NodeResult applyAsPlanned(NodePlan.Observed plan) throws IOException {
    String node = plan.name();
    if (plan.upgrade().isPresent()) {
      upgrades.upgrade(arrival.connect(node)).close();
    }
    if (isAlreadyThere(plan)) {
      Report report =
          plan.found().report().toBuilder()
              .setMode(Mode.MODE_APPLY)
              .setRevision(plan.held().getNumber())
              .build();
      controller.state().reports().add(node, report);
      return NodeResult.of(node, report);
    }
    Draft draft = plan.draft().open();
    try (AgentLink link = arrival.connect(node)) {
      return Tally.of(plan.found().outline()).has(Result.RESULT_PENDING)
          ? change(link, draft, plan.held())
          : push.converge(link, draft, plan.held());
    }
  }

  /** The plan has just observed all of the node, so a second run could find nothing new. */
  private boolean isAlreadyThere(NodePlan.Observed plan) {
    NodeResult result = plan.found();
    return result.failure().isEmpty()
        && Tally.of(result.outline()).isAllUnchanged()
        && !plan.hello().getStanding().hasConfirmWithinMillis()
        && plan.draft().current().equals(Optional.of(Stamp.of(plan.hello())));
  }

  private Optional<NodeResult> applyOnceKnown(String node, Wave wave) throws IOException {
    if (controller.state().nodes().find(node).isEmpty()) {
      throw new SessionLost(
          node + " has no agent yet",
          "install one: drover node adopt %s, or drover node join-file %s -o FILE"
              .formatted(node, node),
          null);
    }
    if (wave == Wave.FIRST) {
      controller.monitor().step(node, "waiting for its agent");
    }
    Inquiry asked;
    NodeResult result;
    try (AgentLink first = await(node);
        AgentLink link = upgrades.upgrade(requireOwn(first))) {
      asked = Inquiry.of(link, intent);
      if (wave == Wave.FIRST && !asked.draft().isComplete()) {
        return Optional.empty();
      }
      result = change(link, asked.draft(), link.hello().getRevision());
    }
    return Optional.of(new Rounds(intent, arrival, this::change).finish(asked, result));
  }

  private AgentLink requireOwn(AgentLink link) {
    if (!takeOver && Revising.isForeign(controller.state(), link.hello().getRevision())) {
      throw Revising.foreign(List.of(link.node()));
    }
    return link;
  }

  private NodeResult change(AgentLink link, Draft draft, RevisionRef held) throws IOException {
    String node = link.node();
    if (!intent.rollout().drains()) {
      return push.converge(link, draft, held);
    }
    // Given its target now, it would take that undrained once the pause is over.
    if (link.hello().getStanding().hasPause()) {
      throw Pauses.refusal(link.hello().getStanding().getPause());
    }
    AtomicReference<Report> report = new AtomicReference<>(Report.getDefaultInstance());
    Supplier<NodeResult> change =
        () -> {
          try {
            NodeResult result = push.converge(link, draft, held);
            report.set(result.report());
            return result;
          } catch (IOException e) {
            throw FileErrors.explain(e);
          }
        };
    try {
      return drains.aroundChange(node, change, NodeResult::hasFailed);
    } catch (Failure failure) {
      return new NodeResult(node, Objects.requireNonNull(report.get()), Optional.of(failure), "");
    }
  }

  private AgentLink await(String node) {
    Duration patience = intent.hasProvider(node) ? intent.bootTimeout(node) : JUST_INSTALLED;
    AgentLink link = arrival.await(node, patience, any -> true);
    intent.noteArrival(node);
    return link;
  }
}
