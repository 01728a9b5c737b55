package dev.drover.controller.ansible.play;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.drover.common.Failure;
import dev.drover.controller.ansible.inventory.Inventory;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Binder;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.ansible.variable.HostVariables;
import dev.drover.controller.ansible.variable.VariableScope;
import dev.drover.controller.ansible.variable.VariableTable;
import dev.drover.controller.manifest.Patterns;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The hosts that a play's pattern chooses. */
record Targets(String pattern, List<HostVariables> hosts, Optional<String> group) {
  private static final Pattern TERM = Pattern.compile("([&!]?)((?:\\[[^\\]]*+]|[^,:\\s])++)");

  static Targets of(Mapping play, Project project, List<HostVariables> all, VariableScope scope) {
    Value written =
        play.get("hosts")
            .orElseThrow(
                () ->
                    new ManifestException(
                        play.position(),
                        "this play has no `hosts`",
                        "name a playbook, not a file of tasks"));
    String pattern = render(written, play, project, scope);
    Map<String, List<String>> groups = project.inventory().members();
    Patterns patterns =
        new Patterns(Set.copyOf(groups.getOrDefault(Inventory.ALL, List.of())), groups);
    // Ansible takes a term that names nothing for no hosts, where Drover refuses it.
    String known =
        TERM.matcher(pattern)
            .replaceAll(
                term ->
                    Matcher.quoteReplacement(
                        isKnown(term.group(2), patterns)
                            ? term.group()
                            : term.group(1) + "all[" + all.size() + "]"));
    Set<String> chosen = patterns.match(known);
    return new Targets(
        pattern,
        all.stream().filter(host -> chosen.contains(host.name())).toList(),
        Optional.of(pattern)
            .filter(name -> groups.containsKey(name) && !name.equals(Inventory.ALL)));
  }

  /** The names by which a play lists its hosts. A group's list follows the manifest. */
  Map<String, Definition> asVariables() {
    String list =
        group.isPresent() || pattern.equals(Inventory.ALL)
            ? "groups[" + Jinja.quote(pattern) + "]"
            : Jinja.expressionOf(Trees.texts(Lists.transform(hosts, HostVariables::name)));
    Definition definition = new Definition.Registered(read -> Reads.Replacement.of(list));
    return Map.of("ansible_play_hosts", definition, "ansible_play_hosts_all", definition);
  }

  private static boolean isKnown(String term, Patterns patterns) {
    try {
      return !patterns.match(term).isEmpty();
    } catch (Failure namesNothing) {
      return false;
    }
  }

  /** A pattern sees the play's variables and those of {@code -e}, but no host's. */
  private static String render(Value written, Mapping play, Project project, VariableScope scope) {
    Optional<Value> value = Optional.of(written);
    if (written.templated()) {
      List<HostVariables> nobody = List.of(HostVariables.nobody());
      Map<String, Definition> own =
          project.definitions().of(Trees.mapAt(play, "vars").entries(), new VariableTable());
      try {
        Value bound =
            new Binder(project.meanings(), scope.withVariables(own), nobody).value(written);
        value = project.preview().trials(nobody, List.of(), Optional.empty()).get(0).value(bound);
      } catch (Untranslatable why) {
        value = Optional.empty();
      }
    }
    return value
        .filter(known -> known.flattened().stream().allMatch(Text.class::isInstance))
        .map(known -> known.flattened().stream().map(Trees::string).collect(joining(",")))
        .orElseThrow(
            () ->
                new ManifestException(
                    written.position(), "this pattern is not known", "give its variables with -e"));
  }
}
