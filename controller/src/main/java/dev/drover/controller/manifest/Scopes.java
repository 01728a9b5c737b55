package dev.drover.controller.manifest;

import com.google.common.collect.ImmutableMap;
import dev.drover.controller.manifest.ansible.AnsibleFacts;
import dev.drover.controller.manifest.ansible.AnsibleHost;
import dev.drover.controller.manifest.layer.Layer;
import dev.drover.controller.manifest.problem.Problems;
import dev.drover.controller.manifest.render.Evaluator;
import dev.drover.controller.manifest.render.FactValues;
import dev.drover.controller.manifest.render.Renderer;
import dev.drover.controller.manifest.render.Variables;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.template.Scope;
import dev.drover.controller.template.Unavailable;
import dev.drover.controller.template.Unknown;
import dev.drover.proto.Facts;
import dev.drover.proto.Ssh;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Says which names templates see at each stage of a compile. */
final class Scopes {
  private static final Scope NOTHING = Scope.of(Map.of());
  private static final Set<String> NOT_OF_A_HOST =
      Set.of("hostvars", "node", "nodes", "secrets", "facts");
  private static final Unavailable OTHERS_FACTS =
      new Unavailable(
          "a template cannot read another node's `facts`",
          "use Ansible's name for it, such as `ansible_hostname`");

  private final Evaluator evaluator;
  private final Mapping site;
  private final Mapping extra;

  Scopes(Evaluator evaluator, Mapping site, Mapping extra) {
    this.evaluator = evaluator;
    this.site = site;
    this.extra = extra;
  }

  /**
   * What lies beyond variables, once the nodes are listed.
   *
   * @param addresses gives a node's address, or {@link Unknown#UNKNOWN}
   * @param recordedFacts gives what a node last said of itself
   * @param logins gives how ssh reaches a node, as far as that is settled
   */
  record Surroundings(
      Roster roster,
      Function<Member, Object> addresses,
      Function<Member, Optional<Facts>> recordedFacts,
      Function<Member, Ssh> logins,
      Scope secrets) {
    private AnsibleHost forAnsible(Member member) {
      return new AnsibleHost(
          member.name(),
          member.layers().roles(),
          () -> addresses.apply(member),
          logins.apply(member));
    }

    private Map<String, Object> names() {
      Map<String, Member> members = roster.members();
      Map<String, Object> names = new HashMap<>();
      names.put("groups", Scope.of(roster.groups()));
      names.put("secrets", secrets);
      names.put(
          "nodes",
          Scope.of(
              members.keySet(),
              name -> {
                Member member = members.get(name);
                return member == null ? null : member.forTemplates(addresses);
              }));
      return names;
    }
  }

  /** Secrets by name only, so that a misspelt one is found without reading any. */
  static Scope unreadSecrets(Set<String> names) {
    return Scope.of(names, name -> names.contains(name) ? Unknown.UNKNOWN : null);
  }

  /** The same, for the stage that reads secrets. */
  Scopes openingVaults() {
    return new Scopes(evaluator.openingVaults(), site, extra);
  }

  /** The variables of {@code -e}. */
  Mapping extra() {
    return extra;
  }

  /** For what decides which nodes there are. */
  Renderer ofVariables(Problems problems) {
    return renderer(List.of(site, extra), Map.of(), NOTHING, problems);
  }

  /** For what decides which roles a node has, and so cannot read a role's variables. */
  Renderer ofRoleLists(String name, int index, List<Layer> own, Problems problems) {
    List<Mapping> levels = new ArrayList<>(List.of(site));
    own.forEach(layer -> levels.add(layer.variables()));
    levels.add(extra);
    Scope node = Scope.of(ImmutableMap.of("name", name, "index", (long) index));
    Scope ansible =
        new AnsibleHost(name, List.of(), () -> Unknown.UNKNOWN, Ssh.getDefaultInstance())
            .names(AnsibleFacts.UNKNOWN);
    return renderer(
        levels,
        Map.of("node", node, "facts", Unknown.UNKNOWN, "group_names", Unknown.UNKNOWN),
        ansible,
        problems);
  }

  /** For the parts of a site that belong to no node. */
  Renderer ofSite(Surroundings surroundings, Problems problems) {
    Map<String, Object> names = surroundings.names();
    names.put("hostvars", new HostVariables(surroundings));
    return renderer(List.of(site, extra), names, NOTHING, problems);
  }

  /** For a node that has not answered. */
  Renderer ofNode(Member member, Surroundings surroundings, Problems problems) {
    return ofNode(member, surroundings, Unknown.UNKNOWN, AnsibleFacts.UNKNOWN, problems);
  }

  Renderer ofNode(
      Member member, Surroundings surroundings, Facts facts, Object answers, Problems problems) {
    return ofNode(
        member, surroundings, FactValues.of(facts, answers), AnsibleFacts.of(facts), problems);
  }

  private Renderer ofNode(
      Member member,
      Surroundings surroundings,
      Object facts,
      Scope ansibleFacts,
      Problems problems) {
    Variables own = new HostVariables(surroundings).add(member, facts, ansibleFacts);
    return new Renderer(evaluator, own, problems);
  }

  /** For finding where a node's variables are set, rather than what they come to. */
  Variables declaredFor(Member member) {
    return new Variables(evaluator, member.layers().variables(site, extra), Map.of(), NOTHING);
  }

  private Renderer renderer(
      List<Mapping> levels, Map<String, Object> names, Scope fallback, Problems problems) {
    return new Renderer(evaluator, new Variables(evaluator, levels, names, fallback), problems);
  }

  /**
   * Ansible's {@code hostvars}, for one renderer. Each node's variables are rendered as its own.
   */
  private final class HostVariables implements Scope {
    private final Surroundings surroundings;
    private final Map<String, Variables> byNode = new HashMap<>();

    HostVariables(Surroundings surroundings) {
      this.surroundings = surroundings;
    }

    @Override
    public Collection<String> names() {
      return surroundings.roster().members().keySet();
    }

    @Override
    public @Nullable Object find(String name) {
      Member member = surroundings.roster().members().get(name);
      if (member == null) {
        return null;
      }
      Variables variables = byNode.get(name);
      if (variables == null) {
        Scope facts = AnsibleFacts.ofAnother(() -> surroundings.recordedFacts().apply(member));
        variables = add(member, OTHERS_FACTS, facts);
      }
      return variables.without(NOT_OF_A_HOST);
    }

    Variables add(Member member, Object facts, Scope ansibleFacts) {
      Map<String, Object> names = surroundings.names();
      names.put("node", member.forTemplates(surroundings.addresses()));
      names.put("facts", facts);
      names.put("hostvars", this);
      Variables variables =
          new Variables(
              evaluator,
              member.layers().variables(site, extra),
              names,
              surroundings.forAnsible(member).names(ansibleFacts));
      byNode.put(member.name(), variables);
      return variables;
    }
  }
}
