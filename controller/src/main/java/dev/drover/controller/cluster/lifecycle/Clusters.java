package dev.drover.controller.cluster.lifecycle;

import dev.drover.common.Failure;
import dev.drover.controller.cluster.Api;
import dev.drover.controller.cluster.Installation;
import dev.drover.controller.cluster.Member;
import dev.drover.controller.cluster.Operation;
import dev.drover.controller.manifest.SiteCluster;
import dev.drover.controller.progress.Monitor;
import dev.drover.proto.ResourceReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Plans and applies a site's clusters. */
public record Clusters(Registry registry, Monitor monitor) {
  /**
   * What would bring the clusters to the manifest. It changes nothing, and throws for an edit that
   * a cluster would not survive.
   *
   * @param doomed nodes whose machines the same run deletes
   */
  public List<ClusterPlan> plan(List<SiteCluster> declared, Scope scope, Set<String> doomed) {
    List<ClusterPlan> plans = new ArrayList<>();
    List<String> names = declared.stream().map(SiteCluster::name).toList();
    for (String name : registry.recordedNames()) {
      if (scope.isWholeSite() && !names.contains(name)) {
        plans.add(removal(name, List.of(removals(registry.open(name), doomed).ofAll())));
      }
    }
    for (SiteCluster cluster : declared) {
      LiveCluster live = registry.open(cluster);
      if (live.wanted().stream().anyMatch(member -> scope.chosen().contains(member.name()))) {
        plans.add(plan(cluster, live, scope, doomed));
      }
    }
    return plans;
  }

  /**
   * What takes these nodes out of their clusters.
   *
   * @param mayEnd whether a cluster that loses all of its servers is ended, rather than refused
   */
  public List<ClusterPlan> planRemoval(Set<String> nodes, Set<String> doomed, boolean mayEnd) {
    List<ClusterPlan> plans = new ArrayList<>();
    for (String name : registry.recordedNames()) {
      LiveCluster cluster = registry.open(name);
      List<Member> leavers =
          cluster.recorded().stream().filter(member -> nodes.contains(member.name())).toList();
      boolean ends =
          leavers.containsAll(cluster.runsElsewhere() ? cluster.recorded() : cluster.servers());
      if (!leavers.isEmpty()) {
        Removals removals = removals(cluster, doomed);
        plans.add(removal(name, mayEnd && ends ? List.of(removals.ofAll()) : removals.of(leavers)));
      }
    }
    return plans;
  }

  /** What wipes a node that is no member, but holds some cluster's data. */
  public List<ClusterPlan> planWipe(List<SiteCluster> declared, String node) {
    List<ClusterPlan> plans = new ArrayList<>();
    for (SiteCluster each : declared) {
      LiveCluster cluster = registry.open(each);
      Stream.concat(cluster.wanted().stream(), registry.stranded(cluster).stream())
          .filter(member -> member.name().equals(node) && registry.holding(node).isEmpty())
          .limit(1)
          .map(member -> new MemberOperations(cluster, member).remove(true, monitor::notice))
          .forEach(wipe -> plans.add(removal(each.name(), List.of(wipe))));
    }
    return plans;
  }

  /** Throws unless the node, if it is to be a member, could join the others as they are now. */
  public void requireReplaceable(SiteCluster declared, String node) {
    LiveCluster cluster = registry.open(declared);
    if (cluster.wanted().stream().noneMatch(member -> member.name().equals(node))) {
      return;
    }
    Set<String> itself = Set.of(node);
    List<Survey> others = Survey.of(cluster, new Scope(itself, itself, itself, Set.of(), false));
    Refusals.check(declared, cluster, others);
    String version = declared.definition().getVersion();
    for (Survey other : others) {
      if (other.member().isServer()
          && other.installation().filter(its -> !its.version().equals(version)).isPresent()) {
        throw new Failure(
            "%s would join at %s, which %s does not run yet"
                .formatted(node, version, other.member().name()),
            "apply the upgrade first, or put `version` back for now");
      }
    }
  }

  /** Carries out a plan's removals. */
  public List<ResourceReport> remove(ClusterPlan plan) {
    if (plan.removals().isEmpty()) {
      return List.of();
    }
    Runner runner = new Runner(registry.logbook(plan.name()), monitor);
    runner.run(new Agenda().oneByOne(plan.removals()));
    return runner.reports();
  }

  /** Carries out a plan's changes, as far as they are still needed, and nothing that it lacked. */
  public List<ResourceReport> apply(ClusterPlan shown, SiteCluster declared, Scope scope) {
    if (!declared.complete()) {
      throw new Failure(
          "a value of the cluster is still not known", "apply the nodes that it names first");
    }
    LiveCluster cluster = registry.open(declared);
    cluster.logbook().update(record -> record.setDefinition(declared.definition()));
    if (shown.changes().isEmpty() && !shown.isBlind()) {
      return List.of();
    }
    List<Survey> surveys = Survey.of(cluster, scope);
    Refusals.check(declared, cluster, surveys);
    Agenda members = new Membership(cluster, surveys, scope, true).agenda();
    requireShown(shown, members.operations());
    Runner runner = new Runner(cluster.logbook(), monitor);
    runner.run(members);
    if (!runner.hasFailed() && !cluster.runsElsewhere()) {
      boolean follows = !members.operations().isEmpty();
      List<Operation> rest = new HandOver(cluster, scope).plan(Optional.of(cluster.api()), follows);
      // What was not shown waits for the next apply.
      runner.run(new Agenda().oneByOne(rest.stream().filter(shown::allows).toList()));
    }
    return runner.reports();
  }

  /**
   * Takes a node down, as for a reboot. If it is a cluster's member, that happens only while the
   * other servers are healthy, after a drain, and is over once the member is well again.
   */
  <T> T disrupt(String node, Supplier<T> downAndUp) {
    return disrupt(node, downAndUp, result -> false);
  }

  /** The same, but a member stays cordoned if its result is {@code unfit}. */
  <T> T disrupt(String node, Supplier<T> downAndUp, Predicate<T> unfit) {
    Optional<LiveCluster> holder =
        registry.holding(node).filter(c -> c.logbook().record().getFounded() || c.runsElsewhere());
    Optional<Member> member = holder.flatMap(cluster -> cluster.recordedMember(node));
    Optional<Installation> before =
        member.flatMap(each -> holder.orElseThrow().distribution().observe(each));
    if (before.isEmpty()) {
      return downAndUp.get();
    }
    Disruption disruption = new Disruption(holder.orElseThrow(), member.orElseThrow());
    disruption.awaitEarlierOnes();
    disruption.grantReboot();
    monitor.step(node, "draining");
    disruption.drain();
    // A drain can take minutes, in which another server may have failed.
    disruption.grantReboot();
    T result = downAndUp.get();
    if (!unfit.test(result)) {
      disruption.awaitWell(before.get().version(), Optional.empty());
      disruption.uncordon();
    }
    return result;
  }

  /** What a plan must say before it takes this node down, or nothing. */
  public String warningBeforeDisrupting(String node) {
    return registry
        .holding(node)
        .flatMap(c -> c.recordedMember(node).map(member -> new Disruption(c, member).warning()))
        .orElse("");
  }

  private ClusterPlan plan(
      SiteCluster declared, LiveCluster cluster, Scope scope, Set<String> doomed) {
    List<Survey> surveys = Survey.of(cluster, scope);
    Refusals.check(declared, cluster, surveys);
    List<Member> leavers =
        cluster.recorded().stream()
            .filter(member -> scope.isWholeSite() || scope.chosen().contains(member.name()))
            .filter(member -> isLeaving(cluster, member))
            .toList();
    List<Operation> removals = removals(cluster, doomed).of(leavers);
    List<Operation> changes =
        new ArrayList<>(
            new Membership(cluster, surveys, scope, declared.complete()).agenda().operations());
    Optional<Api> api =
        surveys.stream().filter(Survey::isHealthy).findFirst().map(s -> cluster.apiOn(s.member()));
    HandOver handOver = new HandOver(cluster, scope);
    boolean blind =
        !declared.complete()
            || (api.isEmpty() && !cluster.runsElsewhere())
            || cluster.wanted().stream().anyMatch(each -> scope.unseen().contains(each.name()));
    try {
      // An add-on whose value is not known yet has not left the manifest.
      handOver.plan(api, !changes.isEmpty()).stream()
          .filter(each -> declared.complete() || each.effect() == Operation.Effect.CHANGES)
          .forEach(changes::add);
    } catch (Failure failure) {
      // The nodes can still be applied, and may be what mends this.
      changes.add(handOver.ready(failure.problem()));
      blind = true;
    }
    return new ClusterPlan(declared.name(), removals, changes, blind);
  }

  /** A node that changes its role leaves, and joins anew. So does one whose removal has begun. */
  private static boolean isLeaving(LiveCluster cluster, Member recorded) {
    return cluster.logbook().isUnfinished(MemberStep.REMOVE.idFor(recorded.name()))
        || cluster.wanted().stream()
            .noneMatch(
                w -> w.name().equals(recorded.name()) && w.isServer() == recorded.isServer());
  }

  private static void requireShown(ClusterPlan shown, List<Operation> operations) {
    for (Operation operation : operations) {
      if (!shown.allows(operation)) {
        throw new Failure(
            "the cluster has changed since the plan, which had no " + operation.id(),
            "apply again");
      }
    }
  }

  private Removals removals(LiveCluster cluster, Set<String> doomed) {
    return new Removals(cluster, doomed, monitor::notice);
  }

  private static ClusterPlan removal(String name, List<Operation> removals) {
    return new ClusterPlan(name, removals, List.of(), false);
  }
}
