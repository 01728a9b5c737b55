package dev.drover.controller.ansible.variable;

import dev.drover.controller.ansible.inventory.Group;
import dev.drover.controller.ansible.inventory.Inventory;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.manifest.problem.Problem;
import dev.drover.controller.manifest.problem.Problems;
import dev.drover.controller.manifest.render.Evaluator;
import dev.drover.controller.manifest.render.Renderer;
import dev.drover.controller.manifest.render.Truth;
import dev.drover.controller.manifest.render.Variables;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.Scope;
import dev.drover.controller.template.Unknown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Works out what bound values come to on each host, as far as that takes no facts. */
public final class Preview {
  private final Meanings meanings;
  private final Inventory inventory;
  private final Map<String, List<String>> members;
  private final Evaluator evaluator;
  private final Map<HostVariables, Snapshot> snapshots = new HashMap<>();

  private record Snapshot(int names, Scope scope) {}

  public Preview(Meanings meanings, Inventory inventory, Evaluator evaluator) {
    this(meanings, inventory, inventory.members(), evaluator);
  }

  private Preview(
      Meanings meanings,
      Inventory inventory,
      Map<String, List<String>> members,
      Evaluator evaluator) {
    this.meanings = meanings;
    this.inventory = inventory;
    this.members = members;
    this.evaluator = evaluator;
  }

  /** The same, for values that were bound to other meanings. */
  Preview of(Meanings others) {
    return new Preview(others, inventory, members, evaluator);
  }

  /** One run of a task: on one host, and for one item. Unless it is certain, facts decide on it. */
  public final class Trial {
    private final HostVariables host;
    private final Optional<Object> item;
    private final boolean certain;

    private Trial(HostVariables host, Optional<Object> item, boolean certain) {
      this.host = host;
      this.item = item;
      this.certain = certain;
    }

    public String host() {
      return host.name;
    }

    public boolean isCertain() {
      return certain;
    }

    /** Whether its item is known, and is not a list. */
    public boolean hasSingleItem() {
      return certain && !(item.orElse(null) instanceof List);
    }

    /** What a value comes to, if that can be told. */
    public Optional<Value> value(Value bound) {
      return Optional.of(bound.templated() ? renderer(new Problems()).render(bound) : bound)
          .filter(Value::isKnown);
    }

    /** Refuses a value that is sure to be rendered, and to fail. */
    public void check(Value bound) {
      if (certain && bound.templated()) {
        Problems problems = new Problems();
        if (bound instanceof Text text) {
          renderer(problems).text(text);
        } else {
          renderer(problems).render(bound);
        }
        refuseAny(problems, host);
      }
    }

    private Renderer renderer(Problems problems) {
      Renderer renderer = new Renderer(evaluator, scopeOf(host), problems);
      return item.map(value -> renderer.with("item", value)).orElse(renderer);
    }
  }

  /** The runs that no condition rules out. */
  public List<Trial> trials(
      List<HostVariables> hosts, List<String> conditions, Optional<Value> loop) {
    List<Trial> trials = new ArrayList<>();
    Value when = Trees.texts(conditions);
    for (HostVariables host : hosts) {
      Problems problems = new Problems();
      Trial anyItem = new Trial(host, loop.map(unused -> Unknown.UNKNOWN), false);
      Truth possible = anyItem.renderer(problems).test(when);
      if (possible != Truth.FALSE && loop.isEmpty()) {
        trials.add(new Trial(host, Optional.empty(), possible == Truth.TRUE));
      } else if (possible != Truth.FALSE) {
        Optional<List<?>> items =
            anyItem.renderer(possible == Truth.TRUE ? problems : new Problems()).items(loop.get());
        for (Object item : items.orElse(List.of(Unknown.UNKNOWN))) {
          Truth truth = new Trial(host, Optional.of(item), false).renderer(problems).test(when);
          if (truth != Truth.FALSE) {
            trials.add(
                new Trial(host, Optional.of(item), truth == Truth.TRUE && items.isPresent()));
          }
        }
      }
      refuseAny(problems, host);
    }
    return trials;
  }

  /** What a condition comes to, if that takes no facts and is the same on all these hosts. */
  public Optional<Boolean> truth(List<HostVariables> hosts, String condition) {
    Problems problems = new Problems();
    Set<Truth> truths = new HashSet<>();
    for (HostVariables host : hosts) {
      Trial anyItem = new Trial(host, Optional.of(Unknown.UNKNOWN), false);
      truths.add(anyItem.renderer(problems).test(Trees.text(condition)));
    }
    return Stream.of(Truth.TRUE, Truth.FALSE)
        .filter(truth -> problems.list().isEmpty() && truths.equals(Set.of(truth)))
        .map(Truth.TRUE::equals)
        .findFirst();
  }

  /** Each text that a value comes to in some trials, if all of them can be told. */
  public static Optional<Set<String>> texts(List<Trial> trials, Value bound) {
    Set<String> texts = new LinkedHashSet<>();
    for (Trial trial : trials) {
      Optional<Value> value = trial.value(bound);
      if (value.isEmpty()) {
        return Optional.empty();
      }
      value
          .get()
          .flattened()
          .forEach(
              part -> texts.add(part instanceof Text text ? text.text() : YamlText.flow(part)));
    }
    return Optional.of(texts);
  }

  private static void refuseAny(Problems problems, HostVariables host) {
    for (Problem problem : problems.list()) {
      throw new Untranslatable("on " + host.name + ", " + problem.problem(), problem.remedy());
    }
  }

  private Scope scopeOf(HostVariables host) {
    Map<String, Meanings.Meaning> known = meanings.on(host);
    Snapshot snapshot = snapshots.get(host);
    if (snapshot == null || snapshot.names() != known.size()) {
      Map<String, Value> values = new LinkedHashMap<>();
      known.forEach(
          (name, meaning) ->
              meaning.origin().ifPresent(unused -> values.put(name, meaning.value())));
      snapshot =
          new Snapshot(
              known.size(),
              new Variables(evaluator, List.of(Trees.map(values)), Map.of(), given(host)));
      snapshots.put(host, snapshot);
    }
    return snapshot.scope();
  }

  private Scope given(HostVariables host) {
    return Scope.of(
        List.of(),
        name ->
            switch (name) {
              case "inventory_hostname" -> host.name;
              case "inventory_hostname_short" -> host.name.replaceFirst("\\..*", "");
              case "ansible_managed" -> "Ansible managed";
              case "groups" -> Scope.of(members);
              case "group_names" ->
                  inventory.groupsOf(host.name).stream().map(Group::name).sorted().toList();
              case "facts", "secrets" -> Unknown.UNKNOWN;
              default -> Builtins.isGiven(name) ? Unknown.UNKNOWN : null;
            });
  }
}
