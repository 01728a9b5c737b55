package dev.drover.controller.run;

import com.google.common.net.HostAndPort;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.SiteCluster;
import dev.drover.controller.rollout.Policy;
import dev.drover.proto.Facts;
import dev.drover.proto.Probe;
import dev.drover.proto.StoredSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What the chosen nodes should become, and how to reach them: a manifest, or a past revision. */
public interface Intent {
  /** The command that this stands for, as the history shows it. */
  String description();

  List<String> nodes();

  /** What the targets were made from. It also holds their content. */
  Inputs inputs();

  /** What a server should go by from now on; empty to leave that as it is. */
  default Optional<StoredSettings> settings() {
    return Optional.empty();
  }

  /** The machines that must exist first. */
  Infrastructure infrastructure();

  Clustering clustering();

  /** The clusters to bring about, as far as they are known now; empty to leave all as they are. */
  Optional<List<SiteCluster>> clusters();

  /** How the change spreads over the nodes. */
  Policy rollout();

  /** If present, a node goes back unless it is reached afresh this soon after its change. */
  Optional<Duration> confirmWithin();

  /** Whether a node whose agent is older than this Drover gets a new one. */
  default boolean upgradesAgents() {
    return false;
  }

  /** Whether the run has no limit, and so may remove what has left the manifest. */
  boolean isWholeSite();

  /** False for a node that is meant to be switched off. */
  boolean isMeantToRun(String node);

  /** The chosen nodes that are meant to be switched on. */
  default Set<String> runningNodes() {
    return nodes().stream().filter(this::isMeantToRun).collect(Collectors.toSet());
  }

  /** Whether Drover makes and starts the node's machine. */
  boolean hasProvider(String node);

  /** Where the node's agent listens; empty while that is not known. */
  Optional<HostAndPort> endpoint(String node);

  /** Hears that a node has answered, and so may have said only now where it is. */
  default void noteArrival(String node) {}

  /** How long the node may take from being switched on until its agent answers. */
  Duration bootTimeout(String node);

  /** What the node's provider can say about its silence; empty if it has no provider. */
  Optional<String> diagnose(String node);

  Map<String, Probe> probes(String node, Facts facts);

  /** Whether the node has probes that it is asked whatever its facts. */
  boolean hasProbes(String node);

  /** The node's target. Without facts, whatever depends on them is known after apply. */
  Draft draft(String node, Optional<Facts> facts);
}
