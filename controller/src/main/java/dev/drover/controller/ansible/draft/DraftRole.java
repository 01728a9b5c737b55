package dev.drover.controller.ansible.draft;

import com.google.common.collect.Lists;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.HostVariables;
import dev.drover.controller.ansible.variable.VariableTable;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A role of the manifest: one use of an Ansible role, or a play's own tasks. */
public final class DraftRole {
  private final String wantedName;
  private VariableTable defaults;
  private VariableTable variables;
  final Set<HostVariables> hosts;
  final Set<String> groups = new LinkedHashSet<>();
  final List<Declaration> declarations = new ArrayList<>();
  final Map<Position, Finding> findings = new LinkedHashMap<>();
  final Map<String, Value> helpers = new LinkedHashMap<>();
  final Map<String, Probe> probes = new LinkedHashMap<>();
  String name;
  private Optional<Value> reboot = Optional.empty();

  DraftRole(
      String name, VariableTable defaults, VariableTable variables, List<HostVariables> hosts) {
    this.wantedName = name;
    this.name = name;
    this.defaults = defaults;
    this.variables = variables;
    this.hosts = new LinkedHashSet<>(hosts);
  }

  public String name() {
    return name;
  }

  public VariableTable defaults() {
    return defaults;
  }

  public VariableTable variables() {
    return variables;
  }

  /** The inventory's groups whose hosts all have it. */
  public Set<String> groups() {
    return Collections.unmodifiableSet(groups);
  }

  public List<Declaration> declarations() {
    return Collections.unmodifiableList(declarations);
  }

  public Collection<Finding> findings() {
    return Collections.unmodifiableCollection(findings.values());
  }

  /** The variables that its references need. */
  public Map<String, Value> helpers() {
    return Collections.unmodifiableMap(helpers);
  }

  public Collection<Probe> probes() {
    return Collections.unmodifiableCollection(probes.values());
  }

  /** Adds a probe that no task asked: one that stands for a fact. */
  public void supply(Probe probe) {
    probes.putIfAbsent(probe.name(), probe);
  }

  public Optional<Value> reboot() {
    return reboot;
  }

  public void setReboot(Value policy) {
    reboot = Optional.of(policy);
  }

  public boolean sharesAHost(DraftRole other) {
    return !Collections.disjoint(hosts, other.hosts);
  }

  public boolean hasTheHostsOf(DraftRole other) {
    return hosts.equals(other.hosts);
  }

  String wantedName() {
    return wantedName;
  }

  /** Whether it is another use of the same Ansible role, which came to the same resources. */
  boolean repeats(DraftRole other) {
    return variables.equals(other.variables)
        && wantedName.equals(other.wantedName)
        && reboot.map(YamlText::flow).equals(other.reboot.map(YamlText::flow))
        && Lists.transform(declarations, Declaration::signature)
            .equals(Lists.transform(other.declarations, Declaration::signature));
  }

  /** Of two uses of an Ansible role, one has the variables if its nodes include the other's. */
  void leaveVariablesTo(DraftRole other) {
    if (variables.equals(other.variables) && other.hosts.containsAll(hosts)) {
      defaults = new VariableTable();
      variables = new VariableTable();
    }
  }

  boolean isEmpty() {
    return declarations.isEmpty()
        && findings.values().stream()
            .noneMatch(finding -> finding.fate() == Finding.Fate.UNTRANSLATED)
        && reboot.isEmpty()
        && probes.isEmpty()
        && defaults.isEmpty()
        && variables.isEmpty();
  }
}
