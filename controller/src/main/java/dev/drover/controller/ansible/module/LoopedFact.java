package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.play.Context;
import dev.drover.controller.ansible.play.Loop;
import dev.drover.controller.ansible.play.Task;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Binder;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.ansible.variable.Definitions;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * {@code set_fact} in a loop, where each turn sees what the last one has set. It becomes a template
 * with that loop, which prints the last value as the one item of a list, or an empty list.
 */
final class LoopedFact {
  private static final String HOLDER = "_so_far";
  private static final String LAST = HOLDER + ".last[0]";

  private LoopedFact() {}

  static Definition of(Task task, String name, Value written) {
    Context context = task.context();
    Loop loop = Loop.of(task).orElseThrow(LoopedFact::unfollowed);
    Definition soFar = new Definition.Registered(read -> Reads.Replacement.of(LAST));
    Context turn = context.hiding(Map.of(name, soFar)).inLoop(Optional.of(loop));
    Binder binder = turn.binder();
    String value = Jinja.expressionOf(binder.value(Definitions.asAnsiblePrints(written)));
    Map<Boolean, List<String>> byTurn =
        turn.when(binder).stream().collect(Collectors.partitioningBy(LoopedFact::variesByTurn));
    Value template =
        Trees.text(
            """
            {%% set %1$s = namespace(last=%2$s) %%}
            {%% if %3$s %%}
            {%% for item in %4$s %%}
            {%% if %5$s %%}
            {%% set %1$s.last = [%6$s] %%}
            {%% endif %%}
            {%% endfor %%}
            {%% endif %%}
            {{ %1$s.last | to_json }}"""
                .formatted(
                    HOLDER,
                    earlier(name, context.binder()),
                    Jinja.allOf(byTurn.getOrDefault(false, List.of())),
                    Jinja.operand(Loop.expressionOf(loop.items())),
                    Jinja.allOf(byTurn.getOrDefault(true, List.of())),
                    value));
    List<Value> reads = context.project().meanings().behind(template, context.hosts());
    Changes.refuseIn(reads);
    if (reads.stream().skip(1).anyMatch(LoopedFact::readsATurnFromOutside)) {
      throw unfollowed();
    }
    return context
        .target()
        .variables()
        .define(
            name,
            Trees.expression(
                "(%s | from_json)[0]".formatted(context.variableFor(name + "_loop", template))),
            context.binder().isCertain(name)
                ? Definition.Given.Form.SETTLED
                : Definition.Given.Form.SETTLED_PARTIAL);
  }

  private static String earlier(String name, Binder binder) {
    return binder
        .earlier(name)
        .map(
            code ->
                binder.isCertain(name)
                    ? "[" + code + "]"
                    : "([%1$s] if %1$s is defined else [])".formatted(code))
        .orElse("[]");
  }

  private static boolean variesByTurn(String condition) {
    Set<String> names = Reads.namesIn(Trees.expression(condition));
    return names.contains("item") || names.contains(HOLDER);
  }

  private static boolean readsATurnFromOutside(Value variable) {
    return Reads.namesIn(variable).contains(HOLDER)
        && !(variable instanceof Text text && Reads.declaredIn(text.text()).contains(HOLDER));
  }

  private static Untranslatable unfollowed() {
    return new Untranslatable(
        "its loop reads the fact through another variable, or picks a file",
        "compute the variable in one expression, with `map` or `selectattr`");
  }
}
