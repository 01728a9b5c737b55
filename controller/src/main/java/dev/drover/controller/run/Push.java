package dev.drover.controller.run;

import dev.drover.common.Failure;
import dev.drover.common.session.SessionLost;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.controller.secret.Scrubber;
import dev.drover.controller.state.Stamp;
import dev.drover.controller.state.State;
import dev.drover.proto.Report;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.Trigger;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** Brings one node to its target, through a reboot if it owes one and the manifest allows it. */
record Push(Controller controller, Intent intent, Revising revising, Reboots reboots) {
  /** An agent makes few reports of its own between a run's end and its confirmation. */
  private static final int REPORTS_SEARCHED = 20;

  NodeResult converge(AgentLink link, Draft draft, RevisionRef held) throws IOException {
    Optional<Duration> window = intent.confirmWithin();
    return window.isPresent()
        ? onTrial(link, draft, held, window.get())
        : rebootIfDue(link, draft, run(link, draft, held));
  }

  /**
   * The draft becomes the node's target only once it is confirmed. If the controller dies before,
   * the node goes back, and nothing sends it again what may have cut it off.
   */
  private NodeResult onTrial(AgentLink link, Draft draft, RevisionRef held, Duration window)
      throws IOException {
    String node = link.node();
    RevisionRef revision = revising.propose(node, draft, held);
    Optional<Report> told;
    try (link) {
      told = Optional.of(send(link, draft, revision, held, window));
    } catch (SessionLost perhapsByTheChange) {
      told = Optional.empty();
    }
    Confirmation confirmation =
        new Confirmation(controller, new Arrival(controller, intent), window);
    try (AgentLink fresh = confirmation.confirm(node, draft.packed().under(revision))) {
      revising.adopt(node, draft, revision);
      return rebootIfDue(fresh, draft, told.orElseGet(() -> collected(node, draft, revision)));
    } catch (Failure failure) {
      return new NodeResult(
          node, told.orElse(Report.getDefaultInstance()), Optional.of(failure), "");
    }
  }

  /** The report of a run that outlived its session, which the next one has collected. */
  private Report collected(String node, Draft draft, RevisionRef revision) {
    return controller.state().reports().last(node, REPORTS_SEARCHED).stream()
        .filter(report -> report.getRevision() == revision.getNumber())
        .filter(report -> report.getTrigger() == Trigger.TRIGGER_UNSPECIFIED)
        .findFirst()
        .map(report -> intent.clustering().scrubber().scrub(draft.located(report)))
        .orElseThrow(() -> new Failure("the report of " + node + " is missing", "apply again"));
  }

  private NodeResult rebootIfDue(AgentLink link, Draft draft, Report told) throws IOException {
    String node = link.node();
    Report first = reboots.owing(node, told);
    if (!Reboots.isDue(first, draft.state())) {
      return NodeResult.of(node, first);
    }
    if (reboots.wouldBeFutile(link, first, draft.state())) {
      return NodeResult.of(node, Reboots.futile(first));
    }
    controller.monitor().busy(node, "waiting for its turn to reboot");
    try {
      Optional<AgentLink> back = reboots.reboot(link);
      if (back.isEmpty()) {
        return NodeResult.of(node, reboots.heldBack(first));
      }
      try (AgentLink again = back.get()) {
        Report after = reboots.owing(node, run(again, draft, again.hello().getRevision()));
        return NodeResult.of(node, reboots.judge(again, first, after, draft.state()));
      }
    } catch (Failure failure) {
      return new NodeResult(node, first, Optional.of(failure), "");
    }
  }

  private Report run(AgentLink link, Draft draft, RevisionRef held) throws IOException {
    RevisionRef revision = revising.advance(link.node(), draft, held);
    return send(link, draft, revision, held, Duration.ZERO);
  }

  private Report send(
      AgentLink link, Draft draft, RevisionRef revision, RevisionRef held, Duration confirmWithin)
      throws IOException {
    String node = link.node();
    controller.monitor().busy(node, "applying");
    Scrubber scrubber = intent.clustering().scrubber();
    Report told =
        link.apply(
            draft.state(),
            revision,
            held,
            confirmWithin,
            controller.state().chunks(),
            new Relay(node, controller.monitor(), scrubber));
    Report report = scrubber.scrub(draft.located(told));
    State state = controller.state();
    Stamp sent = draft.packed().under(revision);
    state.atomically(
        () -> {
          state.reports().add(node, report);
          state.vitals().holds(node, sent);
        });
    link.acknowledge(report.getRunId());
    return report;
  }
}
