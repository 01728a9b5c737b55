package dev.drover.controller.run;

import com.google.common.net.HostAndPort;
import dev.drover.common.Failure;
import dev.drover.common.session.SessionLost;
import dev.drover.controller.cluster.lifecycle.ClusterPlan;
import dev.drover.controller.cluster.lifecycle.Scope;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.controller.fleet.SideBySide;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Problem;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineFailure;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.provider.Step;
import dev.drover.controller.state.Install;
import dev.drover.controller.state.NodeRecord;
import dev.drover.controller.state.Revisions.Assignment;
import dev.drover.proto.Facts;
import dev.drover.proto.NodeState;
import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import dev.drover.proto.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Asks the providers and the agents what differs from an intent. */
public final class Planner {
  private final Controller controller;
  private final Intent intent;
  private final Purpose purpose;
  private final boolean takeOver;
  private final AgentOffers offers;

  /** Why a plan is made. */
  public enum Purpose {
    /** Nothing at all is written on any node. */
    LOOK,
    /** A waiting node is enrolled first, so that the user is asked about its real changes. */
    APPLY
  }

  /** A node's plan, or what is wrong with its part of the manifest. */
  private record Attempt(Optional<NodePlan> plan, List<Problem> problems) {}

  public Planner(Controller controller, Intent intent, Purpose purpose, boolean takeOver) {
    this.controller = controller;
    this.intent = intent;
    this.purpose = purpose;
    this.takeOver = takeOver;
    offers = new AgentOffers(intent);
  }

  /**
   * Makes the plan.
   *
   * @throws ManifestException with the problems that only the nodes' facts could show
   */
  public Plan plan() {
    MachinePlan machines = intent.infrastructure().plan();
    machines.notices().forEach(controller.monitor()::notice);
    // Every address is looked up before any template reads one.
    List<Supplier<NodePlan>> ways = waysToPlan(machines);
    List<Attempt> attempts = SideBySide.map(ways, Planner::attempt);
    List<Problem> problems =
        attempts.stream().flatMap(attempt -> attempt.problems().stream()).distinct().toList();
    if (!problems.isEmpty()) {
      throw new ManifestException(problems);
    }
    List<NodePlan> nodes = attempts.stream().flatMap(attempt -> attempt.plan().stream()).toList();
    offers.notices().forEach(controller.monitor()::notice);
    if (!takeOver) {
      requireOwnRevisions(nodes);
    }
    return new Plan(
        machines, nodes, planClusters(machines, nodes), new Schedule(controller, intent).of(nodes));
  }

  private List<ClusterPlan> planClusters(MachinePlan machines, List<NodePlan> nodes) {
    Set<String> unseen = new HashSet<>();
    Set<String> unfit = new HashSet<>();
    for (NodePlan node : nodes) {
      if (!(node instanceof NodePlan.Observed)) {
        unseen.add(node.result().node());
      }
      if (node.result().failure().isPresent() || node.isPaused()) {
        unfit.add(node.result().node());
      }
    }
    Set<String> blank = Plan.nodesWhoseMachines(MachineChange.Action.CREATE, machines);
    Scope scope = new Scope(intent.runningNodes(), blank, unseen, unfit, intent.isWholeSite());
    return intent
        .clusters()
        .map(
            declared ->
                intent.clustering().clusters().plan(declared, scope, Plan.doomedBy(machines)))
        .orElse(List.of());
  }

  private List<Supplier<NodePlan>> waysToPlan(MachinePlan machines) {
    Map<String, Supplier<NodePlan>> decided = new HashMap<>();
    for (MachineChange change : machines.changes()) {
      if (change.voidsEnrolment() || change.action() == MachineChange.Action.START) {
        change.node().ifPresent(node -> decided.put(node, () -> beforeBoot(node, change)));
      }
    }
    for (String node : intent.nodes()) {
      if (!intent.isMeantToRun(node)) {
        NodeResult stopped = NodeResult.of(node, Report.getDefaultInstance()).noting("stopped");
        decided.put(node, () -> new NodePlan.Left(stopped));
      }
    }
    for (MachineFailure failure : machines.failures()) {
      failure.nodes().forEach(node -> decided.put(node, () -> left(node, failure.failure())));
    }
    return intent.nodes().stream()
        .map(node -> decided.computeIfAbsent(node, name -> wayToReach(name, machines)))
        .toList();
  }

  private Supplier<NodePlan> wayToReach(String node, MachinePlan machines) {
    Optional<NodeRecord> record = controller.state().nodes().find(node);
    if (record.isEmpty()) {
      boolean getsOne =
          machines.steps().stream()
              .anyMatch(step -> step.stage() == Step.Stage.AGENTS && step.nodes().contains(node));
      String note =
          getsOne ? "its agent is to be installed" : "no agent yet: see drover node adopt --help";
      return () -> blind(node, Optional.empty(), note);
    }
    try {
      Optional<HostAndPort> endpoint = intent.endpoint(node);
      return () -> reach(record.get(), endpoint, machines);
    } catch (Failure failure) {
      return () -> left(node, failure);
    }
  }

  private NodePlan reach(NodeRecord record, Optional<HostAndPort> endpoint, MachinePlan machines) {
    String node = record.name();
    if (record.isAwaited()
        && controller.state().installs().ofNode(node).filter(Install::awaitsApproval).isPresent()) {
      return blind(node, Optional.empty(), "it waits for drover node approve");
    }
    controller.monitor().busy(node, "planning");
    try (AgentLink link = open(node, endpoint)) {
      return link.isEnrolled()
          ? observe(link, machines)
          : blind(node, Optional.of(link.hello().getFacts()), "to be enrolled");
    } catch (SessionLost lost) {
      return record.isAwaited()
          ? blind(node, Optional.empty(), "its agent has not answered yet")
          : absent(node, lost);
    } catch (Failure failure) {
      return left(node, failure);
    } finally {
      controller.monitor().finished(node);
    }
  }

  private AgentLink open(String node, Optional<HostAndPort> endpoint) {
    return switch (purpose) {
      case LOOK -> controller.fleet().visit(node, endpoint);
      case APPLY -> controller.fleet().connect(node, endpoint);
    };
  }

  /** An agent that cannot make the plan may need the very upgrade that is on offer. */
  private NodePlan observe(AgentLink link, MachinePlan machines) {
    String node = link.node();
    Optional<ResourceReport> upgrade =
        offers.to(node, link.hello()).map(offer -> offer.line(Result.RESULT_PENDING).build());
    if (upgrade.isPresent() && link.isObsolete()) {
      return beforeUpgrade(link, upgrade.get());
    }
    try {
      return observe(link, machines, upgrade);
    } catch (Failure failure) {
      boolean refused = !(failure instanceof SessionLost) && !link.isOpen();
      if (upgrade.isEmpty() || !refused) {
        throw failure;
      }
      return beforeUpgrade(link, upgrade.get());
    }
  }

  private NodePlan beforeUpgrade(AgentLink link, ResourceReport upgrade) {
    Optional<Facts> facts = Optional.of(link.hello().getFacts());
    NodePlan plan = blind(link.node(), facts, "only its new agent can make this plan");
    return new NodePlan.Blind(plan.result().startingWith(upgrade));
  }

  private NodePlan observe(AgentLink link, MachinePlan machines, Optional<ResourceReport> upgrade) {
    String node = link.node();
    Draft draft = Inquiry.of(link, intent).draft();
    Report told = intent.clustering().scrubber().scrub(draft.located(link.plan(draft.state())));
    Report whole = draft.withHeldLeavers(told, () -> lastTarget(node));
    Report report = MachineEdits.foresee(machines, node, draft.state(), whole);
    NodeResult result =
        NodeResult.of(node, new Reboots(controller, intent).foresee(link, report, draft.state()));
    if (intent.rollout().drains() && result.status() == NodeResult.Status.PENDING) {
      result = result.noting(intent.clustering().clusters().warningBeforeDisrupting(node));
    }
    return new NodePlan.Observed(result, upgrade, keep(node, draft), link.hello());
  }

  /** A node that is off never stops the plan, even if its last facts no longer fit the manifest. */
  private NodePlan absent(String node, SessionLost lost) {
    Draft draft;
    try {
      Optional<Facts> facts = controller.state().nodes().facts(node);
      draft = intent.draft(node, facts.filter(unused -> !intent.hasProbes(node)));
    } catch (ManifestException | Failure toldWhenItIsBack) {
      return left(node, lost);
    }
    if (!draft.isComplete()) {
      return left(node, lost);
    }
    Report changes = Report.getDefaultInstance();
    if (new Schedule(controller, intent).reachesAbsentNodes()) {
      changes = draft.changesSince(lastTarget(node));
    }
    return new NodePlan.Absent(
        new NodeResult(node, changes, Optional.of(lost), ""), keep(node, draft));
  }

  private KeptDraft keep(String node, Draft draft) {
    return KeptDraft.of(controller.state(), node, draft);
  }

  private NodePlan beforeBoot(String node, MachineChange change) {
    return change.voidsEnrolment()
        ? blind(node, Optional.empty(), NodeState.getDefaultInstance(), "a new machine")
        : blind(node, Optional.empty(), "not running yet");
  }

  private NodePlan blind(String node, Optional<Facts> facts, String note) {
    return blind(node, facts, lastTarget(node), note);
  }

  private NodeState lastTarget(String node) {
    Optional<Target> last = controller.state().revisions().target(node).map(Assignment::target);
    return last.orElse(Target.getDefaultInstance()).getState();
  }

  private NodePlan blind(String node, Optional<Facts> facts, NodeState last, String note) {
    // Probes are answered only once the node is enrolled, and half of the facts would mislead.
    Optional<Facts> whole = facts.filter(unused -> !intent.hasProbes(node));
    return new NodePlan.Blind(
        NodeResult.of(node, intent.draft(node, whole).blindPlan(last)).noting(note));
  }

  private void requireOwnRevisions(List<NodePlan> nodes) {
    List<String> foreign = new ArrayList<>();
    for (NodePlan node : nodes) {
      if (node instanceof NodePlan.Observed observed
          && Revising.isForeign(controller.state(), observed.held())) {
        foreign.add(node.result().node());
      }
    }
    if (!foreign.isEmpty()) {
      throw Revising.foreign(foreign);
    }
  }

  private static NodePlan left(String node, Failure failure) {
    return new NodePlan.Left(NodeResult.failed(node, failure));
  }

  private static Attempt attempt(Supplier<NodePlan> way) {
    try {
      return new Attempt(Optional.of(way.get()), List.of());
    } catch (ManifestException e) {
      return new Attempt(Optional.empty(), e.problems());
    }
  }
}
