package dev.drover.controller.manifest;

import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.problem.Problem;
import dev.drover.proto.ControllerSettings;
import dev.drover.proto.Facts;
import dev.drover.proto.Manifest;
import dev.drover.proto.Probe;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A manifest whose machines are settled. It is safe to use from many threads. */
public interface Site {
  /**
   * Reads a manifest and all that it includes.
   *
   * @param extraVariables each {@code KEY=VALUE} or {@code @FILE}
   * @throws ManifestException with every problem that can be found without facts
   */
  static Site load(Path manifest, List<String> extraVariables, Inputs inputs) {
    return new SiteLoader(manifest, inputs).load(extraVariables);
  }

  String name();

  /**
   * The secrets, controller, providers, images, networks, clusters and rollout, with defaults
   * filled in. Of a cluster it holds only what variables decide; {@link #clusters} has all.
   */
  Manifest definition();

  /** In the manifest's order. */
  List<SiteNode> nodes();

  /**
   * One node, by its name alone.
   *
   * @throws dev.drover.common.Failure if there is none
   */
  SiteNode node(String name);

  /**
   * The clusters whose {@code when} holds. No facts are read.
   *
   * @throws ManifestException with every problem of their fields
   */
  List<SiteCluster> clusters(Knowledge knowledge);

  /**
   * The controller's settings, with the secrets that its webhooks name.
   *
   * @throws ManifestException if one cannot be read, or is no URL
   */
  ControllerSettings controller();

  /** Where a key, such as {@code "images", "debian"}, is; or else the nearest one above it. */
  Position position(String... keys);

  /**
   * The nodes that an Ansible pattern matches, in the manifest's order.
   *
   * @throws dev.drover.common.Failure if it matches none
   */
  List<SiteNode> select(String pattern);

  List<Problem> warnings();

  /** Every tag that is written, whatever its {@code when}; empty if a template makes any. */
  Optional<Set<String>> tags();

  /**
   * What to ask a node that has these facts. Its settings hold only the probes that read none.
   *
   * @throws ManifestException with every problem of its probes
   */
  Map<String, Probe> probes(String node, Facts facts);

  /**
   * Works out what a node should be.
   *
   * @throws ManifestException with every problem of this node's resources
   */
  CompiledNode compile(String node, Knowledge knowledge);

  /**
   * Checks every node's resources as far as that is possible with no facts and no downloads.
   *
   * @throws ManifestException with each problem once
   */
  void validate();
}
