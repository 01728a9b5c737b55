package dev.drover.controller.run;

import com.google.common.net.HostAndPort;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.machine.Machines;
import dev.drover.controller.manifest.CompiledNode;
import dev.drover.controller.manifest.Knowledge;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.manifest.SiteCluster;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.provider.Selection;
import dev.drover.controller.rollout.Policy;
import dev.drover.controller.state.Revisions.Assignment;
import dev.drover.proto.Facts;
import dev.drover.proto.Manifest;
import dev.drover.proto.Probe;
import dev.drover.proto.Provider;
import dev.drover.proto.StoredSettings;
import dev.drover.proto.Target;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The nodes should be as the manifest says. */
public final class ManifestIntent implements Intent {
  private final Controller controller;
  private final Site site;
  private final Inputs inputs;
  private final Machines machines;
  private final Choice choice;
  private final Timeouts timeouts;
  private final Clustering clustering;
  private final List<SiteNode> chosen;
  private final Map<String, SiteNode> all = new HashMap<>();

  /**
   * Where each node was last seen. A node that is off keeps its address, and its place in lists.
   */
  private final Map<String, String> addresses;

  /** The facts that other nodes' templates have read, so that all of them see the same. */
  private final Map<String, Facts> heardFacts = new ConcurrentHashMap<>();

  /** The nodes whose recorded facts are those of a machine that is to be replaced. */
  private final Set<String> unborn = ConcurrentHashMap.newKeySet();

  public ManifestIntent(
      Controller controller,
      Site site,
      Inputs inputs,
      Machines machines,
      List<SiteNode> nodes,
      Choice choice,
      Timeouts timeouts) {
    this.timeouts = timeouts;
    this.controller = controller;
    this.site = site;
    this.inputs = inputs;
    this.machines = machines;
    this.choice = choice;
    this.chosen = nodes;
    site.nodes().forEach(node -> all.put(node.name(), node));
    clustering = new Clustering(controller, inputs, this::endpoint, timeouts.cluster());
    addresses = new ConcurrentHashMap<>(controller.state().nodes().addresses());
  }

  @Override
  public String description() {
    return "apply" + choice;
  }

  @Override
  public List<String> nodes() {
    return chosen.stream().map(SiteNode::name).toList();
  }

  @Override
  public Inputs inputs() {
    return inputs;
  }

  @Override
  public Optional<StoredSettings> settings() {
    StoredSettings.Builder settings = StoredSettings.newBuilder().setController(site.controller());
    site.nodes().stream()
        .filter(node -> !Machines.isMeantToRun(node))
        .forEach(node -> settings.addStopped(node.name()));
    site.definition().getProvidersMap().values().stream()
        .filter(Provider::hasPxe)
        .forEach(provider -> settings.addBootAddresses(provider.getPxe()));
    return Optional.of(settings.build());
  }

  @Override
  public Infrastructure infrastructure() {
    return new Provisioning(controller, this, site, machines, this::planMachines);
  }

  @Override
  public Clustering clustering() {
    return clustering;
  }

  /** A cluster has no tags, so it is chosen as an untagged resource is. */
  @Override
  public Optional<List<SiteCluster>> clusters() {
    return choice.tags().chooses(List.of())
        ? Optional.of(site.clusters(knowledge(Optional.empty())))
        : Optional.empty();
  }

  @Override
  public Policy rollout() {
    Manifest definition = site.definition();
    return definition.hasRollout() ? new Policy(Optional.of(definition.getRollout())) : Policy.NONE;
  }

  @Override
  public Optional<Duration> confirmWithin() {
    return timeouts.confirm();
  }

  @Override
  public boolean upgradesAgents() {
    return choice.tags().chooses(List.of(Tags.AGENT));
  }

  @Override
  public boolean isWholeSite() {
    return choice.limit().isEmpty();
  }

  @Override
  public boolean isMeantToRun(String node) {
    return Machines.isMeantToRun(node(node));
  }

  @Override
  public boolean hasProvider(String node) {
    return node(node).provider().isPresent();
  }

  @Override
  public Optional<HostAndPort> endpoint(String name) {
    SiteNode node = all.get(name);
    if (node == null) {
      return controller.state().nodes().endpoint(name);
    }
    machines.address(node).ifPresent(address -> addresses.put(name, address));
    return Optional.ofNullable(addresses.get(name))
        .or(() -> machines.claimedAddress(node))
        .map(address -> HostAndPort.fromParts(address, node.settings().getPort()));
  }

  @Override
  public void noteArrival(String node) {
    controller
        .state()
        .nodes()
        .endpoint(node)
        .ifPresent(at -> addresses.putIfAbsent(node, at.getHost()));
    unborn.remove(node);
  }

  @Override
  public Duration bootTimeout(String node) {
    return timeouts.boot().orElseGet(() -> machines.bootTimeout(node(node)));
  }

  @Override
  public Optional<String> diagnose(String node) {
    return machines.diagnose(node(node));
  }

  @Override
  public Map<String, Probe> probes(String node, Facts facts) {
    return site.probes(node, facts);
  }

  @Override
  public boolean hasProbes(String node) {
    return node(node).settings().getProbesCount() > 0;
  }

  @Override
  public Draft draft(String node, Optional<Facts> facts) {
    CompiledNode compiled = site.compile(node, knowledge(facts));
    Target.Builder target = Target.newBuilder().setState(compiled.state());
    compiled.positions().forEach((id, at) -> target.putSources(id, at.file() + ":" + at.line()));
    return new Draft(narrowed(node, target.build()), () -> fieldsOf(compiled));
  }

  private static Map<String, Map<String, String>> fieldsOf(CompiledNode compiled) {
    Map<String, Map<String, String>> fields = new HashMap<>();
    for (CompiledNode.Source source : compiled.sources()) {
      Map<String, String> values = new LinkedHashMap<>();
      source.fields().forEach(field -> values.put(field.name(), field.value()));
      fields.put(source.id(), values);
    }
    return fields;
  }

  private Knowledge knowledge(Optional<Facts> facts) {
    return new Knowledge(facts, Collections.unmodifiableMap(addresses), this::recordedFacts);
  }

  private Optional<Facts> recordedFacts(String node) {
    if (unborn.contains(node)) {
      return Optional.empty();
    }
    if (!heardFacts.containsKey(node)) {
      controller.state().nodes().facts(node).ifPresent(last -> heardFacts.putIfAbsent(node, last));
    }
    return Optional.ofNullable(heardFacts.get(node));
  }

  private Target narrowed(String node, Target wanted) {
    if (choice.tags().choosesAllOf(wanted)) {
      return wanted;
    }
    Optional<Target> last = controller.state().revisions().target(node).map(Assignment::target);
    return choice.tags().merge(last.orElse(Target.getDefaultInstance()), wanted);
  }

  private MachinePlan planMachines() {
    MachinePlan plan = machines.plan(new Selection(chosen, isWholeSite()));
    plan.changes().stream()
        .filter(MachineChange::voidsEnrolment)
        .forEach(change -> change.node().ifPresent(this::forgetMachine));
    return plan;
  }

  private void forgetMachine(String node) {
    addresses.remove(node);
    unborn.add(node);
    heardFacts.remove(node);
  }

  private SiteNode node(String name) {
    return Objects.requireNonNull(all.get(name), name);
  }
}
