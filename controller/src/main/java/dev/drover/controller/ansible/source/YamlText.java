package dev.drover.controller.ansible.source;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Sequence;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.Scalar;
import dev.drover.controller.template.Templates;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Writes trees as YAML in which text stays text, to Drover and to any reader of YAML 1.1. */
public final class YamlText {
  private static final int WIDTH = 100;
  private static final Pattern WORDS =
      Pattern.compile("[A-Za-z_/][\\w./@+=~%()'<>!|*^$ -]*+(?::[\\w/][\\w./@+=~%*:-]*+)?(?<! )");
  private static final Pattern ADDRESS = Pattern.compile("\\d+(?:\\.\\d+){3}|\\.\\./[\\w./-]+");
  private static final CharMatcher UNPRINTABLE =
      CharMatcher.javaIsoControl().or(CharMatcher.anyOf("\u2028\u2029\ufeff\ufffe\uffff"));

  private YamlText() {}

  /** The lines of {@code key: value}. */
  public static List<String> entry(String key, Value value) {
    return behind(flow(Trees.text(key)) + ":", value);
  }

  /** The lines of an item of a list. */
  public static List<String> item(Value value) {
    if (value instanceof Mapping map && !map.names().isEmpty() && !fits("-", map)) {
      List<String> lines = new ArrayList<>(indented(entries(map)));
      lines.set(0, "- " + lines.get(0).stripLeading());
      return lines;
    }
    return behind("-", value);
  }

  public static List<String> entries(Mapping map) {
    return map.entries().stream()
        .flatMap(entry -> behind(flow(entry.key()) + ":", entry.value()).stream())
        .toList();
  }

  public static List<String> indented(List<String> lines) {
    return lines.stream().map(line -> line.isEmpty() ? line : "  " + line).toList();
  }

  /** A text as comment lines, whatever it holds. */
  public static List<String> comment(String text) {
    return text.lines()
        .map(line -> ("# " + UNPRINTABLE.replaceFrom(line, ' ')).stripTrailing())
        .toList();
  }

  /** A value on one line. Two values that mean the same give the same text. */
  public static String flow(Value value) {
    if (value instanceof Sequence list) {
      return list.items().stream().map(YamlText::flow).collect(joining(", ", "[", "]"));
    }
    if (value instanceof Mapping map) {
      return map.entries().stream()
          .map(entry -> flow(entry.key()) + ": " + flow(entry.value()))
          .collect(joining(", ", "{", "}"));
    }
    return value instanceof Text text ? tag(text) + scalar(text) : "null";
  }

  private static List<String> behind(String start, Value value) {
    List<String> lines = new ArrayList<>();
    if (value instanceof Text text && suitsABlock(text.text())) {
      lines.add(start + " " + tag(text) + (text.text().endsWith("\n") ? "|" : "|-"));
      lines.addAll(indented(text.text().lines().toList()));
    } else if (value instanceof Mapping map && !map.names().isEmpty() && !fits(start, map)) {
      lines.add(start);
      lines.addAll(indented(entries(map)));
    } else if (value instanceof Sequence list && !list.items().isEmpty() && !fits(start, list)) {
      lines.add(start);
      list.items().forEach(item -> lines.addAll(indented(item(item))));
    } else {
      lines.add(start + " " + flow(value));
    }
    return lines;
  }

  private static boolean fits(String start, Value value) {
    boolean nested =
        value.any(
            part ->
                (part instanceof Mapping && !part.equals(value))
                    || (part instanceof Text text && text.text().contains("\n")));
    return !nested && start.length() + flow(value).length() < WIDTH;
  }

  private static boolean suitsABlock(String text) {
    return text.contains("\n")
        && !Character.isWhitespace(text.charAt(0))
        && !text.endsWith("\n\n")
        && isPrintable(CharMatcher.anyOf("\n\t").removeFrom(text));
  }

  private static boolean isPrintable(String text) {
    return text.codePoints().allMatch(YamlText::isPrintable);
  }

  private static boolean isPrintable(int character) {
    return !Character.isBmpCodePoint(character)
        || !(UNPRINTABLE.matches((char) character) || Character.isSurrogate((char) character));
  }

  private static String tag(Text text) {
    return !text.templated() && Templates.isTemplate(text.text()) ? "!raw " : "";
  }

  private static String scalar(Text value) {
    String text = value.text();
    boolean typed = !(Scalar.ofPlain(text) instanceof String);
    if (typed && value.style() == Text.Style.PLAIN) {
      return text.isEmpty() ? "null" : text;
    }
    if (!typed && (WORDS.matcher(text).matches() || ADDRESS.matcher(text).matches())) {
      return text;
    }
    if (isPrintable(text) && CharMatcher.anyOf("\\\"").matchesAnyOf(text)) {
      return "'" + text.replace("'", "''") + "'";
    }
    return text.codePoints().mapToObj(YamlText::escaped).collect(joining("", "\"", "\""));
  }

  private static String escaped(int character) {
    return switch (character) {
      case '\n' -> "\\n";
      case '\t' -> "\\t";
      case '"', '\\' -> "\\" + (char) character;
      default ->
          isPrintable(character) ? Character.toString(character) : "\\u%04x".formatted(character);
    };
  }
}
