package dev.drover.controller.ansible.module;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import dev.drover.controller.ansible.play.Context;
import dev.drover.controller.ansible.play.FileChoice;
import dev.drover.controller.ansible.play.Task;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Binder;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.ansible.variable.Definitions;
import dev.drover.controller.ansible.variable.HostVariables;
import dev.drover.controller.manifest.tree.Mapping.Entry;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.Templates;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** {@code set_fact}: a variable, with the value that its expression has at that point. */
final class SetFact {
  private SetFact() {}

  /** Gives a note for each fact that is left out. One of several does not take the others along. */
  static List<String> set(Task task) {
    Map<String, Value> values = valuesOf(task);
    if (task.context().loop().isPresent() || (task.loopKey().isPresent() && values.size() > 1)) {
      throw new Untranslatable(
          "it sets several facts in a loop, or one in the loop of an include",
          "give each fact a task with a loop of its own, or use `vars`");
    }
    List<Runnable> changes = new ArrayList<>();
    Map<String, Untranslatable> refused = new LinkedHashMap<>();
    values.forEach(
        (name, value) -> {
          try {
            changes.add(prepare(task, name, value));
          } catch (Untranslatable why) {
            refused.put(name, why);
          }
        });
    if (!refused.isEmpty() && (changes.isEmpty() || runsNowhere(task.context()))) {
      throw refused.values().iterator().next();
    }
    changes.forEach(Runnable::run);
    refused
        .keySet()
        .forEach(name -> task.context().hosts().forEach(host -> host.set(name, lost(name, task))));
    return refused.entrySet().stream()
        .map(one -> "`" + one.getKey() + "` is left out: " + one.getValue().problem())
        .toList();
  }

  /** {@link Dormancy} then keeps even what is refused from being lost. */
  private static boolean runsNowhere(Context context) {
    return context.trials(context.when(context.binder())).isEmpty();
  }

  /** What a task that is not translated would have set. */
  static Map<String, Definition> lostWith(Task task) {
    return Maps.toMap(valuesOf(task).keySet(), name -> lost(name, task));
  }

  static Definition lost(String fact, Task task) {
    return new Definition.Lost(
        "it reads `" + fact + "`, which " + task.origin().place() + " sets",
        "translate that task first");
  }

  private static Map<String, Value> valuesOf(Task task) {
    Map<String, Value> values = new LinkedHashMap<>(task.action().arguments());
    values.remove("cacheable");
    values.replaceAll(
        (name, value) ->
            Trees.literal(value)
                .filter(text -> text.matches("(?i)true|false|yes|no"))
                .<Value>map(text -> Trees.scalar(Ascii.toLowerCase(text)))
                .orElse(value));
    return values;
  }

  private static Runnable prepare(Task task, String name, Value written) {
    if (Templates.isTemplate(name)) {
      throw new Untranslatable("the name of its fact is a template", "write the name out");
    }
    Context context = task.context();
    Optional<Definition> unwritten =
        context
            .project()
            .definitions()
            .leftOut(new Entry(Text.literal(name, written.position()), written))
            .or(() -> FileChoice.asFact(written, task));
    if (unwritten.isPresent()) {
      return () -> context.hosts().forEach(host -> host.set(name, unwritten.get()));
    }
    if (task.loopKey().isPresent()) {
      Definition fact = LoopedFact.of(task, name, written);
      return () -> context.hosts().forEach(host -> host.set(name, fact));
    }
    Binder binder = context.binder();
    Value value = binder.value(Definitions.asAnsiblePrints(written));
    Context otherwise =
        context.without(
            one ->
                !one.settled()
                    && Trees.string(one.expression())
                        .strip()
                        .matches(Pattern.quote(name) + " +is +(?:not +|un)defined"));
    List<HostVariables> lacking =
        context.hosts().stream()
            .filter(host -> context.scope().find(name, host).isEmpty())
            .toList();
    boolean isDefault =
        otherwise.conditions().size() < context.conditions().size() && !binder.isPartial(name);
    List<String> when = (isDefault ? otherwise : context).when(binder);
    if (when.stream().anyMatch(Changes::areIn)) {
      throw Changes.unreadable();
    }
    if (value instanceof Text text
        && Changes.areIn(text.text())
        && context.conditions().isEmpty()) {
      // Only a condition can ask for changes, so each reader gets the expression itself.
      Reads.Replacement code = Reads.Replacement.of(Jinja.operandOf(text));
      Definition fact = new Definition.Registered(read -> code);
      return () -> context.hosts().forEach(host -> host.set(name, fact));
    }
    Definition.Given.Form form = Definition.Given.Form.SETTLED;
    if (!when.isEmpty()) {
      // With no earlier value, it comes to a name that nothing defines.
      Optional<String> earlier = isDefault ? Optional.empty() : binder.earlier(name);
      value =
          Trees.expression(
              operandOf(value, name, context)
                  + " if "
                  + Jinja.operand(Jinja.allOf(when))
                  + " else "
                  + earlier.orElse(name + "_unset"));
      form =
          earlier.isPresent() && binder.isCertain(name)
              ? form
              : Definition.Given.Form.SETTLED_PARTIAL;
    }
    Definition fact =
        (isDefault ? context.target().defaults() : context.target().variables())
            .define(name, value, form);
    return () -> (isDefault ? lacking : context.hosts()).forEach(host -> host.set(name, fact));
  }

  private static String operandOf(Value value, String fact, Context context) {
    return Jinja.hasTags(value)
        ? context.variableFor(fact + "_value", value)
        : Jinja.operandOf(value);
  }
}
