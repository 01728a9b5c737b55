package dev.drover.controller.ansible.play;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Definitions;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Sequence;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A task's loop, in the manifest's terms.
 *
 * @param items a list, a map, or the text of an expression that gives one
 * @param variables what Ansible calls the item, and the code that reads it in the manifest
 */
public record Loop(Value items, Map<String, String> variables) {
  /** The loop that a task runs in: its own, or that of an include around it. */
  public static Optional<Loop> of(Task task) {
    Context context = task.context();
    Optional<String> key = task.loopKey();
    if (key.isEmpty() || FileChoice.picksTheSource(task)) {
      return context.loop();
    }
    if (key.get().equals(FileGlob.KEY) && context.loop().isPresent()) {
      throw new Untranslatable(
          "it matches files within the loop of an include", "list the files in its loop");
    }
    if (key.get().equals(FileGlob.KEY)) {
      return Optional.of(new Loop(FileGlob.itemsOf(task), Map.of("item", "item")));
    }
    Mapping control = Trees.mapAt(task.keys(), "loop_control");
    Value items =
        context
            .binder()
            .value(
                Definitions.asAnsiblePrints(
                    task.keys().get(key.get()).orElse(Trees.list(List.of()))));
    Loop own = under(control, itemsOf(key.get(), items, context));
    return Optional.of(context.loop().map(outer -> NestedLoop.of(outer, own, task)).orElse(own));
  }

  /** {@code for_each} gives no index, so a loop that has one runs over pairs. */
  private static Loop under(Mapping control, Value items) {
    String name = control.get("loop_var").map(Trees::string).orElse("item");
    Optional<String> index = control.get("index_var").map(Trees::string);
    if (index.isEmpty() || index.get().equals(name)) {
      return new Loop(items, Map.of(name, "item"));
    }
    return new Loop(withIndex(items), Map.of(index.get(), "item[0]", name, "item[1]"));
  }

  private static Value withIndex(Value items) {
    return Trees.text(
        "range(%1$s | length) | zip(%1$s) | list".formatted(Jinja.operand(expressionOf(items))));
  }

  /** An expression for the list of some items. */
  public static String expressionOf(Value items) {
    return items instanceof Text code
        ? code.text()
        : Jinja.expressionOf(items) + (items instanceof Mapping ? " | dict2items" : "");
  }

  private static Value itemsOf(String key, Value items, Context context) {
    List<String> lists =
        items.flattened().isEmpty() || !(items instanceof Sequence all)
            ? List.of()
            : all.items().stream().map(Jinja::operandOf).toList();
    if (key.equals("loop")
        || key.equals("with_list")
        || (key.equals("with_items") && isFlat(items, context))) {
      return items instanceof Sequence ? items : Trees.text(Jinja.expressionOf(items));
    } else if (key.equals("with_items")) {
      return Trees.text("[" + Jinja.expressionOf(items) + "] | flatten(levels=2)");
    } else if (key.equals("with_indexed_items")) {
      return withIndex(itemsOf("with_items", items, context));
    } else if (key.equals("with_flattened")) {
      return Trees.text("[" + Jinja.expressionOf(items) + "] | flatten");
    } else if (key.equals("with_together") && lists.size() > 1) {
      return Trees.text(
          "%s | zip_longest(%s) | list"
              .formatted(lists.get(0), String.join(", ", lists.subList(1, lists.size()))));
    } else if (key.equals("with_dict") && !(items instanceof Sequence)) {
      return items instanceof Mapping
          ? items
          : Trees.text(Jinja.operandOf(items) + " | dict2items");
    } else if (key.equals("with_subelements") && lists.size() == 2) {
      return Trees.text("%s | subelements(%s)".formatted(lists.get(0), lists.get(1)));
    } else if (key.equals("with_subelements")
        && lists.size() == 3
        && lists.get(2).contains("'skip_missing': true")) {
      return Trees.text(
          "%s | subelements(%s, skip_missing=true)".formatted(lists.get(0), lists.get(1)));
    } else if (key.equals("with_nested") && lists.size() > 1) {
      return Trees.text(
          "%s | product(%s) | list"
              .formatted(lists.get(0), String.join(", ", lists.subList(1, lists.size()))));
    }
    throw new Untranslatable("`for_each` has nothing like this `" + key + "`", "loop over a list");
  }

  /** {@code with_items} opens the lists among its items, and takes anything else as one item. */
  private static boolean isFlat(Value items, Context context) {
    if (items instanceof Sequence list && list.items().stream().noneMatch(Loop::mayBeAList)) {
      return true;
    }
    Value loop = items instanceof Sequence ? items : Trees.text(Jinja.expressionOf(items));
    try {
      return context
          .project()
          .preview()
          .trials(context.hosts(), List.of(), Optional.of(loop))
          .stream()
          .allMatch(Preview.Trial::hasSingleItem);
    } catch (Untranslatable notAList) {
      return false;
    }
  }

  private static boolean mayBeAList(Value item) {
    return item instanceof Sequence
        || (item instanceof Text text
            && text.templated()
            && Jinja.onlyExpression(text.text()).isPresent());
  }
}
