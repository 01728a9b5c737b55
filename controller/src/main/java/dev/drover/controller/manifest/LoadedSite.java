package dev.drover.controller.manifest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.drover.common.Failure;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.problem.Problem;
import dev.drover.controller.manifest.problem.Problems;
import dev.drover.controller.manifest.render.Renderer;
import dev.drover.controller.manifest.render.Variables;
import dev.drover.controller.manifest.resource.NodeResources;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.spelling.Suggestions;
import dev.drover.controller.template.Scope;
import dev.drover.controller.template.Unknown;
import dev.drover.proto.ControllerSettings;
import dev.drover.proto.Facts;
import dev.drover.proto.Manifest;
import dev.drover.proto.Node;
import dev.drover.proto.Probe;
import dev.drover.proto.SecretSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The second stage of a compile: from machines to their states. Nothing in it changes. */
final class LoadedSite implements Site {
  /** What the first stage came to. */
  record Settled(
      Manifest definition,
      Mapping tree,
      Roster roster,
      List<SiteNode> nodes,
      Clusters clusters,
      List<Problem> warnings) {}

  private final Settled site;
  private final Map<String, SiteNode> nodesByName;
  private final Scopes scopes;

  /** For the stage that reads secrets. */
  private final Scopes secretScopes;

  private final Inputs inputs;

  LoadedSite(Settled site, Scopes scopes, Inputs inputs) {
    this.site = site;
    this.nodesByName = Maps.uniqueIndex(site.nodes(), SiteNode::name);
    this.scopes = scopes;
    this.secretScopes = scopes.openingVaults();
    this.inputs = inputs;
  }

  @Override
  public String name() {
    return site.definition().getName();
  }

  @Override
  public Manifest definition() {
    return site.definition();
  }

  @Override
  public List<SiteNode> nodes() {
    return site.nodes();
  }

  @Override
  public SiteNode node(String name) {
    SiteNode node = nodesByName.get(name);
    if (node == null) {
      throw new Failure(
          "there is no node `" + name + "`",
          Suggestions.remedy(name, nodesByName.keySet(), "name one of the manifest's `nodes`"));
    }
    return node;
  }

  @Override
  public Position position(String... keys) {
    return site.tree().positionOf(keys);
  }

  @Override
  public List<SiteNode> select(String pattern) {
    Set<String> chosen = new Patterns(site.roster()).match(PatternFiles.expand(pattern, inputs));
    if (chosen.isEmpty()) {
      throw new Failure("`" + pattern + "` matches no node", "widen the pattern");
    }
    return nodes().stream().filter(node -> chosen.contains(node.name())).toList();
  }

  @Override
  public List<Problem> warnings() {
    return site.warnings();
  }

  @Override
  public Optional<Set<String>> tags() {
    return WrittenTags.in(site.tree(), scopes.extra());
  }

  @Override
  public List<SiteCluster> clusters(Knowledge knowledge) {
    Problems problems = new Problems();
    Renderer renderer = secretScopes.ofSite(surroundings(knowledge, secrets()), problems);
    List<SiteCluster> clusters = site.clusters().compile(renderer, problems);
    problems.throwIfAny();
    return clusters;
  }

  @Override
  public ControllerSettings controller() {
    Problems problems = new Problems();
    Renderer renderer = secretScopes.ofSite(surroundings(Knowledge.NONE, secrets()), problems);
    ControllerSettings settings =
        ControllerSection.compile(site.tree(), renderer, inputs, problems);
    problems.throwIfAny();
    return settings;
  }

  @Override
  public Map<String, Probe> probes(String node, Facts facts) {
    Problems problems = new Problems();
    Member member = requireNonNull(site.roster().members().get(node(node).name()));
    Map<String, Probe> probes = probesOf(member, facts, problems).toAsk();
    problems.throwIfAny();
    return probes;
  }

  private NodeProbes probesOf(Member member, Facts facts, Problems problems) {
    int reports = problems.reports();
    Scope secrets = Scopes.unreadSecrets(definition().getSecretsMap().keySet());
    Renderer renderer =
        scopes.ofNode(
            member, surroundings(Knowledge.NONE, secrets), facts, Unknown.UNKNOWN, problems);
    NodeProbes probes = new NodeProbes(member.layers(), renderer, inputs, problems);
    if (problems.reports() == reports) {
      probes.requireKnown(problems);
    }
    return probes;
  }

  @Override
  public CompiledNode compile(String node, Knowledge knowledge) {
    Problems problems = new Problems();

    NodeResources compiled =
        compile(
            node(node), knowledge, secrets(), new NodeResources.Access(inputs, false), problems);
    problems.throwIfAny();
    Variables variables = scopes.declaredFor(requireNonNull(site.roster().members().get(node)));
    Map<String, Position> positions = new LinkedHashMap<>();
    compiled.resources().forEach(each -> positions.put(each.id().toString(), each.position()));
    return new CompiledNode(
        compiled.state().toBuilder()
            .addAllControllers(definition().getController().getAddressesList())
            .build(),
        positions,
        Lists.transform(compiled.resources(), resource -> Sources.of(resource, variables)));
  }

  private NodeResources compile(
      SiteNode node,
      Knowledge knowledge,
      Scope secrets,
      NodeResources.Access access,
      Problems problems) {
    Member member = requireNonNull(site.roster().members().get(node.name()));

    Scopes stage = access.checkOnly() ? scopes : secretScopes;
    Scopes.Surroundings surroundings = surroundings(knowledge, secrets);
    Renderer renderer =
        knowledge
            .facts()
            .map(
                facts ->
                    stage.ofNode(
                        member,
                        surroundings,
                        facts,
                        probesOf(member, facts, problems).answersIn(facts),
                        problems))
            .orElseGet(() -> stage.ofNode(member, surroundings, problems));
    return NodeResources.compile(member.layers(), node.settings(), renderer, access, problems);
  }

  @Override
  public void validate() {
    Problems problems = new Problems();
    check(problems);
    problems.throwIfAny();
  }

  /** Adds the problems of all nodes. */
  void check(Problems problems) {
    Scope secrets = Scopes.unreadSecrets(site.tree().mapping("secrets", problems).names());
    Validation.gather(nodes(), node -> problemsOf(node, secrets), problems);
  }

  private List<Problem> problemsOf(SiteNode node, Scope secrets) {
    Problems problems = new Problems();
    try {
      compile(node, Knowledge.NONE, secrets, new NodeResources.Access(inputs, true), problems);
    } catch (ManifestException e) {
      problems.addAll(e.problems());
    }
    return problems.list();
  }

  private Scopes.Surroundings surroundings(Knowledge knowledge, Scope secrets) {
    return new Scopes.Surroundings(
        site.roster(),
        other -> addressOf(other.name(), knowledge),
        other -> knowledge.recordedFacts().apply(other.name()),
        other -> node(other.name()).settings().getSsh(),
        secrets);
  }

  private Scope secrets() {
    return Scope.of(definition().getSecretsMap().keySet(), this::secret);
  }

  private Object addressOf(String name, Knowledge knowledge) {
    Node settings = node(name).settings();
    String address =
        settings.hasAddress() ? settings.getAddress() : knowledge.recordedAddresses().get(name);
    return address == null ? Unknown.UNKNOWN : address;
  }

  private @Nullable Object secret(String name) {
    SecretSource source = definition().getSecretsMap().get(name);
    if (source == null) {
      return null;
    }
    try {
      return inputs.secret(name, source).<Object>map(secret -> secret).orElse(Unknown.UNKNOWN);
    } catch (Failure e) {
      throw new ManifestException(position("secrets", name), e.problem(), e.nextStep());
    }
  }
}
