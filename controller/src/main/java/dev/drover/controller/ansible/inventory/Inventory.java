package dev.drover.controller.ansible.inventory;

import com.google.common.graph.Traverser;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.schema.Formats;
import dev.drover.controller.manifest.tree.Mapping.Entry;
import dev.drover.controller.manifest.tree.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Hosts and groups, in the order in which they were met. */
public final class Inventory {
  public static final String ALL = "all";
  public static final String UNGROUPED = "ungrouped";

  /** A host, with what the inventory file itself sets for it. */
  public record Host(String name, Position position, List<Entry> variables) {}

  private final Map<String, Host> hosts = new LinkedHashMap<>();
  private final Map<String, Group> groups = new LinkedHashMap<>();
  private final Group all = new Group(ALL, Trees.NOWHERE);

  Inventory() {}

  public Collection<Host> hosts() {
    return Collections.unmodifiableCollection(hosts.values());
  }

  public Group all() {
    return all;
  }

  /** Every group but {@code all}. */
  public Collection<Group> groups() {
    return Collections.unmodifiableCollection(groups.values());
  }

  /** The groups that hold a host, but for {@code all}. A later one's variables win. */
  public List<Group> groupsOf(String host) {
    Set<Group> found = new HashSet<>();
    for (Group group : groups.values()) {
      if (group.hosts.contains(host)) {
        found.add(group);
        found.addAll(group.ancestors());
      }
    }
    return found.stream().sorted(Group.precedence()).toList();
  }

  /** The hosts of each group and of {@code all}. */
  public Map<String, List<String>> members() {
    Map<String, List<String>> members = new LinkedHashMap<>();
    members.put(ALL, List.copyOf(hosts.keySet()));
    groups.forEach((name, group) -> members.put(name, hostsOf(group)));
    return members;
  }

  /** As in Ansible, a group's own hosts come first, then those of each generation below it. */
  private static List<String> hostsOf(Group top) {
    Set<String> found = new LinkedHashSet<>();
    Traverser.<Group>forGraph(group -> group.children)
        .breadthFirst(top)
        .forEach(group -> found.addAll(group.hosts));
    return List.copyOf(found);
  }

  boolean hasGroup(String name) {
    return name.equals(ALL) || name.equals(UNGROUPED) || groups.containsKey(name);
  }

  Group group(String name, Position position) {
    if (!Formats.isName(name)) {
      throw new ManifestException(
          position,
          "this cannot be the name of a role",
          "use up to 63 letters, digits, `.`, `_` and `-`, and start with a letter or a digit");
    }
    return name.equals(ALL) ? all : groups.computeIfAbsent(name, key -> new Group(key, position));
  }

  void addHosts(Group group, String pattern, List<Entry> variables, Position position) {
    HostNames names = HostNames.of(pattern, position);
    for (String name : names.names()) {
      Host host = hosts.get(name);
      if (host == null) {
        host = new Host(name, position, new ArrayList<>());
        hosts.put(name, host);
        if (names.port().isPresent()) {
          host.variables()
              .add(
                  new Entry(
                      Text.literal("ansible_port", position), Trees.scalar(names.port().get())));
        }
      }
      host.variables().addAll(variables);
      group.hosts.add(name);
    }
  }

  void addChild(Group parent, Group child, Position position) {
    if (child.equals(parent) || child.equals(all) || parent.ancestors().contains(child)) {
      throw new ManifestException(
          position, "the group `" + child.name() + "` would hold itself", "take this child out");
    }
    if (!parent.equals(all)) {
      parent.children.add(child);
      child.parents.add(parent);
    }
  }

  void setVariable(Group group, Entry variable) {
    if (!variable.name().equals("ansible_group_priority")) {
      group.variables.add(variable);
      return;
    }
    group.priority =
        Trees.literal(variable.value())
            .filter(text -> text.matches("-?\\d{1,9}"))
            .map(Integer::parseInt)
            .orElse(group.priority);
  }

  /** Puts in {@code ungrouped} exactly the hosts that no other group has. */
  void settleUngrouped() {
    Group ungrouped = group(UNGROUPED, Trees.NOWHERE);
    ungrouped.hosts.clear();
    Set<String> alone = new LinkedHashSet<>(hosts.keySet());
    groups.values().forEach(group -> alone.removeAll(group.hosts));
    ungrouped.hosts.addAll(alone);
  }
}
