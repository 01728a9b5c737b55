package dev.drover.controller.manifest.render;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Problems;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Mapping.Entry;
import dev.drover.controller.manifest.tree.Pending;
import dev.drover.controller.manifest.tree.Sequence;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.Outcome;
import dev.drover.controller.template.Scalar;
import dev.drover.controller.template.Scope;
import dev.drover.controller.template.Secret;
import dev.drover.controller.template.Unknown;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders the templates in a tree, in one scope. One that fails is reported, and is pending. */
public final class Renderer {
  private static final Pattern VARIABLE =
      Pattern.compile("(?:\\{\\{)?\\s*(\\w++(?:\\.\\w++)*+)\\s*(?:}})?");

  private final Evaluator evaluator;
  private final Scope scope;
  private final Problems problems;

  public Renderer(Evaluator evaluator, Scope scope, Problems problems) {
    this.evaluator = evaluator;
    this.scope = scope;
    this.problems = problems;
  }

  /** For templates that may never count, as a condition that guards them is not known. */
  public Renderer quiet() {
    return reportingTo(new Problems());
  }

  public Renderer reportingTo(Problems others) {
    return new Renderer(evaluator, scope, others);
  }

  /** A renderer that sees one more name, or another value of one. */
  public Renderer with(String name, Object value) {
    Scope wider =
        new Scope() {
          @Override
          public Collection<String> names() {
            return Stream.concat(Stream.of(name), scope.names().stream()).distinct().toList();
          }

          @Override
          public @Nullable Object find(String wanted) {
            return wanted.equals(name) ? value : scope.find(wanted);
          }
        };
    return new Renderer(evaluator, wider, problems);
  }

  /** Renders every template within a value. */
  public Value render(Value value) {
    if (!value.templated()) {
      return value;
    }
    if (value instanceof Sequence sequence) {
      return new Sequence(sequence.items().stream().map(this::render).toList(), value.position());
    }
    return value instanceof Mapping mapping ? render(mapping, this::render) : outline(value);
  }

  /** Renders a value that is needed before any machine exists. */
  public Value renderNow(Value value, String subject) {
    int reports = problems.reports();
    Value rendered = render(value);
    if (problems.reports() == reports) {
      requireKnown(rendered, subject);
    }
    return rendered;
  }

  /** Reports each part of a value that is pending for no reason that was reported already. */
  public void requireKnown(Value value, String subject) {
    if (value instanceof Mapping mapping) {
      mapping.entries().forEach(entry -> requireKnown(entry.value(), subject));
    } else if (value instanceof Sequence sequence) {
      sequence.items().forEach(item -> requireKnown(item, subject));
    } else if (value instanceof Pending && !problems.hasAny(value.position())) {
      problems.add(
          value.position(),
          subject + " cannot depend on a secret, a fact or an address that the manifest lacks",
          "use variables alone here, and put the rest in a resource");
    }
  }

  /** Renders only as much as tells what kind of value it is and, of a map, its keys. */
  public Value outline(Value value) {
    if (value instanceof Text text && text.templated()) {
      return tree(text, () -> evaluator.value(text, scope));
    }
    if (value instanceof Mapping mapping && mapping.templated()) {
      return render(mapping, UnaryOperator.identity());
    }
    return value;
  }

  private Value render(Mapping mapping, UnaryOperator<Value> values) {
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (Entry entry : mapping.entries()) {
      if (!(text(entry.key()) instanceof Text key)) {
        return new Pending(mapping.position());
      }
      if (entries.put(key.text(), new Entry(key, values.apply(entry.value()))) != null) {
        problems.add(key.position(), key.describe() + " is already a key", "keep one of them");
      }
    }
    return new Mapping(entries.values(), mapping.position());
  }

  /** Renders a template to text, whatever its expressions give. */
  public Value text(Text template) {
    return template.templated() ? tree(template, () -> evaluator.text(template, scope)) : template;
  }

  /** Whether an expression is true, or all of a list of them. */
  public Truth test(Value condition) {
    Truth all = Truth.TRUE;
    for (Value each : condition.flattened()) {
      all = all.and((all == Truth.UNKNOWN ? quiet() : this).testOne(each));
      if (all == Truth.FALSE) {
        break;
      }
    }
    return all;
  }

  private Truth testOne(Value condition) {
    if (Evaluator.toData(condition) instanceof Scalar scalar
        && scalar.value() instanceof Boolean truth) {
      return Truth.of(truth);
    }
    if (condition instanceof Text text && !text.isComputed()) {
      return outcome(
                  () -> evaluator.evaluate(text, templates -> templates.test(text.text(), scope)))
              instanceof Outcome.Known<Boolean> known
          ? Truth.of(known.value())
          : Truth.UNKNOWN;
    }
    if (!(condition instanceof Pending)) {
      problems.add(
          condition.position(),
          "`when` takes an expression that the manifest spells out, not " + condition.describe(),
          "write one such as `facts.os.family == 'debian'`; quote one that holds `: `");
    }
    return Truth.UNKNOWN;
  }

  /** Each {@code item} of a {@code for_each}, unless they are not known. */
  public Optional<List<?>> items(Value loop) {
    try {
      Object data =
          loop instanceof Text text && !text.isComputed()
              ? evaluate(text)
              : Evaluator.toData(render(loop));
      Optional<List<?>> items =
          itemsOf(data instanceof Secret secret ? secret.value() : data, loop);
      return data instanceof Secret
          ? items.map(all -> all.stream().map(Secret::new).toList())
          : items;
    } catch (ManifestException e) {
      problems.addAll(e.problems());
      return Optional.empty();
    }
  }

  private Optional<List<?>> itemsOf(Object data, Value loop) {
    if (data instanceof List<?> list) {
      return Optional.of(list);
    }
    if (data instanceof Map<?, ?> map) {
      return Optional.of(
          map.entrySet().stream().map(entry -> pair(entry.getKey(), entry.getValue())).toList());
    }
    if (data instanceof Scope map) {
      return Optional.of(
          map.names().stream().map(name -> pair(name, requireNonNull(map.find(name)))).toList());
    }
    if (!(data instanceof Unknown)) {
      problems.add(
          loop.position(),
          loop.describe() + " gives neither a list nor a map",
          "give `for_each` a list, or the name of a variable that holds one");
    }
    return Optional.empty();
  }

  private static Map<String, Object> pair(Object key, Object value) {
    return ImmutableMap.of("key", key, "value", value);
  }

  /**
   * A variable is looked up rather than evaluated, so that a secret or an unknown value in one of
   * its items does not spread to all of them.
   */
  private Object evaluate(Text expression) {
    Object variable = lookUp(expression.text());
    return variable != null
        ? variable
        : evaluator
            .evaluate(expression, templates -> templates.evaluate(expression.text(), scope))
            .forScope();
  }

  private @Nullable Object lookUp(String expression) {
    Matcher path = VARIABLE.matcher(expression);
    if (!path.matches()) {
      return null;
    }
    Object found = scope;
    for (String name : Splitter.on('.').split(path.group(1))) {
      if (found instanceof Scope lazy) {
        found = lazy.find(name);
      } else {
        found = found instanceof Map<?, ?> map ? map.get(name) : null;
      }
    }
    return found;
  }

  private <T> Value tree(Text text, Supplier<Outcome<T>> question) {
    if (!(outcome(question) instanceof Outcome.Known<T> known)) {
      return new Pending(text.position());
    }
    Value tree = Evaluator.toTree(known.value(), known.secret(), text.position());
    return text.style() == Text.Style.BLOCK && known.value() instanceof String string
        ? new Text(string, Text.Style.BLOCK, ((Text) tree).nature(), text.position())
        : tree;
  }

  private <T> Outcome<T> outcome(Supplier<Outcome<T>> question) {
    try {
      return question.get();
    } catch (ManifestException e) {
      problems.addAll(e.problems());
      return new Outcome.AfterApply<>();
    }
  }
}
