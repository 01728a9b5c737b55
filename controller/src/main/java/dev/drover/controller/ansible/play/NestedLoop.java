package dev.drover.controller.ansible.play;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Slugs;
import dev.drover.controller.ansible.source.Trees;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A loop within the loop of an include, as one loop over pairs: the outer item, and the inner. */
final class NestedLoop {
  private static final String ITEM = "item";

  private NestedLoop() {}

  /** The items of {@code inner} may read the outer item, as {@code item}. */
  static Loop of(Loop outer, Loop inner, Task task) {
    Map<String, String> variables = new HashMap<>();
    outer.variables().forEach((name, code) -> variables.put(name, outer(code)));
    inner.variables().forEach((name, code) -> variables.put(name, reading(ITEM + "[1]", code)));
    String outerItems = Jinja.operand(Loop.expressionOf(outer.items()));
    String innerItems = Loop.expressionOf(inner.items());
    if (!readsTheItem(innerItems)) {
      return new Loop(Trees.text(outerItems + " | product(" + innerItems + ") | list"), variables);
    }
    String pairs =
        """
        {%% set _pairs = [] %%}
        {%% for item in %s if %s %%}
        {%% do _pairs.extend([item] | product(%s) | list) %%}
        {%% endfor %%}
        {{ _pairs | to_json }}"""
            .formatted(outerItems, Jinja.operand(onlyOfTheOuter(inner, task)), innerItems);
    String name = "items_" + Slugs.of(task.title(), task.module()).replace('-', '_');
    return new Loop(
        Trees.text(task.context().variableFor(name, Trees.text(pairs)) + " | from_json"),
        variables);
  }

  /** Code that reads the item of the outer loop, for use within both. */
  static String outer(String code) {
    return reading(ITEM + "[0]", code);
  }

  private static String reading(String item, String code) {
    String template =
        Reads.replaceInTemplate(
            "{{ " + code + " }}",
            read -> Reads.Replacement.of(read.name().equals(ITEM) ? item : read.name()));
    return Jinja.onlyExpression(template).orElseThrow();
  }

  /** The conditions that pass over an outer item, which then need not have a list at all. */
  private static String onlyOfTheOuter(Loop inner, Task task) {
    Context context =
        task.context()
            .without(
                one ->
                    !one.settled()
                        && !Collections.disjoint(
                            namesIn(Trees.string(one.expression())), inner.variables().keySet()));
    List<String> conditions =
        context.when(context.binder()).stream().filter(NestedLoop::readsTheItem).toList();
    return Jinja.allOf(conditions);
  }

  private static boolean readsTheItem(String code) {
    return namesIn(code).contains(ITEM);
  }

  private static Set<String> namesIn(String code) {
    return Reads.namesIn(Trees.expression(code));
  }
}
