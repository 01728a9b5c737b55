package dev.drover.controller.ansible.variable;

import static java.util.Objects.requireNonNull;

import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Slugs;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.Templates;
import dev.drover.controller.template.Unknown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** What each name of the manifest must come to on each host. A meaning never changes. */
public final class Meanings {
  /** A definition with its value in the manifest's terms; or, with none, that it is undefined. */
  record Meaning(Optional<Definition.Given> origin, Value value, String text) {
    static final Meaning UNDEFINED = new Meaning(Optional.empty(), Trees.scalar(""), "");

    static Meaning of(Definition.Given origin, Value value) {
      return new Meaning(Optional.of(origin), value, YamlText.flow(value));
    }
  }

  private final List<HostVariables> hosts;
  private final Map<String, String> environment;
  private final Map<HostVariables, Map<String, Meaning>> byHost = new HashMap<>();
  private final Templates templates = new Templates().reading((folder, name) -> Unknown.UNKNOWN);

  /** {@code environment} is that of whoever imports. */
  public Meanings(List<HostVariables> hosts, Map<String, String> environment) {
    this.hosts = hosts;
    this.environment = environment;
  }

  Map<String, String> environment() {
    return environment;
  }

  List<HostVariables> hosts() {
    return hosts;
  }

  Templates templates() {
    return templates;
  }

  Map<String, Meaning> on(HostVariables host) {
    return byHost.computeIfAbsent(host, unused -> new LinkedHashMap<>());
  }

  /** Finds a name that has these meanings, or none yet: the preferred one if it can. */
  String name(String preferred, Map<HostVariables, Meaning> wanted) {
    String name =
        Slugs.firstFree(
            preferred,
            "_",
            candidate ->
                !Builtins.isReserved(candidate)
                    && wanted.keySet().stream()
                        .allMatch(
                            host ->
                                suits(
                                    host, preferred, candidate, requireNonNull(wanted.get(host)))));
    wanted.forEach((host, meaning) -> on(host).putIfAbsent(name, meaning));
    return name;
  }

  private boolean suits(HostVariables host, String preferred, String candidate, Meaning wanted) {
    return on(host).getOrDefault(candidate, wanted).text().equals(wanted.text())
        && (candidate.equals(preferred) || !host.inventory.containsKey(candidate));
  }

  /** A value in the manifest's terms, and the values of all the variables that it leads to. */
  public List<Value> behind(Value value, List<HostVariables> among) {
    List<Value> found = new ArrayList<>(List.of(value));
    Set<String> seen = new HashSet<>();
    for (int next = 0; next < found.size(); next++) {
      for (String name : Reads.namesIn(found.get(next))) {
        if (seen.add(name)) {
          among.stream()
              .map(host -> on(host).get(name))
              .filter(Objects::nonNull)
              .map(Meaning::value)
              .distinct()
              .forEach(found::add);
        }
      }
    }
    return found;
  }
}
