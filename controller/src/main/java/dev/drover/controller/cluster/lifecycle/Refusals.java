package dev.drover.controller.cluster.lifecycle;

import dev.drover.common.Failure;
import dev.drover.controller.cluster.Installation;
import dev.drover.controller.manifest.SiteCluster;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Problem;
import dev.drover.proto.Cluster;
import dev.drover.proto.ClusterRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/**
 * Settings that no cluster can have, and edits that a running one would not survive. They are
 * refused before anything is touched.
 */
final class Refusals {
  private final SiteCluster declared;
  private final LiveCluster cluster;
  private final ClusterRecord record;
  private final List<Problem> problems = new ArrayList<>();

  private Refusals(SiteCluster declared, LiveCluster cluster) {
    this.declared = declared;
    this.cluster = cluster;
    this.record = cluster.logbook().record();
  }

  static void check(SiteCluster declared, LiveCluster cluster, List<Survey> surveys) {
    requireSupported(declared, cluster);
    Refusals refusals = new Refusals(declared, cluster);
    if (refusals.record.getMembersCount() > 0) {
      refusals.checkSettings();
    }
    surveys.forEach(refusals::checkMember);
    if (!refusals.problems.isEmpty()) {
      throw new ManifestException(refusals.problems.stream().distinct().toList());
    }
  }

  private static void requireSupported(SiteCluster declared, LiveCluster cluster) {
    try {
      cluster.setup().endpoint();
      cluster.distribution().requireSupported();
    } catch (Failure failure) {
      throw new ManifestException(
          List.of(new Problem(declared.position(), failure.problem(), failure.nextStep())));
    }
  }

  private void checkSettings() {
    Cluster wanted = declared.definition();
    if (wanted.getDistribution() != record.getDefinition().getDistribution()
        || wanted.hasJoin() != record.getDefinition().hasJoin()) {
      refuse(
          "a cluster cannot change its `distribution`, or where it runs",
          "declare the new one under another name");
      return;
    }
    if (wanted.hasToken() && !wanted.getToken().equals(record.getServerToken())) {
      refuse(
          "the `token` is not the one that the cluster was founded with, which encrypts its data",
          "put the old one back, or leave `token` out");
    }
    if (declared.complete() && record.getFounded()) {
      Map<String, String> fixed = cluster.distribution().fixedSettings();
      TreeSet<String> keys = new TreeSet<>(fixed.keySet());
      keys.addAll(record.getFixedMap().keySet());
      keys.forEach(key -> checkFixed(key, fixed.getOrDefault(key, "")));
    }
  }

  private void checkFixed(String key, String wanted) {
    String founded = record.getFixedOrDefault(key, "");
    if (!wanted.equals(founded)) {
      refuse(
          "`%s` cannot change in a running cluster".formatted(key),
          founded.isEmpty() ? "leave it out" : "put it back to " + founded);
    }
  }

  private void checkMember(Survey survey) {
    Optional<Installation> installation = survey.installation();
    if (installation.isEmpty()) {
      return;
    }
    String node = survey.member().name();
    if (cluster.logbook().member(node).isEmpty()) {
      refuse(
          node + " holds the data of a cluster that it did not join through this state",
          "to wipe that, run drover node remove " + node);
      return;
    }
    String running = installation.get().version();
    Optional<Release> from = Release.parse(running);
    Optional<Release> to = Release.parse(declared.definition().getVersion());
    if (from.isEmpty() || to.isEmpty()) {
      return;
    }
    if (to.get().isBefore(from.get())) {
      refuse(
          "the cluster runs %s, and Kubernetes cannot be downgraded".formatted(running),
          "put `version` back");
    } else if (to.get().skipsAMinorFrom(from.get())) {
      refuse(
          "the cluster runs %s, and an upgrade cannot skip a minor version".formatted(running),
          "go to v%d.%d first".formatted(from.get().major(), from.get().minor() + 1));
    }
  }

  private void refuse(String problem, String remedy) {
    problems.add(new Problem(declared.position(), problem, remedy));
  }
}
