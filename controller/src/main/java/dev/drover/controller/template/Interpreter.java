package dev.drover.controller.template;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.InterpretException;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.interpret.MissingEndTagException;
import com.hubspot.jinjava.interpret.OutputTooBigException;
import com.hubspot.jinjava.interpret.TemplateError;
import com.hubspot.jinjava.lib.fn.MacroFunction;
import com.hubspot.jinjava.lib.tag.IfTag;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.tree.output.RenderedOutputNode;
import com.hubspot.jinjava.tree.parse.ExpressionToken;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Jinjava's interpreter, made to stop at the first error and to take its expressions from {@link
 * ExpressionParser}. One is costly to make, so idle ones are kept.
 */
final class Interpreter extends JinjavaInterpreter {
  private static final Jinjava JINJAVA = configure();
  private static final Deque<Interpreter> IDLE = new ConcurrentLinkedDeque<>();

  private @Nullable Program program;
  private @Nullable Evaluation evaluation;
  private int macroDepth;

  private Interpreter() {
    super(JINJAVA, new Context(JINJAVA.getGlobalContext()), JINJAVA.getGlobalConfig());
  }

  static Node parseTree(String source) {
    return new Interpreter().parse(source);
  }

  /** Renders with an interpreter of its own, as a variable may render a template meanwhile. */
  static String run(Program program, List<Node> nodes, Evaluation evaluation) {
    Interpreter idle = IDLE.poll();
    Interpreter interpreter = idle != null ? idle : new Interpreter();
    interpreter.program = program;
    interpreter.evaluation = evaluation;
    evaluation.runIn(interpreter);
    StringBuilder text = new StringBuilder();
    try {
      return unwrapping(
          () -> {
            interpreter.renderInto(text, nodes);
            return text.toString();
          });
    } finally {
      if (!evaluation.isImported()) {
        evaluation.runIn(null);
        interpreter.release();
      }
    }
  }

  Program program() {
    return requireNonNull(program);
  }

  Evaluation evaluation() {
    return requireNonNull(evaluation);
  }

  void renderInto(StringBuilder text, List<Node> nodes) {
    for (Node node : nodes) {
      text.append(node.render(this).getValue());
      Limits.requireCharacters(text.length());
    }
  }

  /** A macro that the template has defined, or has imported under this name. */
  @Nullable Macro macro(String name) {
    MacroFunction defined = getContext().getGlobalMacro(name);
    if (defined != null) {
      return new Macro(this, defined);
    }
    return getContext().get(name) instanceof Macro imported ? imported : null;
  }

  /** What the template has defined at its top level, but for names with a leading underscore. */
  Map<String, Object> exports() {
    Map<String, Object> exports = new TreeMap<>(getContext().getScope());
    getContext()
        .getGlobalMacros()
        .forEach((name, macro) -> exports.put(name, new Macro(this, macro)));
    exports.keySet().removeIf(name -> name.startsWith("_"));
    return exports;
  }

  Object callMacro(MacroFunction macro, Arguments<Object> arguments) {
    evaluation().step();
    if (++macroDepth > Limits.MACRO_DEPTH) {
      throw new Mistake(
          "macros call each other more than " + Limits.MACRO_DEPTH + " deep", "end the recursion");
    }
    Map<String, Object> bound =
        new Signature(macro.getName(), macro.getArguments(), 0, false).bind(arguments);
    macro
        .getDefaults()
        .forEach(
            (name, value) -> bound.putIfAbsent(name, value != null ? value : new Undefined(name)));
    int line = evaluation().line();
    try (var current = closeablePushCurrent(this).get()) {
      Supplier<Object> body =
          () -> macro.doEvaluate(bound, new LinkedHashMap<>(), new ArrayList<>());
      Object text = evaluation().placing(() -> unwrapping(body));
      evaluation().moveTo(line);
      macroDepth--;
      return text;
    }
  }

  @Override
  public Object resolveELExpression(String expression, int line) {
    evaluation().moveTo(line);
    return evaluation().value(program().expression(expression));
  }

  /** Jinjava would note the error and go on to print half a file. */
  @Override
  public void addError(TemplateError error) {
    if (error.getException() instanceof OutputTooBigException) {
      throw Limits.tooMuchText();
    }
    String problem =
        error.getException() instanceof MissingEndTagException missing
            ? "the closing `{% " + missing.getEndTag() + " %}` is missing"
            : "an end tag does not match what is open";
    throw new TemplateFailure(error.getLineno(), problem, "close each tag in turn");
  }

  private void release() {
    program = null;
    evaluation = null;
    macroDepth = 0;
    // An overflow of the stack may have kept a tag from leaving its scope.
    if (getScopeDepth() == 1) {
      getContext().getScope().clear();
      IDLE.push(this);
    }
  }

  /** Jinjava wraps whatever passes through a tag. */
  private static <T> T unwrapping(Supplier<T> rendering) {
    try {
      return rendering.get();
    } catch (OutputTooBigException e) {
      throw Limits.tooMuchText();
    } catch (InterpretException e) {
      if (e.getCause() != null) {
        Throwables.throwIfUnchecked(e.getCause());
      }
      throw new TemplateFailure(
          e.getLineNumber(),
          "cannot read this tag",
          "write `set NAME = VALUE`, with a value for each name, or `macro NAME(PARAMETERS)`");
    }
  }

  private static Jinjava configure() {
    LegacyOverrides asJinja =
        LegacyOverrides.newBuilder()
            .withParseWhitespaceControlStrictly(true)
            .withUseTrimmingForNotesAndExpressions(true)
            .withHandleBackslashInQuotesOnly(true)
            .build();
    Jinjava jinjava =
        new Jinjava(
            JinjavaConfig.newBuilder()
                .withLegacyOverrides(asJinja)
                .withMaxOutputSize(Limits.CHARACTERS)
                .build());
    jinjava.registerTag(new ConditionTag());
    jinjava.registerTag(new LoopTag());
    jinjava.registerTag(new FilterTag());
    jinjava.registerTag(new WithTag());
    FileClause.TAGS.forEach(name -> jinjava.registerTag(new FileTag(name)));
    jinjava.getGlobalContext().setExpressionStrategy(Interpreter::print);
    return jinjava;
  }

  private static RenderedOutputNode print(ExpressionToken token, JinjavaInterpreter interpreter) {
    Object value = interpreter.resolveELExpression(token.getExpr(), token.getLineNumber());
    return new RenderedOutputNode(Printer.output(value));
  }

  /** {@code if}, by Python's idea of what is true. */
  private static final class ConditionTag extends IfTag {
    private static final long serialVersionUID = 1L;

    @Override
    public boolean isPositiveIfElseNode(TagNode tag, JinjavaInterpreter interpreter) {
      return Values.isTrue(interpreter.resolveELExpression(tag.getHelpers(), tag.getLineNumber()));
    }
  }
}
