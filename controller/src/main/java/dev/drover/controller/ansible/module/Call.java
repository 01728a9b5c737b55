package dev.drover.controller.ansible.module;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Assets;
import dev.drover.controller.ansible.draft.Circumstances;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.Draft;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.play.Context;
import dev.drover.controller.ansible.play.FileGlob;
import dev.drover.controller.ansible.play.Loop;
import dev.drover.controller.ansible.play.Task;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Logic;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Slugs;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Binder;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One task while it is translated. Nothing that it gathers counts unless the whole task does. */
final class Call {
  final Task task;
  final Context context;
  final Binder binder;
  final Arguments arguments;
  final List<Declaration> declarations = new ArrayList<>();
  final List<String> notes = new ArrayList<>();
  final Assets assets;

  /** The probes that it reads. */
  final Set<Probe> probes = new HashSet<>();

  /** What to do once the task is accepted. */
  final List<Runnable> effects = new ArrayList<>();

  private final Optional<Loop> loop;
  private final List<String> when;
  private final List<String> tags;
  private final Changes.Triggers triggers;
  private List<Preview.Trial> trials;
  private Optional<String> unneeded = Optional.empty();
  private Optional<Function<Reads.Read, Reads.Replacement>> answer = Optional.empty();
  private boolean reacts;
  private boolean takesOwnSettings;

  /** {@code notifiers} are the resources whose change makes a handler run. */
  Call(Task task, List<Declaration> notifiers, Changes changes, Assets assets) {
    this.task = task;
    this.context = task.context();
    this.assets = assets;
    this.loop = Loop.of(task);
    if (task.keys().has(FileGlob.KEY)) {
      notes.add("it covers only the files that match today");
    }
    Context looping = context.inLoop(loop);
    this.binder = looping.binder();
    this.when = new ArrayList<>(takenApart(looping.when(binder)));
    this.triggers = changes.take(when, notifiers, context, notes::add);
    this.tags =
        Stream.concat(
                context.tags().stream(),
                triggers.resources().stream().flatMap(one -> one.circumstances().tags().stream()))
            .distinct()
            .toList();
    onlyHost().ifPresent(when::add);
    this.trials = trialsUnder(when);
    this.arguments = new Arguments(task.action(), binder, this::preview, notes::add);
  }

  /** A guard or a trigger may be one part of a condition. */
  private static List<String> takenApart(List<String> conditions) {
    return conditions.stream()
        .flatMap(
            one ->
                one.contains("facts.probes.") || Changes.areIn(one)
                    ? Logic.demands(one).stream()
                    : Stream.of(one))
        .filter(one -> !one.equals("true"))
        .distinct()
        .toList();
  }

  Draft draft() {
    return context.project().draft();
  }

  List<String> when() {
    return List.copyOf(when);
  }

  /** The condition that {@code run_once} has become, if the play has several hosts. */
  Optional<String> onlyHost() {
    return context
        .keyword("run_once")
        .filter(once -> context.hosts().size() > 1 && Trees.flag(once).orElse(true))
        .map(once -> "inventory_hostname == " + Jinja.quote(context.hosts().get(0).name()));
  }

  boolean loops() {
    return loop.isPresent();
  }

  /** An expression for the list that it loops over. */
  Optional<String> items() {
    return loop.map(Loop::items).map(Loop::expressionOf);
  }

  /** Whether Ansible may go on when it fails. */
  boolean mayFail() {
    return task.failedWhen().isPresent()
        || context
            .keyword("ignore_errors")
            .filter(flag -> Trees.flag(flag).orElse(true))
            .isPresent();
  }

  /** Whether it may have {@code no_log}. */
  boolean hidesItsResult() {
    return context.keyword("no_log").filter(flag -> Trees.flag(flag).orElse(true)).isPresent();
  }

  /** What earlier tasks have declared for any of its hosts. */
  Stream<Declaration> earlier() {
    return draft().sequence().stream()
        .filter(entry -> entry.circumstances().role().sharesAHost(context.target()));
  }

  List<Preview.Trial> trials() {
    return trials;
  }

  /**
   * Each text that a value comes to. For a task that runs nowhere, its conditions are set aside.
   */
  Optional<Set<String>> preview(Value bound) {
    try {
      return Preview.texts(trials.isEmpty() ? trialsUnder(List.of()) : trials, bound);
    } catch (Untranslatable loopNeedsItsConditions) {
      return Optional.empty();
    }
  }

  /** The same; or if that cannot be told, all the texts that it is made of, as they are written. */
  Set<String> possibleTexts(Value bound) {
    return preview(bound)
        .filter(known -> !known.isEmpty())
        .orElseGet(
            () ->
                behindWithItems(bound).stream()
                    .map(part -> part instanceof Text text ? text.text() : YamlText.flow(part))
                    .collect(Collectors.toSet()));
  }

  /** A value in the manifest's terms, and the values of the variables that it leads to. */
  List<Value> behind(Value bound) {
    return context.project().meanings().behind(bound, context.hosts());
  }

  /** The same, and what its loop leads to if it reads the item. */
  List<Value> behindWithItems(Value bound) {
    List<Value> reads = new ArrayList<>(behind(bound));
    if (Reads.namesIn(Trees.list(reads)).contains("item")) {
      items().ifPresent(items -> reads.addAll(behind(Trees.expression(items))));
    }
    return reads;
  }

  /** The same, for all that an entry holds. */
  List<Value> readsOf(Declaration declaration) {
    List<Value> parts =
        new ArrayList<>(List.of(declaration.name(), Trees.map(declaration.fields())));
    declaration.when().forEach(condition -> parts.add(Trees.expression(condition)));
    declaration
        .circumstances()
        .loop()
        .ifPresent(
            items -> parts.add(items instanceof Text code ? Trees.expression(code.text()) : items));
    return behind(Trees.list(parts));
  }

  /** A required argument that is a path on the node. */
  Value path(String... names) {
    return RootsHome.expand(arguments.require(names), this);
  }

  /** Takes away a condition that has become a guard. */
  void drop(String condition) {
    when.remove(condition);
    trials = trialsUnder(when);
  }

  /** The resources whose change makes it run. A module that does not ask cannot be a handler. */
  List<Declaration> triggers() {
    reacts = true;
    return triggers.resources();
  }

  /** The conditions under which some of its triggers count. */
  Map<Declaration, String> provisos() {
    return triggers.provisos();
  }

  /** Whether it runs only after a change. */
  boolean isTriggered() {
    return !triggers.resources().isEmpty();
  }

  boolean ignoresItsTriggers() {
    return isTriggered() && !(reacts && declarations.stream().allMatch(Declaration::isReaction));
  }

  /** Says that the module deals with {@code become_user} and {@code environment} itself. */
  void takeOwnSettings() {
    takesOwnSettings = true;
  }

  boolean takesOwnSettings() {
    return takesOwnSettings;
  }

  /** Says how a later task reads what this one has asked. */
  void answer(Function<Reads.Read, Reads.Replacement> reader) {
    answer = Optional.of(reader);
  }

  Optional<Function<Reads.Read, Reads.Replacement>> answer() {
    return answer;
  }

  void needsNothing(String reason) {
    unneeded = Optional.of(reason);
  }

  Optional<String> unneeded() {
    return unneeded;
  }

  @CanIgnoreReturnValue
  Declaration declare(Kind kind, Value name) {
    return declare(kind, name, when);
  }

  /** An entry that exists only under one more condition. */
  Declaration declareIf(String condition, Kind kind, Value name) {
    return declare(kind, name, Stream.concat(when.stream(), Stream.of(condition)).toList());
  }

  /**
   * A name for a line, a command or a check. In a loop, the parts that vary tell its items apart.
   */
  Value label(String otherwise, List<Value> parts) {
    StringBuilder label = new StringBuilder(Slugs.of(task.title(), otherwise));
    List<Value> varying =
        parts.stream().filter(part -> loops() && Reads.namesIn(part).contains("item")).toList();
    for (Value part : varying) {
      label
          .append(' ')
          .append(
              part instanceof Text text && !text.text().strip().contains("\n")
                  ? text.text().strip()
                  : "{{ " + Jinja.operandOf(part) + " | string | hash('sha1') }}");
    }
    return Trees.text(label.toString().strip());
  }

  private Declaration declare(Kind kind, Value name, List<String> conditions) {
    Circumstances where =
        new Circumstances(
            context.target(),
            List.copyOf(conditions),
            loop.map(Loop::items),
            tags,
            conditions.equals(when) ? trials : trialsUnder(conditions));
    Declaration declaration = new Declaration(kind, name, task.origin(), where);
    declaration.countOnlyIf(provisos());
    declarations.add(declaration);
    return declaration;
  }

  private List<Preview.Trial> trialsUnder(List<String> conditions) {
    return context.project().preview().trials(context.hosts(), conditions, loop.map(Loop::items));
  }
}
