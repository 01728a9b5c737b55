package dev.drover.controller.template;

import static java.util.stream.Collectors.toCollection;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Filters of lists. Those that treat lists as sets keep the order of the items. */
final class ListFilters {
  private static final Undefined NO_ITEM = new Undefined("an item of an empty list");

  private ListFilters() {}

  static void addTo(Builtins filters) {
    filters.add("list", "", call -> new ArrayList<>(call.list()));
    filters.add("length count", "", call -> Values.size(call.value()));
    filters.add("first", "", call -> item(call.list(), 0));
    filters.add("last", "", call -> item(call.list(), call.list().size() - 1));
    filters.add("join", "d? attribute?", call -> Texts.join(attributes(call), call.text("d", "")));
    filters.add("reverse", "", ListFilters::reverse);
    filters.add("sort", "reverse? case_sensitive? attribute?", call -> sorted(call, sortKey(call)));
    filters.add("min", "case_sensitive? attribute?", call -> least(call, order(sortKey(call))));
    filters.add(
        "max", "case_sensitive? attribute?", call -> least(call, order(sortKey(call)).reversed()));
    filters.add("sum", "attribute? start?", ListFilters::sum);
    filters.add("map", "...", ListFilters::map);
    filters.add("select", "...", call -> select(call, true));
    filters.add("reject", "...", call -> select(call, false));
    filters.add("selectattr", "attribute ...", call -> select(call, true));
    filters.add("rejectattr", "attribute ...", call -> select(call, false));
    filters.add("groupby", "attribute", ListFilters::group);
    filters.add("flatten", "levels? skip_nulls?", ListFilters::flatten);
    filters.add("batch", "linecount", ListFilters::batch);
    filters.add("zip", "...", ListFilters::zip);
    filters.add("zip_longest", "...", ListFilters::zipLongest);
    filters.add("product", "...", ListFilters::product);
    filters.add("unique", "case_sensitive? attribute?", call -> unique(call.list(), sortKey(call)));
    filters.add("union", "b", call -> distinct(both(call)));
    filters.add("intersect", "b", call -> distinct(having(call.list(), call.list("b"), true)));
    filters.add("difference", "b", call -> distinct(having(call.list(), call.list("b"), false)));
    filters.add("symmetric_difference", "b", ListFilters::inOneOnly);
  }

  /** An item's attribute, given as a path with dots. */
  static Object attribute(Object item, Object path) {
    Object value = Values.defined(item);
    for (String name : Splitter.on('.').split(Printer.text(path))) {
      value = Values.member(value, name.matches("[0-9]+") ? Scalar.ofPlain(name) : name);
      if (value == null) {
        return new Undefined("an item's attribute", Printer.text(path), List::of);
      }
    }
    return value;
  }

  /** The subject's items, by a key whose case counts only if the call says so. */
  static List<Object> sorted(Call call, List<?> items, Function<Object, Object> key) {
    Comparator<Object> order = order(key);
    return listOf(items.stream().sorted(call.flag("reverse") ? order.reversed() : order));
  }

  static Object folded(Object value, Call call) {
    return value instanceof String text && !call.flag("case_sensitive")
        ? text.toLowerCase(Locale.ROOT)
        : value;
  }

  private static List<Object> sorted(Call call, Function<Object, Object> key) {
    return sorted(call, call.list(), key);
  }

  private static Function<Object, Object> sortKey(Call call) {
    return item -> folded(chosenPart(item, call), call);
  }

  private static Comparator<Object> order(Function<Object, Object> key) {
    return Comparator.comparing(key, Values::compare);
  }

  private static Object chosenPart(Object item, Call call) {
    return call.has("attribute") ? attribute(item, call.value("attribute")) : item;
  }

  private static List<Object> attributes(Call call) {
    return listOf(call.list().stream().map(item -> chosenPart(item, call)));
  }

  private static Object item(List<?> items, int index) {
    return items.isEmpty() ? NO_ITEM : items.get(index);
  }

  private static Object least(Call call, Comparator<Object> order) {
    return call.list().stream().map(Object.class::cast).min(order).orElse(NO_ITEM);
  }

  private static Object reverse(Call call) {
    return call.value() instanceof String text
        ? Texts.reverse(text)
        : new ArrayList<>(Lists.reverse(call.list()));
  }

  private static Object sum(Call call) {
    return attributes(call).stream()
        .reduce(
            call.arguments().getOrDefault("start", 0L),
            (sum, item) -> Operators.apply("+", sum, item));
  }

  private static List<Object> map(Call call) {
    if (!call.rest().positional().isEmpty()) {
      return listOf(call.list().stream().map(namedFirst(Filters.ALL, call.rest())));
    }
    if (!call.has("attribute")) {
      throw new Mistake("`map` has nothing to do", "name a filter, or write `attribute=NAME`");
    }
    return listOf(
        attributes(call).stream()
            .map(
                value ->
                    value instanceof Undefined
                        ? call.arguments().getOrDefault("default", value)
                        : value));
  }

  private static List<Object> select(Call call, boolean wanted) {
    Function<Object, Object> test =
        call.rest().positional().isEmpty()
            ? Function.identity()
            : namedFirst(Predicates.ALL, call.rest());
    return listOf(
        call.list().stream()
            .filter(item -> Values.isTrue(test.apply(chosenPart(item, call))) == wanted));
  }

  /** The builtin that the first argument names, called with the others. */
  private static Function<Object, Object> namedFirst(Builtins kind, Arguments<Object> arguments) {
    List<Object> positional = arguments.positional();
    Builtin builtin = kind.get(Printer.text(positional.get(0)).replaceFirst(".*\\.", ""));
    Arguments<Object> others =
        new Arguments<>(positional.subList(1, positional.size()), arguments.named());
    return item -> builtin.call(item, others);
  }

  private static List<Object> group(Call call) {
    Map<Object, List<Object>> groups = new TreeMap<>(Values::compare);
    for (Object item : call.list()) {
      groups.computeIfAbsent(chosenPart(item, call), key -> new ArrayList<>()).add(item);
    }
    return listOf(
        groups.entrySet().stream().map(group -> Tuple.pair(group.getKey(), group.getValue())));
  }

  private static List<Object> flatten(Call call) {
    List<Object> flat = new ArrayList<>();
    flatten(
        call.list(),
        call.integer("levels", Integer.MAX_VALUE),
        call.flag("skip_nulls", true),
        flat);
    return flat;
  }

  private static void flatten(List<?> items, int levels, boolean skipNone, List<Object> flat) {
    for (Object item : items) {
      if (item instanceof List<?> inner && levels > 0) {
        flatten(inner, levels - 1, skipNone, flat);
      } else if (!skipNone || item != None.NONE) {
        flat.add(item);
        Limits.requireItems(flat.size());
      }
    }
  }

  private static List<Object> batch(Call call) {
    int size = call.integer("linecount", 0);
    if (size < 1) {
      throw new Mistake("a batch cannot be empty", "make it 1 or more");
    }
    return new ArrayList<>(Lists.partition(new ArrayList<>(call.list()), size));
  }

  private static List<Object> zip(Call call) {
    List<List<?>> lists = allLists(call);
    int length = lists.stream().mapToInt(List::size).min().orElse(0);
    return listOf(
        IntStream.range(0, length)
            .mapToObj(index -> new Tuple(lists.stream().map(list -> list.get(index)).toList())));
  }

  private static List<Object> zipLongest(Call call) {
    List<List<?>> lists = allLists(call);
    Object filler = call.rest().named().getOrDefault("fillvalue", None.NONE);
    int length = lists.stream().mapToInt(List::size).max().orElse(0);
    return listOf(
        IntStream.range(0, length)
            .mapToObj(
                index ->
                    new Tuple(
                        lists.stream()
                            .<Object>map(list -> index < list.size() ? list.get(index) : filler)
                            .toList())));
  }

  private static List<Object> product(Call call) {
    List<List<?>> lists = allLists(call);
    Limits.requireItems(lists.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b));
    return listOf(Lists.<Object>cartesianProduct(lists).stream().map(Tuple::new));
  }

  private static List<List<?>> allLists(Call call) {
    return Stream.concat(Stream.of(call.value()), call.rest().positional().stream())
        .<List<?>>map(Values::list)
        .toList();
  }

  private static List<Object> inOneOnly(Call call) {
    return distinct(having(both(call), having(call.list(), call.list("b"), true), false));
  }

  private static List<Object> both(Call call) {
    return listOf(Stream.concat(call.list().stream(), call.list("b").stream()));
  }

  private static List<Object> having(List<?> items, List<?> others, boolean present) {
    Set<Object> identities = new HashSet<>(Lists.transform(others, Values::identity));
    return listOf(
        items.stream().filter(item -> identities.contains(Values.identity(item)) == present));
  }

  private static List<Object> distinct(List<?> items) {
    return unique(items, Function.identity());
  }

  private static List<Object> unique(List<?> items, Function<Object, Object> key) {
    Set<Object> seen = new HashSet<>();
    return listOf(items.stream().filter(item -> seen.add(Values.identity(key.apply(item)))));
  }

  /** A list that a template may append to. */
  private static List<Object> listOf(Stream<?> items) {
    return items.collect(toCollection(ArrayList::new));
  }
}
