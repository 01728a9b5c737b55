package dev.drover.controller.ansible.module;

import static java.util.stream.Collectors.joining;

import dev.drover.controller.ansible.play.Action;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Binder;
import dev.drover.controller.ansible.variable.Definitions;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A module's arguments. Each must be taken or be known to change nothing, or the task is refused.
 */
final class Arguments {
  private final Map<String, Value> left;
  private final String module;
  private final Binder binder;
  private final Function<Value, Optional<Set<String>>> preview;
  private final Consumer<String> notes;

  Arguments(
      Action action,
      Binder binder,
      Function<Value, Optional<Set<String>>> preview,
      Consumer<String> notes) {
    this.left = new LinkedHashMap<>(action.arguments());
    this.module = action.module();
    this.binder = binder;
    this.preview = preview;
    this.notes = notes;
    left.values().removeIf(Value::isNull);
  }

  boolean has(String... names) {
    return Stream.of(names).anyMatch(left::containsKey);
  }

  /** An argument as it was written, under any of its names. */
  Optional<Value> raw(String... names) {
    return Stream.of(names)
        .map(left::remove)
        .filter(Objects::nonNull)
        .reduce((first, last) -> last);
  }

  /** An argument in the manifest's terms. */
  Optional<Value> take(String... names) {
    return raw(names).map(binder::value);
  }

  /** The same, of one that the module reads as text. */
  Optional<Value> text(String... names) {
    return take(names)
        .map(Definitions::asAnsiblePrints)
        .map(
            value ->
                value instanceof Text text
                    ? new Text(text.text(), Text.Style.QUOTED, text.nature(), text.position())
                    : value);
  }

  Value require(String... names) {
    return text(names).orElseThrow(() -> missing(names[0]));
  }

  /** A list, or a text with commas, as one text with a separator between its items. */
  static Value joined(Value list, String separator) {
    if (!list.templated()) {
      return Trees.text(
          Trees.commaList(list).stream().map(Trees::string).collect(joining(separator)));
    }
    String items = list instanceof Text ? "%1$s.split(',') if %1$s is string else %1$s" : "%s";
    return Trees.expression(
        "[%s] | flatten | map('trim') | join(%s)"
            .formatted(items.formatted(Jinja.operandOf(list)), Jinja.quote(separator)));
  }

  /** A text that becomes part of another, so that the manifest must see to its being omitted. */
  Value textOr(Value otherwise, String name) {
    return text(name).map(value -> unlessOmitted(value, otherwise)).orElse(otherwise);
  }

  private static Value unlessOmitted(Value value, Value otherwise) {
    return value instanceof Text text && Jinja.onlyExpression(text.text()).isPresent()
        ? Trees.expression(
            "%2$s if %1$s is none else %1$s"
                .formatted(Jinja.operandOf(value), Jinja.operandOf(otherwise)))
        : value;
  }

  Untranslatable missing(String name) {
    return new Untranslatable("it has no `" + name + "`", "add one");
  }

  /** A boolean that the manifest takes as a field, and so may be a template. */
  Optional<Value> switchOf(String name) {
    return take(name).map(value -> Trees.flag(value).<Value>map(Trees::scalar).orElse(value));
  }

  /** An argument that decides what the task becomes, so that it must come to one word. */
  String choice(String otherwise, String... names) {
    Optional<Value> value = take(names);
    if (value.isEmpty() || !value.get().templated()) {
      return value.map(Trees::string).orElse(otherwise);
    }
    Set<String> words =
        preview
            .apply(unlessOmitted(value.get(), Trees.text(otherwise)))
            .filter(known -> known.stream().map(Arguments::meaningOf).distinct().count() <= 1)
            .orElseThrow(
                () ->
                    new Untranslatable(
                        "its `" + names[0] + "` is not the same for every host and item",
                        "make one task for each value"));
    String word = words.stream().filter(text -> !text.isEmpty()).findFirst().orElse(otherwise);
    notes.accept(
        "`"
            + names[0]
            + "` no longer follows its variable"
            + (word.isEmpty() ? "" : ", and is always " + word));
    return word;
  }

  private static String meaningOf(String word) {
    return Trees.flag(Trees.text(word)).map(String::valueOf).orElse(word);
  }

  boolean flag(boolean otherwise, String... names) {
    String word = choice(String.valueOf(otherwise), names);
    return Trees.flag(Trees.text(word)).orElseThrow(() -> unsupported(names[0], word));
  }

  /** Accepts a boolean only with the value that changes nothing. */
  void expect(boolean usual, String... names) {
    if (flag(usual, names) != usual) {
      throw unsupported(names[0], String.valueOf(!usual));
    }
  }

  /** Takes arguments that do not bear on the state that the task leaves. */
  void ignore(String... names) {
    Stream.of(names).forEach(left::remove);
  }

  /** The {@code state} field for something that is present unless it is absent. */
  Optional<Value> presence() {
    Optional<Value> state = take("state");
    if (state.isPresent() && state.get().templated()) {
      for (String word : preview.apply(state.get()).orElse(Set.of())) {
        if (!Set.of("present", "absent", "").contains(word)) {
          throw unsupported("state", word);
        }
      }
      return state;
    }
    String word = state.map(Trees::string).orElse("present");
    return switch (word) {
      case "present", "installed" -> Optional.empty();
      case "absent", "removed" -> Optional.of(Trees.text("absent"));
      default -> throw unsupported("state", word);
    };
  }

  Untranslatable unsupported(String name, String value) {
    return new Untranslatable(
        "Drover has nothing like `" + name + ": " + value + "` of `" + module + "`",
        "do without it, or use a guarded command");
  }

  /** Refuses what nothing took, unless it is a variable that is empty everywhere. */
  void finish() {
    left.forEach(
        (name, value) -> {
          if (!value.templated()
              || preview
                  .apply(binder.value(value))
                  .filter(Set.of("", "{}")::containsAll)
                  .isEmpty()) {
            throw new Untranslatable(
                "Drover has nothing like `" + name + "` of `" + module + "`",
                "do without it, or use a guarded command");
          }
          notes.accept("`" + name + "` is left out, as its variable is empty");
        });
  }
}
