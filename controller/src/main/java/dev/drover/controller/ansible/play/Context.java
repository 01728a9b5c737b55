package dev.drover.controller.ansible.play;

import com.google.common.collect.Iterables;
import dev.drover.controller.ansible.draft.DraftRole;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Binder;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.ansible.variable.HostVariables;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.ansible.variable.VariableScope;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a task inherits from the play, roles, blocks and includes around it. It never changes. */
public final class Context {
  /** A condition, which is settled if an include has tested it already, in its own scope. */
  public record Condition(Value expression, boolean settled) {}

  private final Project project;
  private final Play play;
  private DraftRole target;
  private VariableScope scope;
  private Map<String, Definition> ofBlocks = Map.of();
  private List<Role> roles = List.of();
  private List<Path> files = List.of();
  private List<Condition> conditions = List.of();
  private List<String> tags = List.of();
  private Map<String, Value> keywords = Map.of();
  private Optional<Loop> loop = Optional.empty();
  private Optional<Untranslatable> refusal = Optional.empty();

  Context(Project project, Play play, DraftRole target, VariableScope scope) {
    this.project = project;
    this.play = play;
    this.target = target;
    this.scope = scope;
  }

  public Project project() {
    return project;
  }

  public Play play() {
    return play;
  }

  public List<HostVariables> hosts() {
    return play.hosts();
  }

  /** The manifest's role that its resources go to. */
  public DraftRole target() {
    return target;
  }

  public VariableScope scope() {
    return scope;
  }

  public Optional<Role> role() {
    return Optional.ofNullable(Iterables.getLast(roles, null));
  }

  public List<String> tags() {
    return tags;
  }

  public Optional<Value> keyword(String name) {
    return Optional.ofNullable(keywords.get(name));
  }

  /** A keyword in the manifest's terms; or its connection variable, which beats it. */
  public Optional<Value> setting(String keyword, String variable, Binder binder) {
    return (binder.isCertain(variable)
            ? Optional.<Value>of(Trees.expression(variable))
            : keyword(keyword))
        .map(binder::value);
  }

  /** The loop of an include around it. */
  public Optional<Loop> loop() {
    return loop;
  }

  /** Why nothing within it can be translated, if that is so. */
  public Optional<Untranslatable> refusal() {
    return refusal;
  }

  public List<Condition> conditions() {
    return conditions;
  }

  /** Its runs on each host that these conditions do not rule out, whatever loop it is in. */
  public List<Preview.Trial> trials(List<String> conditions) {
    return project.preview().trials(hosts(), conditions, Optional.empty());
  }

  /** A binder for what a task within it reads. */
  public Binder binder() {
    return new Binder(
        project.meanings(),
        scope,
        hosts(),
        loop.map(Loop::variables).orElse(Map.of()),
        this::bring);
  }

  /**
   * Gives a value in the manifest's terms a variable of its own, as a template with tags needs to
   * be part of an expression.
   */
  public String variableFor(String name, Value value) {
    Definition own = target.variables().define(name, value, Definition.Given.Form.SETTLED);
    return Jinja.operandOf(
        hiding(Map.of(name, own)).inLoop(Optional.empty()).binder().value(Trees.expression(name)));
  }

  /** Copies a file that is looked up, and gives its place. One outside the project stays there. */
  private String bring(String name) {
    if (name.startsWith("/") || name.startsWith("~")) {
      return name;
    }
    Position task =
        files.isEmpty() ? play.position() : Position.startOf(files.get(files.size() - 1));
    Path file =
        Whereabouts.of(name, "files", task, this)
            .find(name)
            .filter(Files::isRegularFile)
            .orElseThrow(
                () ->
                    new Untranslatable("there is no file `" + name + "` to look up", "restore it"));
    Path place = project.assets().placeOf(file, role().map(Role::folder));
    project.assets().copy(file, place);
    return place.toString();
  }

  /** Its conditions, in the manifest's terms. */
  public List<String> when(Binder binder) {
    return conditions.stream()
        .map(
            one ->
                one.settled() ? Trees.string(one.expression()) : binder.condition(one.expression()))
        .filter(condition -> !condition.equals("true"))
        .distinct()
        .toList();
  }

  /** The same, without a condition that has been dealt with. */
  public Context without(Predicate<Condition> done) {
    return changed(next -> next.conditions = conditions.stream().filter(done.negate()).toList());
  }

  /** The same, with these in place of whatever else has their names. */
  public Context hiding(Map<String, Definition> definitions) {
    return withScope(scope.withParameters(definitions));
  }

  List<Role> roles() {
    return roles;
  }

  /** The files of tasks that are being read, outermost first. */
  List<Path> files() {
    return files;
  }

  /** Within a block or a task that has these keys. */
  Context within(Mapping keys) {
    Map<String, Definition> given = define(Trees.mapAt(keys, "vars"));
    return withKeywords(keys)
        .changed(
            next -> {
              next.scope = scope.withVariables(given);
              next.ofBlocks = new HashMap<>(ofBlocks);
              next.ofBlocks.putAll(given);
            });
  }

  /** The variables of the blocks and imports around it, which beat those of a role within them. */
  Map<String, Definition> ofBlocks() {
    return ofBlocks;
  }

  /** The same, but for its {@code vars}. */
  Context withKeywords(Mapping keys) {
    return changed(
        next -> {
          next.conditions =
              plus(
                  conditions,
                  keys.get("when").stream()
                      .flatMap(when -> when.flattened().stream())
                      .map(one -> new Condition(one, false)));
          next.tags =
              plus(
                  tags,
                  keys.get("tags").stream()
                      .flatMap(all -> Trees.commaList(all).stream())
                      .flatMap(
                          tag ->
                              tag instanceof Text text ? Stream.of(text.text()) : Stream.empty()));
          next.keywords = new HashMap<>(keywords);
          next.keywords.putAll(
              Trees.entries(keys.only(key -> Keywords.INHERITED.contains(key) && keys.has(key))));
          if (keywords.get("environment") instanceof Mapping outer
              && keys.get("environment").orElse(null) instanceof Mapping inner) {
            next.keywords.put(
                "environment",
                new Mapping(
                    plus(List.copyOf(outer.entries()), inner.entries().stream()),
                    inner.position()));
          }
        });
  }

  Map<String, Definition> define(Mapping variables) {
    return project.definitions().of(variables.entries(), target.variables());
  }

  Context withScope(VariableScope other) {
    return changed(next -> next.scope = other);
  }

  Context withTarget(DraftRole other) {
    return changed(next -> next.target = other);
  }

  Context withTags(List<String> other) {
    return changed(next -> next.tags = other);
  }

  Context inRole(Role role) {
    return changed(next -> next.roles = plus(roles, Stream.of(role)));
  }

  Context inFile(Path file) {
    return changed(next -> next.files = plus(files, Stream.of(file)));
  }

  /** Within a loop. If that is nested in its own, its settled conditions read the outer item. */
  public Context inLoop(Optional<Loop> other) {
    boolean nested = loop.isPresent() && other.isPresent() && !loop.equals(other);
    return changed(
        next -> {
          next.loop = other;
          next.conditions =
              conditions.stream()
                  .map(one -> nested && one.settled() ? ofTheOuterItem(one) : one)
                  .toList();
        });
  }

  private static Condition ofTheOuterItem(Condition one) {
    return new Condition(Trees.text(NestedLoop.outer(Trees.string(one.expression()))), true);
  }

  /** With these conditions, which are in the manifest's terms, in place of its own. */
  Context settled(List<String> when) {
    return changed(
        next ->
            next.conditions =
                when.stream().map(one -> new Condition(Trees.text(one), true)).toList());
  }

  /** With one more condition that is in the manifest's terms. */
  public Context andSettled(String condition) {
    return changed(
        next ->
            next.conditions =
                plus(conditions, Stream.of(new Condition(Trees.text(condition), true))));
  }

  public Context refusing(Untranslatable why) {
    return changed(next -> next.refusal = refusal.or(() -> Optional.of(why)));
  }

  private Context changed(Consumer<Context> change) {
    Context next = new Context(project, play, target, scope);
    next.ofBlocks = ofBlocks;
    next.roles = roles;
    next.files = files;
    next.conditions = conditions;
    next.tags = tags;
    next.keywords = keywords;
    next.loop = loop;
    next.refusal = refusal;
    change.accept(next);
    return next;
  }

  private static <T> List<T> plus(List<T> some, Stream<T> more) {
    return Stream.concat(some.stream(), more).distinct().toList();
  }
}
