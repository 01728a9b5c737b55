package dev.drover.controller.ansible.variable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The variables that a task sees besides its host's, at their places in Ansible's precedence.
 *
 * @param defaults those of roles, which the inventory overrides
 * @param variables those of the play, roles, blocks and the task, which facts override
 * @param parameters those given to a role or an include
 * @param extra those of {@code -e}
 */
public record VariableScope(
    Map<String, Definition> defaults,
    Map<String, Definition> variables,
    Map<String, Definition> parameters,
    Map<String, Definition> extra) {

  public static VariableScope of(Map<String, Definition> extra) {
    return new VariableScope(Map.of(), Map.of(), Map.of(), extra);
  }

  public VariableScope withDefaults(Map<String, Definition> more) {
    return new VariableScope(joined(defaults, more), variables, parameters, extra);
  }

  public VariableScope withVariables(Map<String, Definition> more) {
    return new VariableScope(defaults, joined(variables, more), parameters, extra);
  }

  public VariableScope withParameters(Map<String, Definition> more) {
    return new VariableScope(defaults, variables, joined(parameters, more), extra);
  }

  /** With those of another scope's defaults and variables that it lacks. */
  public VariableScope above(VariableScope lower) {
    return new VariableScope(
        joined(lower.defaults, defaults), joined(lower.variables, variables), parameters, extra);
  }

  public Optional<Definition> find(String name, HostVariables host) {
    for (Map<String, Definition> level : levels(host)) {
      Definition definition = level.get(name);
      if (definition != null) {
        return Optional.of(definition);
      }
    }
    return Optional.empty();
  }

  Stream<String> names(HostVariables host) {
    return levels(host).stream().flatMap(level -> level.keySet().stream());
  }

  /** From the highest precedence to the lowest. */
  private List<Map<String, Definition>> levels(HostVariables host) {
    return List.of(
        extra, parameters, host.facts, host.included, variables, host.inventory, defaults);
  }

  private static Map<String, Definition> joined(
      Map<String, Definition> lower, Map<String, Definition> higher) {
    if (higher.isEmpty()) {
      return lower;
    }
    Map<String, Definition> both = new HashMap<>(lower);
    both.putAll(higher);
    return both;
  }
}
