package dev.drover.controller.ansible.module;

import com.google.common.collect.Sets;
import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Circumstances;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.Draft;
import dev.drover.controller.ansible.draft.Origin;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.play.Changed;
import dev.drover.controller.ansible.play.Context;
import dev.drover.controller.ansible.play.Task;
import dev.drover.controller.ansible.source.Logic;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Binder;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The tasks that are not translated, and that today's variables keep from running. What they would
 * set is not lost: later tasks read what they do in Ansible, and a check stops any node on which
 * such a task would run after all.
 */
final class Dormancy {
  private static final Pattern TEST =
      Pattern.compile("\\s+is\\s+(?<not>not\\s+)?(?<test>skip|chang|fail|succe)\\w*");

  /**
   * A dormant task.
   *
   * @param falsehoods the conditions that keep it from running
   * @param lost what it would set
   * @param own the names among those that nothing else sets
   */
  private record Sleeper(
      Origin origin, List<String> falsehoods, Map<String, Definition> lost, Set<String> own) {}

  private final List<Sleeper> sleepers = new ArrayList<>();
  private final Set<List<Object>> checked = new HashSet<>();

  /** A task that would run only along with a dormant one cannot do without what that one sets. */
  Task isolate(Task task) {
    Context context = task.context();
    List<String> demands = sleepers.isEmpty() ? List.of() : demandsOf(context);
    for (Sleeper sleeper : sleepers) {
      if (!Collections.disjoint(sleeper.falsehoods(), demands)) {
        context = context.hiding(sleeper.lost());
      } else if (waitsFor(sleeper, task.context())) {
        context =
            context.refusing(
                new Untranslatable(
                    "it runs only after " + sleeper.origin().place(), "translate that task first"));
      }
    }
    return task.in(context);
  }

  private static boolean waitsFor(Sleeper sleeper, Context context) {
    Context reading =
        context.without(
            one ->
                Collections.disjoint(
                    sleeper.own(),
                    Reads.namesIn(
                        Trees.expression(
                            one.expression() instanceof Text code ? code.text() : ""))));
    return !falsehoodsAmong(demandsOf(reading), context).isEmpty();
  }

  /**
   * Takes a task that is not translated, if it is dormant.
   *
   * @param variables what it would set
   * @param result what it would register
   */
  boolean admit(Task task, Map<String, Definition> variables, Definition result) {
    Context context = task.context();
    Map<String, Definition> lost = new HashMap<>(variables);
    task.keys().get("register").flatMap(Trees::literal).ifPresent(name -> lost.put(name, result));
    List<String> demands = lost.isEmpty() ? List.of() : demandsOf(context);
    List<String> falsehoods = falsehoodsAmong(demands, context);
    if (falsehoods.isEmpty() || !canBeTested(demands, context)) {
      return false;
    }
    Binder binder = context.binder();
    Set<String> own = Set.copyOf(Sets.filter(lost.keySet(), name -> !binder.isSet(name)));
    sleepers.add(new Sleeper(task.origin(), falsehoods, lost, own));
    boolean reached =
        falsehoodsAmong(demandsOf(context.without(one -> !one.settled())), context).isEmpty();
    if (reached) {
      task.register(
          new Definition.Registered(
              read -> {
                stopWhere(demands, task);
                return ofASkippedTask(read);
              }));
    }
    if (!reached || !variables.isEmpty()) {
      stopWhere(demands, task);
    }
    return true;
  }

  private void stopWhere(List<String> conditions, Task task) {
    Context context = task.context();
    Draft draft = context.project().draft();
    if (checked.add(List.of(context.target(), conditions))) {
      Circumstances where =
          new Circumstances(
              context.target(), conditions, Optional.empty(), context.tags(), List.of());
      draft.add(
          List.of(
              new Declaration(Kind.CHECK, Trees.text("not-translated"), task.origin(), where)
                  .set(
                      "fail",
                      task.origin().place()
                          + " is not translated, and other tasks may read what it sets")));
      draft
          .findings()
          .remark(
              task.origin().position(),
              "this task runs nowhere today, so later ones do without it; a check stops any node on which it would run");
    }
  }

  private static Reads.Replacement ofASkippedTask(Reads.Read read) {
    Matcher test = TEST.matcher(read.rest());
    if (test.lookingAt()) {
      boolean truth = Set.of("skip", "succe").contains(test.group("test"));
      return new Reads.Replacement(
          String.valueOf(truth == (test.group("not") == null)), test.end());
    }
    if (read.rest().matches("(?s)\\W{1,2}results\\b.*")) {
      throw Changes.unreadable();
    }
    return Changed.lengthIn(read)
        .map(length -> new Reads.Replacement("false", length))
        .orElse(Reads.Replacement.of("{'changed': false, 'skipped': true }"));
  }

  private static boolean canBeTested(List<String> conditions, Context context) {
    try {
      return context.trials(conditions).isEmpty();
    } catch (Untranslatable why) {
      return false;
    }
  }

  private static List<String> falsehoodsAmong(List<String> conditions, Context context) {
    return conditions.stream()
        .filter(one -> !context.project().preview().truth(context.hosts(), one).orElse(true))
        .toList();
  }

  /** The parts of its conditions that take only variables and facts. */
  private static List<String> demandsOf(Context context) {
    Binder binder = context.binder();
    List<String> demands = new ArrayList<>();
    for (Context.Condition condition : context.conditions()) {
      try {
        context
            .without(other -> !other.equals(condition))
            .when(binder)
            .forEach(bound -> demands.addAll(Logic.demands(bound)));
      } catch (Untranslatable unknown) {
        // One false condition is enough, whatever this one comes to.
      }
    }
    return demands.stream().filter(one -> isPlain(one, context)).distinct().toList();
  }

  private static boolean isPlain(String condition, Context context) {
    Value expression = Trees.expression(condition);
    List<Value> reads = context.project().meanings().behind(expression, context.hosts());
    return !Reads.namesIn(expression).contains("item")
        && Probe.readBy(reads).isEmpty()
        && reads.stream().map(YamlText::flow).noneMatch(Changes::areIn);
  }
}
