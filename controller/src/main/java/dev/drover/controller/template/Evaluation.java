package dev.drover.controller.template;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import jinjava.de.odysseus.el.tree.Bindings;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import jinjava.de.odysseus.el.util.SimpleContext;
import org.jspecify.annotations.Nullable;

/**
 * One run of a template or an expression. Every value of the scope comes in through {@link #admit},
 * one level at a time, so nothing secret or unknown can be read unnoticed.
 */
final class Evaluation extends SimpleContext {
  private static final Bindings BINDINGS = new Bindings(null, null, Evaluation::asCondition);

  private final Rendering rendering;
  private final Scope scope;
  private final @Nullable TemplateFile file;

  private Locals locals;
  private Dialect dialect = Dialect.USUAL;
  private int line = 1;

  /**
   * @param inherited the names of the template that includes or imports this one
   */
  Evaluation(
      Rendering rendering, Scope scope, @Nullable TemplateFile file, @Nullable Locals inherited) {
    this.rendering = rendering;
    this.scope = scope;
    this.file = file;
    this.locals = new Locals(inherited);
  }

  /** For an expression that reads no name and no file. */
  static Evaluation ofNothing() {
    Rendering rendering = new Rendering(new Templates(), TemplateFiles.NONE);
    return new Evaluation(rendering, Scope.of(Map.of()), null, null);
  }

  /** The run of another file, which sees this one's names as they are now, or none at all. */
  Evaluation of(TemplateFile other, boolean withContext) {
    return withContext
        ? new Evaluation(rendering, scope, other, locals.snapshot())
        : new Evaluation(rendering, Scope.of(Map.of()), other, null);
  }

  /** The run of another file, which sees the scope but not this template's own names. */
  Evaluation beside(TemplateFile other) {
    return new Evaluation(rendering, scope, other, null);
  }

  /** Runs {@code work}, and says what it came to. */
  <T> Outcome<T> outcome(Function<Evaluation, T> work) {
    try {
      T value = placing(() -> work.apply(this));
      return new Outcome.Known<>(value, rendering.isSecret());
    } catch (UnknownRead e) {
      return new Outcome.AfterApply<>();
    }
  }

  /** Runs {@code work}, whose mistakes are at this template's current line. */
  <T> T placing(Supplier<T> work) {
    try {
      return work.get();
    } catch (Mistake e) {
      throw placed(e.at(line, rendering.isSecret()));
    } catch (TemplateFailure e) {
      throw placed(e);
    } catch (ArithmeticException e) {
      throw placed(
          new TemplateFailure(line, "a number is too large", "use `| float`, or a larger unit"));
    } catch (StackOverflowError e) {
      throw placed(
          new TemplateFailure(line, "a value or a pattern is nested too deeply", "simplify it"));
    }
  }

  /** A failure in a file that must not be named becomes one of the line that reads that file. */
  private RuntimeException placed(TemplateFailure failure) {
    TemplateFailure placed = failure.in(file);
    return file == null || file.nameable()
        ? placed
        : new Mistake(
            "on line " + placed.line() + " of a file that it reads, " + placed.problem(),
            placed.nextStep());
  }

  Object value(AstNode expression) {
    return expression.eval(BINDINGS, this);
  }

  List<Object> values(List<AstNode> expressions) {
    List<Object> values = new ArrayList<>(expressions.size());
    expressions.forEach(expression -> values.add(value(expression)));
    return values;
  }

  /** A variable of the template's own, or one of the scope's that is yet to be admitted. */
  Object peek(String name) {
    Object local = locals.find(name);
    if (local != null) {
      return new Admitted(local);
    }
    Object value = scope.find(name);
    if (value == null && name.equals("vars")) {
      return scope;
    }
    return value != null ? value : new Undefined(name, name, scope::names);
  }

  /** The macro that the template has defined, imported or been included beside. */
  @Nullable Macro macro(String name) {
    return locals.find(name) instanceof Macro macro ? macro : null;
  }

  /** The names of the block that is running. */
  Locals locals() {
    return locals;
  }

  /** Runs a block that is written within {@code outer}. What it sets ends with it. */
  <T> T within(Locals outer, Function<Locals, T> block) {
    Locals before = locals;
    locals = new Locals(outer);
    try {
      return block.apply(locals);
    } finally {
      locals = before;
    }
  }

  /** A value of the scope as an expression sees it. */
  Object admit(Object value) {
    if (value instanceof String || value instanceof Scalar) {
      return value;
    }
    if (value instanceof Admitted admitted) {
      return admitted.value();
    }
    if (value instanceof Secret hidden) {
      rendering.markSecret();
      return admit(hidden.value());
    }
    if (value == Unknown.UNKNOWN) {
      throw new UnknownRead();
    }
    if (value instanceof Unavailable missing) {
      throw new Mistake(missing.problem(), missing.remedy());
    }
    if (value instanceof Scope lazy) {
      return new ScopeMap(lazy, this);
    }
    if (value instanceof Map) {
      return new ScopeMap(Scope.of(Values.map(value)), this);
    }
    if (value instanceof List<?> list) {
      return new ScopeList(list);
    }
    return value instanceof Integer small ? (Object) small.longValue() : value;
  }

  /** A copy that is read to its leaves, and so no longer belongs to this evaluation. */
  Object export(Object value) {
    if (value instanceof List<?> list) {
      step();
      return list.stream().map(this::export).toList();
    }
    if (value instanceof Map<?, ?> map) {
      step();
      Map<Object, Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(key, export(item)));
      return copy;
    }
    return Values.defined(value);
  }

  /** Counts one turn of a loop or one call of a macro. */
  void step() {
    rendering.step();
  }

  Rendering rendering() {
    return rendering;
  }

  Dialect dialect() {
    return dialect;
  }

  void speak(Dialect dialect) {
    this.dialect = dialect;
  }

  int line() {
    return line;
  }

  void moveTo(int line) {
    this.line = line;
  }

  /** Jinjava's {@code or} and {@code if} nodes convert to a boolean, and nothing else does. */
  private static <T> T asCondition(Object value, Class<T> type) {
    return type.cast(Values.isTrue(value));
  }

  /** Ends whatever needed a value that is known after apply. */
  static final class UnknownRead extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnknownRead() {
      super(null, null, false, false);
    }
  }

  /** Already admitted, and still the same object, so that {@code append} can change it. */
  record Admitted(Object value) {}

  private final class ScopeList extends AbstractList<Object> {
    private final List<?> items;

    ScopeList(List<?> items) {
      this.items = items;
    }

    @Override
    public Object get(int index) {
      return admit(items.get(index));
    }

    @Override
    public int size() {
      return items.size();
    }
  }
}
