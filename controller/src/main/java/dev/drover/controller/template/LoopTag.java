package dev.drover.controller.template;

import com.google.common.collect.Iterables;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.tag.Tag;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import java.util.ArrayList;
import java.util.List;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import org.jspecify.annotations.Nullable;

/** Jinja's {@code for}. Jinjava's has no {@code if} and no {@code else}, and reads Java beans. */
final class LoopTag implements Tag {
  private static final long serialVersionUID = 1L;

  @Override
  public String getName() {
    return "for";
  }

  @Override
  public String interpret(TagNode tag, JinjavaInterpreter running) {
    Interpreter interpreter = (Interpreter) running;
    Evaluation evaluation = interpreter.evaluation();
    return evaluation.within(evaluation.locals(), locals -> run(tag, locals, interpreter));
  }

  private static String run(TagNode tag, Locals locals, Interpreter interpreter) {
    Evaluation evaluation = interpreter.evaluation();
    ExpressionParser.Loop loop = interpreter.program().loop(tag.getHelpers());
    List<Node> children = tag.getChildren();
    int otherwise = Iterables.indexOf(children, child -> child.getName().equals("else"));
    List<Node> body = otherwise < 0 ? children : children.subList(0, otherwise);
    evaluation.moveTo(tag.getLineNumber());
    List<?> all = Values.list(evaluation.value(loop.items()));
    StringBuilder text = new StringBuilder();
    List<Object> items = chosen(all, loop, locals, evaluation);
    for (int index = 0; index < items.size(); index++) {
      evaluation.moveTo(tag.getLineNumber());
      assign(loop.names(), items.get(index), locals);
      locals.set("loop", new ScopeMap(new Turn(items, index), evaluation));
      interpreter.renderInto(text, body);
    }
    if (items.isEmpty()) {
      locals.clear();
      interpreter.renderInto(text, children.subList(body.size(), children.size()));
    }
    return text.toString();
  }

  private static List<Object> chosen(
      List<?> all, ExpressionParser.Loop loop, Locals locals, Evaluation evaluation) {
    AstNode condition = loop.condition();
    List<Object> chosen = new ArrayList<>();
    for (Object item : all) {
      evaluation.step();
      if (condition != null) {
        assign(loop.names(), item, locals);
      }
      if (condition == null || Values.isTrue(evaluation.value(condition))) {
        chosen.add(item);
      }
    }
    return chosen;
  }

  /** Starts a turn afresh: what one turn sets, the next does not see. */
  private static void assign(List<String> names, Object item, Locals locals) {
    locals.clear();
    List<?> values = names.size() == 1 ? List.of(item) : Values.list(item);
    if (values.size() != names.size()) {
      throw new Mistake(
          "an item does not have the loop's " + names.size() + " values",
          "to loop over a map's keys and values, use `.items()`");
    }
    for (int index = 0; index < names.size(); index++) {
      locals.set(names.get(index), values.get(index));
    }
  }

  /** The {@code loop} variable. */
  private record Turn(List<Object> items, int index) implements Scope {
    @Override
    public List<String> names() {
      return List.of("index", "index0", "revindex", "revindex0", "first", "last", "length");
    }

    @Override
    public @Nullable Object find(String name) {
      int remaining = items.size() - index;
      return switch (name) {
        case "index" -> index + 1;
        case "index0" -> index;
        case "revindex" -> remaining;
        case "revindex0" -> remaining - 1;
        case "first" -> index == 0;
        case "last" -> remaining == 1;
        case "length" -> items.size();
        case "previtem" -> index > 0 ? items.get(index - 1) : null;
        case "nextitem" -> remaining > 1 ? items.get(index + 1) : null;
        default -> null;
      };
    }
  }
}
