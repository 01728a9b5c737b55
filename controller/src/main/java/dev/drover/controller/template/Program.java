package dev.drover.controller.template;

import com.hubspot.jinjava.tree.ExpressionNode;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.tree.parse.ExpressionToken;
import dev.drover.controller.template.Segments.Kind;
import dev.drover.controller.template.Segments.Segment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;

/** A template with tags, as Jinjava's tree. Its branches are all checked, taken or not. */
final class Program implements Function<Evaluation, String> {
  private static final Pattern TAG_NAME = Pattern.compile("[-+]?\\s*(\\w*)");
  private static final Set<String> TAGS =
      Set.of(
          "if",
          "elif",
          "else",
          "endif",
          "for",
          "endfor",
          "set",
          "endset",
          "macro",
          "endmacro",
          "filter",
          "endfilter",
          "with",
          "endwith",
          "include",
          "import",
          "from",
          "do");

  private final Map<String, AstNode> expressions = new ConcurrentHashMap<>();
  private final Map<String, ExpressionParser.Loop> loops = new ConcurrentHashMap<>();
  private final Map<String, Map<String, AstNode>> assignments = new ConcurrentHashMap<>();
  private final Map<String, ExpressionParser.Assignment> sets = new ConcurrentHashMap<>();
  private final Map<String, ExpressionParser.Heading> headings = new ConcurrentHashMap<>();
  private final Node root;

  Program(List<Segment> segments) {
    segments.stream().filter(segment -> segment.kind() == Kind.TAG).forEach(Program::checkTagName);
    root = Interpreter.parseTree(Segments.forJinjava(segments));
    root.getChildren().forEach(this::check);
  }

  @Override
  public String apply(Evaluation evaluation) {
    return Interpreter.run(this, root.getChildren(), evaluation);
  }

  AstNode expression(String source) {
    return expressions.computeIfAbsent(source, ExpressionParser::expression);
  }

  ExpressionParser.Loop loop(String source) {
    return loops.computeIfAbsent(source, ExpressionParser::loop);
  }

  Map<String, AstNode> assignments(String source) {
    return assignments.computeIfAbsent(source, ExpressionParser::assignments);
  }

  ExpressionParser.Assignment assignment(String source) {
    return sets.computeIfAbsent(source, ExpressionParser::assignment);
  }

  ExpressionParser.Heading heading(String source) {
    return headings.computeIfAbsent(source, ExpressionParser::heading);
  }

  private static void checkTagName(Segment tag) {
    Matcher name = TAG_NAME.matcher(tag.body());
    if (name.lookingAt() && !TAGS.contains(name.group(1))) {
      throw new TemplateFailure(
          tag.line(),
          "there is no tag `" + name.group(1) + "`",
          "use if, elif, else, for, set, macro, filter, with, include, import, from, do or raw");
    }
  }

  private void check(Node node) {
    try {
      if (node instanceof ExpressionNode) {
        expression(((ExpressionToken) node.getMaster()).getExpr());
      } else if (node instanceof TagNode tag) {
        checkTag(tag);
      }
    } catch (Mistake e) {
      throw e.at(node.getLineNumber(), false);
    }
    node.getChildren().forEach(this::check);
  }

  private void checkTag(TagNode tag) {
    String name = tag.getName();
    String parent = tag.getParent().getName();
    String clause = tag.getHelpers();
    boolean placed = parent.equals("if") || (parent.equals("for") && name.equals("else"));
    if ((name.equals("else") || name.equals("elif")) && !placed) {
      throw new Mistake("`" + name + "` has no `if` before it", "add one, or remove it");
    }
    if (name.equals("else") && !clause.isBlank()) {
      throw new Mistake("`else` takes no condition", "write `elif`");
    }
    if (name.equals("for")) {
      loop(clause);
    } else if (FileClause.TAGS.contains(name)) {
      expression(FileClause.parse(name, clause).file());
    } else if (name.equals("with")) {
      assignments(clause);
    } else if (name.equals("filter")) {
      expression(FilterTag.expression(clause));
    } else if (name.equals("set")) {
      assignment(clause);
    } else if (name.equals("macro")) {
      heading(clause);
    } else if (name.equals("if") || name.equals("elif") || name.equals("do")) {
      expression(clause);
    }
  }
}
