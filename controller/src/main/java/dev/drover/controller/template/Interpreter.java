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
import com.hubspot.jinjava.lib.tag.IfTag;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.tree.output.RenderedOutputNode;
import com.hubspot.jinjava.tree.parse.ExpressionToken;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/**
 * Jinjava's interpreter, made to stop at the first error and to take its expressions from {@link
 * ExpressionParser}. Names are kept in {@link Locals}, not in its context. One is costly to make,
 * so idle ones are kept.
 */
final class Interpreter extends JinjavaInterpreter {
  private static final Jinjava JINJAVA = configure();
  private static final Deque<Interpreter> IDLE = new ConcurrentLinkedDeque<>();

  private @Nullable Program program;
  private @Nullable Evaluation evaluation;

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
    try {
      return interpreter.textOf(nodes);
    } catch (OutputTooBigException e) {
      throw Limits.tooMuchText();
    } catch (InterpretException e) {
      // Jinjava wraps whatever passes through a tag.
      if (e.getCause() != null) {
        Throwables.throwIfUnchecked(e.getCause());
      }
      throw new TemplateFailure(e.getLineNumber(), "cannot read this tag", "check its spelling");
    } finally {
      interpreter.program = null;
      interpreter.evaluation = null;
      IDLE.push(interpreter);
    }
  }

  Program program() {
    return requireNonNull(program);
  }

  Evaluation evaluation() {
    return requireNonNull(evaluation);
  }

  String textOf(List<Node> nodes) {
    StringBuilder text = new StringBuilder();
    renderInto(text, nodes);
    return text.toString();
  }

  void renderInto(StringBuilder text, List<Node> nodes) {
    for (Node node : nodes) {
      text.append(node.render(this).getValue());
      Limits.requireCharacters(text.length());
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
    jinjava.registerTag(new SetTag());
    jinjava.registerTag(new MacroTag());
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
