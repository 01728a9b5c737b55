package dev.drover.controller.template;

import com.hubspot.jinjava.el.ext.AstDict;
import dev.drover.controller.spelling.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jinjava.de.odysseus.el.tree.Bindings;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import jinjava.javax.el.ELContext;

/** What each form of expression does when it is evaluated. */
final class Nodes {
  private Nodes() {}

  static AstNode not(AstNode operand) {
    return new Computed(evaluation -> !Values.isTrue(evaluation.value(operand)));
  }

  static AstNode and(AstNode left, AstNode right) {
    return new Computed(
        evaluation -> {
          Object first = evaluation.value(left);
          return Values.isTrue(first) ? evaluation.value(right) : first;
        });
  }

  static AstNode operation(String operator, AstNode left, AstNode right) {
    return new Computed(
        evaluation -> Operators.apply(operator, evaluation.value(left), evaluation.value(right)));
  }

  /** A chain such as {@code a < b < c}, which ends at its first false link. */
  static AstNode comparison(List<AstNode> operands, List<String> operators) {
    return new Computed(
        evaluation -> {
          Object left = evaluation.value(operands.get(0));
          for (int index = 0; index < operators.size(); index++) {
            Object right = evaluation.value(operands.get(index + 1));
            if (!Values.isTrue(Operators.apply(operators.get(index), left, right))) {
              return false;
            }
            left = right;
          }
          return true;
        });
  }

  static AstNode slice(AstNode owner, AstNode start, AstNode stop, AstNode step) {
    return new Computed(
        evaluation ->
            Operators.slice(
                evaluation.value(owner),
                evaluation.value(start),
                evaluation.value(stop),
                evaluation.value(step)));
  }

  static AstDict map(Map<AstNode, AstNode> entries) {
    return new AstDict(entries) {
      @Override
      public Object eval(Bindings bindings, ELContext context) {
        Map<String, Object> map = new LinkedHashMap<>();
        entries.forEach(
            (key, value) ->
                map.put(Printer.text(key.eval(bindings, context)), value.eval(bindings, context)));
        return map;
      }
    };
  }

  static AstNode call(Builtin builtin, AstNode subject, Arguments<AstNode> arguments) {
    return new Computed(
        evaluation ->
            builtin.call(evaluation.value(subject), Arguments.evaluate(arguments, evaluation)));
  }

  static AstNode function(String name, Arguments<AstNode> arguments) {
    return new Computed(
        evaluation -> Functions.call(name, Arguments.evaluate(arguments, evaluation), evaluation));
  }

  /** Only its value tells whether a name stands for an imported template. */
  static AstNode macroOrMethod(AstNode owner, String name, Arguments<AstNode> parsed) {
    return new Computed(
        evaluation -> {
          Object subject = evaluation.value(owner);
          Arguments<Object> arguments = Arguments.evaluate(parsed, evaluation);
          if (!(subject instanceof Library library)) {
            return Methods.ALL.get(name).call(subject, arguments);
          }
          if (library.get(name) instanceof Macro macro) {
            return macro.call(arguments);
          }
          throw new Mistake(
              "the imported template has no macro `" + name + "`",
              Suggestions.remedy(name, library.keySet(), "define it there"));
        });
  }
}
