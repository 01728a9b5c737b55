package dev.drover.controller.template;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.tag.Tag;
import com.hubspot.jinjava.tree.TagNode;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;

/** Jinja's {@code filter}, which passes the text of its body through filters. */
final class FilterTag implements Tag {
  private static final long serialVersionUID = 1L;

  /** The name under which filters find the text of the body. */
  static final String BODY = "_body";

  /** What stands in the tag, as an expression. */
  static String expression(String filters) {
    return BODY + " | " + filters;
  }

  @Override
  public String getName() {
    return "filter";
  }

  @Override
  public String interpret(TagNode tag, JinjavaInterpreter running) {
    Interpreter interpreter = (Interpreter) running;
    AstNode filters = interpreter.program().expression(expression(tag.getHelpers()));
    return Printer.output(filterBody(tag, filters, interpreter));
  }

  static Object filterBody(TagNode tag, AstNode filters, Interpreter interpreter) {
    Evaluation evaluation = interpreter.evaluation();
    return evaluation.within(
        evaluation.locals(),
        locals -> {
          locals.set(BODY, interpreter.textOf(tag.getChildren()));
          evaluation.moveTo(tag.getLineNumber());
          return evaluation.value(filters);
        });
  }
}
