package dev.drover.controller.ansible.module;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.play.Changed;
import dev.drover.controller.ansible.play.Context;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Logic;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Conditions on whether earlier tasks changed something, which become triggers. */
final class Changes {
  /** Stands in conditions for the changes of registered tasks. No manifest ever holds it. */
  private static final String NAME = "_changes";

  private static final Pattern MENTION = Pattern.compile("(?<![\\w.])" + NAME + "\\.of(\\d+)");
  private static final Pattern AS_BOOLEAN = Pattern.compile("(\\(_*\\)|[\\w.]+)\\s*\\|\\s*bool");
  private static final Pattern PATH = Pattern.compile("\\.(?:dest|path)\\b");

  private static final String ALWAYS = "true";

  /**
   * What makes a task run.
   *
   * @param provisos the conditions of those resources whose change does not always count
   */
  record Triggers(List<Declaration> resources, Map<Declaration, String> provisos) {}

  private final List<List<Declaration>> registered = new ArrayList<>();

  /** Reads the result of a task that has become these entries. */
  Function<Reads.Read, Reads.Replacement> readerOf(Call call) {
    List<Declaration> declarations = List.copyOf(call.declarations);
    String change = NAME + ".of" + registered.size();
    registered.add(declarations);
    return read -> {
      Matcher path = PATH.matcher(read.rest());
      if (path.lookingAt() && !call.loops() && declarations.get(0).kind().isPath()) {
        return new Reads.Replacement(Jinja.operandOf(declarations.get(0).name()), path.end());
      }
      return new Reads.Replacement(change, Changed.lengthIn(read).orElseThrow(Changes::unreadable));
    };
  }

  /** Takes out of {@code when} the conditions that ask for changes. */
  Triggers take(
      List<String> when, List<Declaration> notifiers, Context context, Consumer<String> notes) {
    List<String> asking = when.stream().filter(Changes::areIn).toList();
    if (asking.isEmpty()) {
      return new Triggers(notifiers, Map.of());
    }
    Map<Declaration, Set<String>> conditions = new LinkedHashMap<>();
    for (List<String> way : waysOf(Jinja.allOf(asking))) {
      List<String> changes = way.stream().filter(Changes::areIn).distinct().toList();
      List<String> others = way.stream().filter(part -> !areIn(part)).toList();
      String proviso = others.isEmpty() ? ALWAYS : Jinja.allOf(others);
      Matcher change = MENTION.matcher(String.join(" and ", changes));
      if (changes.isEmpty()) {
        requireFalse(proviso, context, notes);
      } else if (change.matches() && isKnownBeforeARun(proviso, context)) {
        for (Declaration resource : registered.get(Integer.parseInt(change.group(1)))) {
          conditions.computeIfAbsent(resource, unused -> new LinkedHashSet<>()).add(proviso);
        }
      } else {
        throw unreadable();
      }
    }
    if (!notifiers.isEmpty()) {
      throw unreadable();
    }
    when.removeAll(asking);
    return new Triggers(
        List.copyOf(conditions.keySet()),
        Maps.transformValues(
            Maps.filterValues(conditions, any -> !any.contains(ALWAYS)),
            any -> any.stream().map(Jinja::operand).collect(joining(" or "))));
  }

  private static boolean isKnownBeforeARun(String condition, Context context) {
    List<Value> reads =
        context.project().meanings().behind(Trees.expression(condition), context.hosts());
    refuseIn(reads);
    return Probe.readBy(reads).isEmpty();
  }

  /** The ways in which a condition can hold, each as the parts that must all do so. */
  private static List<List<String>> waysOf(String condition) {
    String code = Logic.bare(condition);
    if (!areIn(code)) {
      return List.of(List.of(code));
    }
    Matcher cast = AS_BOOLEAN.matcher(Logic.outline(code));
    if (cast.matches()) {
      return waysOf(code.substring(0, cast.end(1)));
    }
    List<String> alternatives = Logic.alternatives(code);
    if (alternatives.size() > 1) {
      return alternatives.stream().flatMap(part -> waysOf(part).stream()).toList();
    }
    List<String> demands = Logic.demands(code);
    if (demands.size() == 1) {
      return List.of(demands);
    }
    return Lists.cartesianProduct(demands.stream().map(Changes::waysOf).toList()).stream()
        .map(ways -> ways.stream().flatMap(List::stream).toList())
        .toList();
  }

  /** Where it held, the task would run on every apply. */
  private static void requireFalse(String condition, Context context, Consumer<String> notes) {
    if (context.project().preview().truth(context.hosts(), condition).orElse(true)) {
      throw unreadable();
    }
    if (!Reads.namesIn(Trees.expression(condition)).isEmpty()) {
      notes.accept("only a change makes it run, even if `" + condition + "` turns true");
    }
  }

  static boolean areIn(String code) {
    return MENTION.matcher(code).find();
  }

  /** Only a condition may ask for a change. */
  static void refuseIn(List<Value> values) {
    if (values.stream().anyMatch(value -> Reads.namesIn(value).contains(NAME))) {
      throw unreadable();
    }
  }

  static Untranslatable unreadable() {
    return new Untranslatable(
        "it reads the result of an earlier task, and a manifest is compiled before anything runs",
        "ask with a probe, or react with `on_change`");
  }
}
