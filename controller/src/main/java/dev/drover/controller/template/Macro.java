package dev.drover.controller.template;

import com.hubspot.jinjava.tree.TagNode;
import java.util.List;
import java.util.Map;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;

/** A macro. It sees the names of the place where it was defined, and none of its caller's. */
final class Macro {
  private final TagNode tag;
  private final ExpressionParser.Heading heading;
  private final Program program;
  private final Evaluation home;
  private final Locals surroundings;

  Macro(TagNode tag, Program program, Evaluation home) {
    this.tag = tag;
    this.heading = program.heading(tag.getHelpers());
    this.program = program;
    this.home = home;
    this.surroundings = home.locals();
  }

  String name() {
    return heading.name();
  }

  Object call(Arguments<Object> arguments) {
    Map<String, Object> given =
        new Signature(name(), heading.parameters(), 0, false).bind(arguments);
    int line = home.line();
    String text =
        home.rendering()
            .callMacro(
                () -> home.placing(() -> home.within(surroundings, locals -> run(given, locals))));
    home.moveTo(line);
    return text;
  }

  /** A default is computed at each call, and may read the other parameters. */
  private String run(Map<String, Object> given, Locals locals) {
    home.moveTo(tag.getLineNumber());
    locals.set("varargs", List.of());
    locals.set("kwargs", Map.of());
    heading
        .parameters()
        .forEach(name -> locals.set(name, given.getOrDefault(name, new Undefined(name))));
    for (Map.Entry<String, AstNode> usual : heading.defaults().entrySet()) {
      if (!given.containsKey(usual.getKey())) {
        locals.set(usual.getKey(), home.value(usual.getValue()));
      }
    }
    return Interpreter.run(program, tag.getChildren(), home);
  }

  @Override
  public String toString() {
    return "<Macro '" + name() + "'>";
  }
}
