package dev.drover.controller.template;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.tag.Tag;
import com.hubspot.jinjava.tree.TagNode;

/** Jinja's {@code macro}. Jinjava's macros see their caller's names. */
final class MacroTag implements Tag {
  private static final long serialVersionUID = 1L;

  @Override
  public String getName() {
    return "macro";
  }

  @Override
  public String interpret(TagNode tag, JinjavaInterpreter running) {
    Interpreter interpreter = (Interpreter) running;
    Macro macro = new Macro(tag, interpreter.program(), interpreter.evaluation());
    interpreter.evaluation().locals().set(macro.name(), macro);
    return "";
  }
}
