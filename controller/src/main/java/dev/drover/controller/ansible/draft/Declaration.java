package dev.drover.controller.ansible.draft;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.drover.common.resource.Kind;
import dev.drover.common.resource.ResourceId;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One entry of a section of resources. */
public final class Declaration {
  private final Kind kind;
  private final Origin origin;
  private final Circumstances circumstances;
  final Map<String, Value> fields = new LinkedHashMap<>();
  final List<String> notes = new ArrayList<>();

  /** The resources that it must follow or react to, by the field that will name them. */
  final Map<String, Set<Declaration>> links = new LinkedHashMap<>();

  /** The conditions under which some of those that it reacts to count. */
  final Map<Declaration, String> provisos = new HashMap<>();

  final List<String> laterConditions = new ArrayList<>();
  Value name;
  private boolean opaque;
  private boolean waiting;
  private String script = "";
  private Map<String, Value> arguments = Map.of();

  public Declaration(Kind kind, Value name, Origin origin, Circumstances circumstances) {
    this.kind = kind;
    this.name = name;
    this.origin = origin;
    this.circumstances = circumstances;
    this.opaque = kind == Kind.COMMAND || kind == Kind.CHECK;
  }

  public Kind kind() {
    return kind;
  }

  public Value name() {
    return name;
  }

  public Origin origin() {
    return origin;
  }

  public Circumstances circumstances() {
    return circumstances;
  }

  public Map<String, Value> fields() {
    return Collections.unmodifiableMap(fields);
  }

  public List<String> when() {
    return Stream.concat(circumstances.when().stream(), laterConditions.stream()).toList();
  }

  @CanIgnoreReturnValue
  public Declaration set(String field, Value value) {
    fields.put(field, value);
    return this;
  }

  @CanIgnoreReturnValue
  public Declaration set(String field, String text) {
    return set(field, Trees.text(text));
  }

  @CanIgnoreReturnValue
  public Declaration set(String field, Optional<? extends Value> value) {
    value.ifPresent(present -> set(field, present));
    return this;
  }

  @CanIgnoreReturnValue
  public Declaration link(String field, Collection<Declaration> others) {
    links.computeIfAbsent(field, unused -> new LinkedHashSet<>()).addAll(others);
    return this;
  }

  /** Says of a command that it runs a module's script, with these arguments. */
  @CanIgnoreReturnValue
  public Declaration running(String file, Map<String, Value> given) {
    script = file;
    arguments = Map.copyOf(given);
    return this;
  }

  public boolean runsScript(String file) {
    return script.equals(file);
  }

  /** What its script is given, without the task's own {@code environment}. */
  public Optional<Value> argument(String name) {
    return Optional.ofNullable(arguments.get(name));
  }

  public void countOnlyIf(Map<Declaration, String> conditions) {
    provisos.putAll(conditions);
  }

  /** Says of a command that only other commands and checks could depend on what it does. */
  @CanIgnoreReturnValue
  public Declaration selfContained() {
    opaque = false;
    return this;
  }

  /** Says that it reads an answer which a new node may give only in a later round of an apply. */
  public void mayWait() {
    waiting = true;
  }

  boolean waits() {
    return waiting;
  }

  /** Whether anything might depend on it, and it on anything. */
  public boolean isOpaque() {
    return opaque;
  }

  /** Says how it differs from its task, in place of what was said before. */
  public void note(String difference) {
    notes.clear();
    notes.add(difference);
  }

  /** Whether it has a place in a run, as a check that only stops the compile has not. */
  boolean runs() {
    return !fields.containsKey("fail");
  }

  /** Whether it runs only after a change. */
  public boolean isReaction() {
    return links.containsKey("on_change");
  }

  public boolean hasState(String state) {
    return Optional.ofNullable(fields.get("state"))
        .flatMap(Trees::literal)
        .filter(state::equals)
        .isPresent();
  }

  /** The path on the node that it makes or edits. */
  public Optional<Value> path() {
    return kind.isPath()
        ? Optional.of(name)
        : Optional.ofNullable(kind == Kind.LINE ? fields.get("path") : null);
  }

  /** Its identities in one trial. One that only facts can tell is spelt as its template. */
  List<ResourceId> identities(Preview.Trial trial) {
    Optional<Value> known = trial.value(name);
    return known.isEmpty() && circumstances.loop().isPresent()
        ? List.of()
        : known.orElse(name).flattened().stream()
            .filter(Text.class::isInstance)
            .map(part -> new ResourceId(kind, Trees.string(part)))
            .toList();
  }

  /** The same for two entries that would be written alike. */
  String signature() {
    List<String> linked = new ArrayList<>();
    links.forEach(
        (field, others) ->
            others.forEach(
                other -> linked.add(field + other.origin.position() + YamlText.flow(other.name))));
    return List.of(
            origin.position(),
            kind,
            YamlText.flow(name),
            YamlText.flow(Trees.map(fields)),
            circumstances.when(),
            circumstances.loop().map(YamlText::flow),
            circumstances.tags(),
            linked,
            provisos.values().stream().sorted().toList())
        .toString();
  }
}
