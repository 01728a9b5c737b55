package dev.drover.controller.run;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import dev.drover.common.Failure;
import dev.drover.controller.cluster.Waiting;
import dev.drover.controller.cluster.lifecycle.Care;
import dev.drover.controller.cluster.lifecycle.ClusterPlan;
import dev.drover.controller.cluster.lifecycle.Clusters;
import dev.drover.controller.cluster.lifecycle.Registry;
import dev.drover.controller.cluster.lifecycle.Scope;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.SiteCluster;
import dev.drover.controller.secret.Scrubber;
import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** A run's way to the site's clusters. What comes back through it holds no token or secret. */
public final class Clustering implements AutoCloseable {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

  private static final String WAITING = "cluster";

  private final Controller controller;
  private final Inputs inputs;
  private final Shells shells;
  private final Registry registry;
  private final Clusters clusters;

  /** Reaches nodes at {@code endpoints}, and waits {@code timeout} for any one thing. */
  public Clustering(
      Controller controller,
      Inputs inputs,
      Function<String, Optional<HostAndPort>> endpoints,
      Duration timeout) {
    this.controller = controller;
    this.inputs = inputs;
    shells = new Shells(controller, endpoints, inputs, this::scrubber);
    Waiting waiting =
        new Waiting(
            controller.clock(),
            timeout,
            status -> {
              controller.fleet().requireOpen();
              controller.monitor().busy(WAITING, scrubber().scrub(status));
            });
    registry =
        new Registry(controller.state().clusters(), shells, inputs, waiting, new Distributions());
    clusters = new Clusters(registry, controller.monitor());
  }

  /** For a run with no manifest: nodes are where they last answered. */
  public static Clustering ofRecords(Controller controller, Inputs inputs) {
    return new Clustering(
        controller, inputs, controller.state().nodes()::endpoint, DEFAULT_TIMEOUT);
  }

  public Clusters clusters() {
    return clusters;
  }

  public Care care() {
    return new Care(registry, controller.monitor()::notice);
  }

  @Override
  public void close() {
    shells.close();
    controller.monitor().finished(WAITING);
  }

  static NodeResult show(ClusterPlan plan) {
    return NodeResult.of(plan.name(), Report.newBuilder().addAllResources(plan.lines()).build());
  }

  /** Carries out the plans' removals, and gives each cluster's result so far. */
  List<NodeResult> remove(List<ClusterPlan> plans) {
    return plans.stream()
        .map(
            plan ->
                extend(
                    NodeResult.of(plan.name(), Report.getDefaultInstance()),
                    () -> clusters.remove(plan)))
        .toList();
  }

  /** Carries out the rest of the plans, and adds that to the results of their removals. */
  List<NodeResult> apply(
      List<ClusterPlan> plans, List<NodeResult> removed, List<SiteCluster> declared, Scope scope) {
    List<NodeResult> results = new ArrayList<>();
    for (int i = 0; i < plans.size(); i++) {
      ClusterPlan plan = plans.get(i);
      Optional<SiteCluster> cluster =
          declared.stream().filter(each -> each.name().equals(plan.name())).findFirst();
      results.add(
          extend(
              removed.get(i),
              () -> cluster.map(each -> clusters.apply(plan, each, scope)).orElse(List.of())));
    }
    return results;
  }

  Scrubber scrubber() {
    return new Scrubber(
        Lists.newArrayList(Iterables.concat(inputs.secretValues(), registry.tokens())));
  }

  private NodeResult extend(NodeResult soFar, Supplier<List<ResourceReport>> work) {
    try {
      Report report = soFar.report().toBuilder().addAllResources(work.get()).build();
      return NodeResult.of(soFar.node(), scrubber().scrub(report));
    } catch (Failure failure) {
      Failure scrubbed = new Failure(scrubber().scrub(failure.problem()), failure.nextStep());
      return soFar.stoppedBy(scrubbed);
    } finally {
      controller.monitor().finished(WAITING);
    }
  }
}
