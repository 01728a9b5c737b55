package dev.drover.controller.ansible.source;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Sequence;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.None;
import dev.drover.controller.template.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes templates apart and puts expressions together, without evaluating either. */
public final class Jinja {
  /** A pattern for a string in code. */
  public static final String STRING = "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"";

  private static final Pattern OPENING =
      Pattern.compile(
          "(?s)(\\{#.*?#}|\\{%[-+]?\\s*raw\\s*-?%}.*?\\{%[-+]?\\s*endraw\\s*-?%})|\\{[{%]");
  private static final Pattern DELIMITER = Pattern.compile("(?s)" + STRING + "|%}|[{}]");
  private static final Pattern SIMPLE = Pattern.compile("[\\w.]+|'[^']*'");

  /** What a piece of a template is. Comments and raw blocks are inert. */
  public enum Role {
    TEXT,
    INERT,
    EXPRESSION,
    TAG
  }

  /** A piece of a template, with its delimiters. */
  public record Piece(Role role, String source) {
    public boolean isCode() {
      return role == Role.EXPRESSION || role == Role.TAG;
    }

    /** The code between the delimiters. */
    public String code() {
      return source.substring(2, source.length() - 2).replaceAll("\\A[-+]|-\\z", "").strip();
    }
  }

  private Jinja() {}

  public static List<Piece> pieces(String template) {
    List<Piece> pieces = new ArrayList<>();
    Matcher opening = OPENING.matcher(template);
    int done = 0;
    while (opening.find(done)) {
      boolean inert = opening.group(1) != null;
      int end = inert ? opening.end() : endOfCode(template, opening.end());
      if (end < 0) {
        break;
      }
      Role role = inert ? Role.INERT : opening.group().equals("{{") ? Role.EXPRESSION : Role.TAG;
      pieces.add(new Piece(Role.TEXT, template.substring(done, opening.start())));
      pieces.add(new Piece(role, template.substring(opening.start(), end)));
      done = end;
    }
    pieces.add(new Piece(Role.TEXT, template.substring(done)));
    pieces.removeIf(piece -> piece.source().isEmpty());
    return pieces;
  }

  private static int endOfCode(String template, int start) {
    Matcher next = DELIMITER.matcher(template).region(start, template.length());
    int depth = 0;
    while (next.find()) {
      if (next.group().equals("%}")) {
        return next.end();
      } else if (next.group().equals("{")) {
        depth++;
      } else if (next.group().equals("}") && depth-- == 0) {
        return template.startsWith("}", next.end()) ? next.end() + 1 : -1;
      }
    }
    return -1;
  }

  /** The template with something else in place of each piece that is not plain text. */
  public static String mask(String template, Function<Piece, String> replacement) {
    return pieces(template).stream()
        .map(piece -> piece.role() == Role.TEXT ? piece.source() : replacement.apply(piece))
        .collect(joining());
  }

  /** A text of the same length, in which only what is outside the code can be found. */
  public static String outline(String template) {
    return mask(template, piece -> "_".repeat(piece.source().length()));
  }

  /** Splits a template at a character, but not within its code. */
  public static List<String> split(String template, char separator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (String part : Splitter.on(separator).split(outline(template))) {
      parts.add(template.substring(start, start + part.length()));
      start += part.length() + 1;
    }
    return parts;
  }

  /** What follows the last slash that is not within code. */
  public static String baseName(String template) {
    return template.substring(outline(template).lastIndexOf('/') + 1);
  }

  /** The expression of a template that holds nothing else. */
  public static Optional<String> onlyExpression(String template) {
    List<Piece> pieces = pieces(template.strip());
    return pieces.size() == 1 && pieces.get(0).role() == Role.EXPRESSION
        ? Optional.of(pieces.get(0).code())
        : Optional.empty();
  }

  /** Whether a template anywhere within a value holds more than text and expressions. */
  public static boolean hasTags(Value value) {
    return value.any(
        part ->
            part instanceof Text text
                && text.templated()
                && pieces(text.text()).stream()
                    .anyMatch(piece -> piece.role() == Role.TAG || piece.role() == Role.INERT));
  }

  /** An expression that gives what a value does. */
  public static String expressionOf(Value value) {
    if (value instanceof Sequence list) {
      return list.items().stream().map(Jinja::expressionOf).collect(joining(", ", "[", "]"));
    }
    if (value instanceof Mapping map) {
      return map.entries().stream()
          .map(entry -> expressionOf(entry.key()) + ": " + expressionOf(entry.value()))
          .collect(joining(", ", "{", " }"));
    }
    Text text = (Text) value;
    if (text.templated()) {
      return onlyExpression(text.text()).orElseGet(() -> concatenation(text.text()));
    }
    Object typed = text.style() == Text.Style.PLAIN ? Scalar.ofPlain(text.text()) : text.text();
    if (typed instanceof Scalar scalar) {
      return scalar.value().toString();
    }
    return typed instanceof None ? "none" : quote(text.text());
  }

  /** The same, in a form to which a filter or an operator can be added. */
  public static String operandOf(Value value) {
    return value instanceof Text ? operand(expressionOf(value)) : expressionOf(value);
  }

  public static String operand(String expression) {
    return SIMPLE.matcher(expression).matches() ? expression : "(" + expression + ")";
  }

  /** An expression that is true when all of these are. */
  public static String allOf(List<String> conditions) {
    if (conditions.isEmpty()) {
      return "true";
    }
    return conditions.size() == 1
        ? conditions.get(0)
        : conditions.stream().map(Jinja::operand).collect(joining(" and "));
  }

  public static String quote(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'";
  }

  private static String concatenation(String template) {
    List<String> operands = new ArrayList<>();
    for (Piece piece : pieces(template)) {
      operands.add(
          switch (piece.role()) {
            case TEXT -> quote(piece.source());
            case EXPRESSION -> operand(piece.code());
            case TAG, INERT ->
                throw new Untranslatable(
                    "a value with `{% %}` would have to become part of an expression",
                    "move that value to a variable of its own");
          });
    }
    return String.join(" ~ ", operands);
  }
}
