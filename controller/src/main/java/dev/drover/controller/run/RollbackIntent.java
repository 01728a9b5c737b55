package dev.drover.controller.run;

import com.google.common.net.HostAndPort;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.SiteCluster;
import dev.drover.controller.rollout.Course;
import dev.drover.controller.rollout.Policy;
import dev.drover.controller.state.NodeRecord;
import dev.drover.controller.state.Revisions;
import dev.drover.controller.state.State;
import dev.drover.proto.Facts;
import dev.drover.proto.Probe;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The nodes should have the targets that they had at an earlier revision. This needs no manifest,
 * and leaves machines and clusters as they are.
 */
public record RollbackIntent(
    State state, long revision, List<String> nodes, Inputs inputs, Clustering clustering)
    implements Intent {
  private static final Duration BOOT_TIMEOUT = Duration.ofMinutes(10);

  /** The enrolled nodes that had a target at the revision. */
  public static List<String> nodesAt(State state, long revision) {
    return state.nodes().all().stream()
        .filter(node -> node.publicKey().isPresent())
        .map(NodeRecord::name)
        .filter(node -> state.revisions().targetAsOf(node, revision).isPresent())
        .toList();
  }

  /** Those of the targets that the nodes leave, and of those that they go back to. */
  public List<String> secrets() {
    Revisions revisions = state.revisions();
    return nodes.stream()
        .flatMap(node -> Stream.of(revisions.target(node), revisions.targetAsOf(node, revision)))
        .flatMap(Optional::stream)
        .map(assignment -> assignment.revision().getNumber())
        .distinct()
        .flatMap(number -> revisions.secrets(number).stream())
        .toList();
  }

  @Override
  public String description() {
    return "rollback " + revision;
  }

  @Override
  public Infrastructure infrastructure() {
    return Infrastructure.UNTOUCHED;
  }

  @Override
  public Optional<List<SiteCluster>> clusters() {
    return Optional.empty();
  }

  /** As the last change spread, since there may be no manifest to say. */
  @Override
  public Policy rollout() {
    return state.rollouts().latest().map(last -> new Course(last).policy()).orElse(Policy.NONE);
  }

  @Override
  public Optional<Duration> confirmWithin() {
    return Optional.empty();
  }

  @Override
  public boolean isWholeSite() {
    return false;
  }

  @Override
  public boolean isMeantToRun(String node) {
    return true;
  }

  @Override
  public boolean hasProvider(String node) {
    return false;
  }

  @Override
  public Optional<HostAndPort> endpoint(String node) {
    return state.nodes().endpoint(node);
  }

  @Override
  public Duration bootTimeout(String node) {
    return BOOT_TIMEOUT;
  }

  @Override
  public Optional<String> diagnose(String node) {
    return Optional.empty();
  }

  @Override
  public Map<String, Probe> probes(String node, Facts facts) {
    return Map.of();
  }

  @Override
  public boolean hasProbes(String node) {
    return false;
  }

  @Override
  public Draft draft(String node, Optional<Facts> facts) {
    return new Draft(state.revisions().targetAsOf(node, revision).orElseThrow().target(), Map::of);
  }
}
