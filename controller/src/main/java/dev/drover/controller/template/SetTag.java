package dev.drover.controller.template;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.tag.FlexibleTag;
import com.hubspot.jinjava.lib.tag.Tag;
import com.hubspot.jinjava.objects.Namespace;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.tree.parse.TagToken;
import dev.drover.controller.template.ExpressionParser.Assignment;
import dev.drover.controller.template.ExpressionParser.Target;
import java.util.List;
import java.util.regex.Pattern;

/** Jinja's {@code set}, of names and of a namespace's attributes, to a value or to its body. */
final class SetTag implements Tag, FlexibleTag {
  private static final long serialVersionUID = 1L;
  private static final Pattern WITH_VALUE = Pattern.compile("[^|=]*=");

  @Override
  public String getName() {
    return "set";
  }

  @Override
  public boolean hasEndTag(TagToken token) {
    return !WITH_VALUE.matcher(token.getHelpers()).lookingAt();
  }

  @Override
  public String interpret(TagNode tag, JinjavaInterpreter running) {
    Interpreter interpreter = (Interpreter) running;
    Evaluation evaluation = interpreter.evaluation();
    Assignment assignment = interpreter.program().assignment(tag.getHelpers());
    evaluation.moveTo(tag.getLineNumber());
    Object value =
        assignment.ofBody()
            ? FilterTag.filterBody(tag, assignment.value(), interpreter)
            : evaluation.value(assignment.value());
    List<Target> targets = assignment.targets();
    List<?> values = targets.size() == 1 ? List.of(value) : Values.list(value);
    if (values.size() != targets.size()) {
      throw new Mistake(
          "`set` has " + targets.size() + " names and another number of values",
          "give a value for each name");
    }
    for (int index = 0; index < targets.size(); index++) {
      assign(targets.get(index), values.get(index), evaluation.locals());
    }
    return "";
  }

  private static void assign(Target target, Object value, Locals locals) {
    String attribute = target.attribute();
    if (attribute == null) {
      locals.set(target.name(), value);
    } else if (locals.find(target.name()) instanceof Namespace namespace) {
      namespace.put(attribute, value);
    } else {
      throw new Mistake(
          "`" + target.name() + "` is not a namespace, so `set` cannot change it",
          "make one with `namespace()`, or change a map with `.update()`");
    }
  }
}
