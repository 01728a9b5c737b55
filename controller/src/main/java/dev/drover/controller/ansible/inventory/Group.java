package dev.drover.controller.ansible.inventory;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.tree.Mapping.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A group of an inventory. */
public final class Group {
  private final String name;
  private final Position position;
  final Set<Group> parents = new LinkedHashSet<>();
  final Set<Group> children = new LinkedHashSet<>();
  final Set<String> hosts = new LinkedHashSet<>();
  final List<Entry> variables = new ArrayList<>();
  int priority = 1;

  Group(String name, Position position) {
    this.name = name;
    this.position = position;
  }

  public String name() {
    return name;
  }

  public Position position() {
    return position;
  }

  public List<Group> parents() {
    return parents.stream().sorted(precedence()).toList();
  }

  /** What the inventory file itself sets for the group. */
  public List<Entry> variables() {
    return Collections.unmodifiableList(variables);
  }

  /** The groups above this one. */
  public Set<Group> ancestors() {
    return Sets.newLinkedHashSet(
        Traverser.<Group>forGraph(group -> group.parents).breadthFirst(parents));
  }

  /** Of two groups, the later one's variables win. */
  static Comparator<Group> precedence() {
    return Comparator.comparingInt(Group::depth)
        .thenComparingInt(group -> group.priority)
        .thenComparing(Group::name);
  }

  private int depth() {
    int depth = 1;
    for (Set<Group> above = parents; !above.isEmpty(); depth++) {
      above = above.stream().flatMap(group -> group.parents.stream()).collect(toSet());
    }
    return depth;
  }
}
