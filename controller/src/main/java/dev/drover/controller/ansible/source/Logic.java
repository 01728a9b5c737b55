package dev.drover.controller.ansible.source;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes a condition apart at its {@code and} and {@code or}. */
public final class Logic {
  private static final Pattern STRING = Pattern.compile(Jinja.STRING);

  private Logic() {}

  /** The conditions of which one must hold. It is alone if it has no {@code or}. */
  public static List<String> alternatives(String condition) {
    String code = bare(condition);
    return split(code, "if").size() > 1 ? List.of(code) : split(code, "or");
  }

  /** The conditions that must all hold. It is alone if it is more than a row of {@code and}. */
  public static List<String> demands(String condition) {
    String code = bare(condition);
    List<String> parts = split(code, "(?:if|or)").size() > 1 ? List.of(code) : split(code, "and");
    return parts.size() == 1
        ? parts
        : parts.stream().flatMap(part -> demands(part).stream()).toList();
  }

  /** A condition without the parentheses around all of it. */
  public static String bare(String condition) {
    String code = condition.strip();
    return outline(code).matches("\\(_*\\)") ? bare(code.substring(1, code.length() - 1)) : code;
  }

  /** The operands of a keyword that is in no string and no brackets. */
  private static List<String> split(String code, String keyword) {
    List<String> parts = new ArrayList<>();
    Matcher found = Pattern.compile("(?<![\\w.])" + keyword + "\\b").matcher(outline(code));
    int start = 0;
    while (found.find()) {
      parts.add(code.substring(start, found.start()).strip());
      start = found.end();
    }
    parts.add(code.substring(start).strip());
    return parts;
  }

  /** A text of the same length, with all blanked that is in a string or in brackets. */
  public static String outline(String code) {
    char[] text =
        STRING.matcher(code).replaceAll(found -> "'".repeat(found.group().length())).toCharArray();
    int depth = 0;
    for (int i = 0; i < text.length; i++) {
      char found = text[i];
      depth -= ")]}".indexOf(found) < 0 ? 0 : 1;
      text[i] = depth > 0 ? '_' : found;
      depth += "([{".indexOf(found) < 0 ? 0 : 1;
    }
    return new String(text);
  }
}
