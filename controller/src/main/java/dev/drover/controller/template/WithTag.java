package dev.drover.controller.template;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.tag.Tag;
import com.hubspot.jinjava.tree.TagNode;
import java.util.HashMap;
import java.util.Map;

/** Jinja's {@code with}, whose names, and all that its body sets, end with it. */
final class WithTag implements Tag {
  private static final long serialVersionUID = 1L;

  @Override
  public String getName() {
    return "with";
  }

  @Override
  public String interpret(TagNode tag, JinjavaInterpreter running) {
    Interpreter interpreter = (Interpreter) running;
    Evaluation evaluation = interpreter.evaluation();
    evaluation.moveTo(tag.getLineNumber());
    Map<String, Object> values = new HashMap<>();
    interpreter
        .program()
        .assignments(tag.getHelpers())
        .forEach((name, value) -> values.put(name, evaluation.value(value)));
    return evaluation.within(
        evaluation.locals(),
        locals -> {
          values.forEach(locals::set);
          return interpreter.textOf(tag.getChildren());
        });
  }
}
