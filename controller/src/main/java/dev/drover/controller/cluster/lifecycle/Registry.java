package dev.drover.controller.cluster.lifecycle;

import dev.drover.common.Failure;
import dev.drover.controller.cluster.Artifacts;
import dev.drover.controller.cluster.Distribution;
import dev.drover.controller.cluster.Member;
import dev.drover.controller.cluster.Setup;
import dev.drover.controller.cluster.Waiting;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.SiteCluster;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.state.ClusterRecords;
import dev.drover.proto.Cluster;
import dev.drover.proto.ClusterRecord;
import dev.drover.proto.KubernetesNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Opens a site's clusters, from its manifest or from their records alone. */
public final class Registry {
  private final ClusterRecords records;
  private final Reach reach;
  private final Inputs inputs;
  private final Waiting waiting;
  private final Parts parts;
  private final Map<String, Logbook> logbooks = new ConcurrentHashMap<>();

  public Registry(
      ClusterRecords records, Reach reach, Inputs inputs, Waiting waiting, Parts parts) {
    this.records = records;
    this.reach = reach;
    this.inputs = inputs;
    this.waiting = waiting;
    this.parts = parts;
  }

  List<String> recordedNames() {
    return records.names();
  }

  /** The tokens of the clusters that have been opened, which must be shown nowhere. */
  public List<String> tokens() {
    return logbooks.values().stream()
        .map(Logbook::record)
        .flatMap(record -> Stream.of(record.getServerToken(), record.getWorkerToken()))
        .toList();
  }

  /** The logbook of a cluster that has been opened. */
  Logbook logbook(String name) {
    return Objects.requireNonNull(logbooks.get(name), name);
  }

  LiveCluster open(SiteCluster declared) {
    return open(
        declared.name(),
        declared.definition(),
        declared.servers().stream().map(node -> member(node, true)).toList(),
        declared.workers().stream().map(node -> member(node, false)).toList());
  }

  /** A cluster that is about to be given other tokens. */
  LiveCluster open(SiteCluster declared, Care.Tokens tokens) {
    LiveCluster cluster = open(declared);
    Setup setup = cluster.setup();
    return assemble(
        new Setup(
            setup.name(),
            setup.definition(),
            setup.servers(),
            setup.workers(),
            tokens.server(),
            tokens.worker(),
            setup.artifacts(),
            waiting),
        cluster.logbook());
  }

  /** A cluster as it was last applied. */
  LiveCluster open(String name) {
    ClusterRecord record =
        records
            .find(name)
            .orElseThrow(
                () ->
                    new Failure("no cluster named " + name + " has been made", "run drover apply"));
    List<Member> members = recordedMembers(record);
    return open(
        name,
        record.getDefinition(),
        members.stream().filter(Member::isServer).toList(),
        members.stream().filter(member -> !member.isServer()).toList());
  }

  /** The nodes that left a cluster while they were away. */
  List<Member> stranded(LiveCluster cluster) {
    return cluster.logbook().record().getStrandedMap().entrySet().stream()
        .map(each -> member(each.getKey(), each.getValue(), KubernetesNode.getDefaultInstance()))
        .toList();
  }

  /** The cluster that has this node on record. */
  Optional<LiveCluster> holding(String node) {
    return records.names().stream()
        .filter(name -> records.find(name).filter(each -> each.containsMembers(node)).isPresent())
        .findFirst()
        .map(this::open);
  }

  private LiveCluster open(
      String name, Cluster definition, List<Member> servers, List<Member> workers) {
    Logbook logbook = logbooks.computeIfAbsent(name, key -> new Logbook(records, name, definition));
    ClusterRecord record = logbook.record();
    Setup setup =
        new Setup(
            name,
            definition,
            servers,
            workers,
            record.getServerToken(),
            definition.hasJoin() ? definition.getJoin().getToken() : record.getWorkerToken(),
            new Artifacts(inputs, definition.getArtifacts()),
            waiting);
    return assemble(setup, logbook);
  }

  private LiveCluster assemble(Setup setup, Logbook logbook) {
    Distribution distribution = parts.distribution(setup);
    return new LiveCluster(
        setup,
        logbook,
        distribution,
        parts.addons(setup, distribution, logbook),
        recordedMembers(logbook.record()),
        inputs.operator());
  }

  private List<Member> recordedMembers(ClusterRecord record) {
    return new TreeMap<>(record.getMembersMap())
        .entrySet().stream()
            .map(
                each ->
                    member(
                        each.getKey(),
                        each.getValue().getServer(),
                        KubernetesNode.getDefaultInstance()))
            .toList();
  }

  private Member member(SiteNode node, boolean isServer) {
    return member(node.name(), isServer, node.settings().getKubernetes());
  }

  private Member member(String name, boolean isServer, KubernetesNode settings) {
    return new Member(name, isServer, reach.address(name).orElse(""), settings, reach.shell(name));
  }
}
