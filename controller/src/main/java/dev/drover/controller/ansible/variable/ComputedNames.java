package dev.drover.controller.ansible.variable;

import com.google.common.base.Splitter;
import dev.drover.controller.ansible.source.Logic;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Untranslatable;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads through {@code vars[...]} and {@code lookup('vars', ...)}. A manifest has both, so it is
 * enough that each variable that they could name keeps its name there.
 */
final class ComputedNames {
  private static final Pattern LOOKUP =
      Pattern.compile("\\s*\\(\\s*['\"](?:ansible\\.builtin\\.)?vars['\"]\\s*,");

  private ComputedNames() {}

  /** The pattern of the names that a read could come to, if it is such a read. */
  static Optional<Pattern> patternOf(Reads.Read read) {
    Matcher lookup = LOOKUP.matcher(read.rest());
    if (read.name().equals("lookup") && lookup.lookingAt()) {
      return Optional.of(patternOf(read.rest().substring(lookup.end())));
    }
    return read.name().equals("vars") && read.rest().startsWith("[")
        ? Optional.of(patternOf(read.rest().substring(1)))
        : Optional.empty();
  }

  /** {@code code} starts with the name's expression, of which only a row of parts is followed. */
  private static Pattern patternOf(String code) {
    String outline =
        Logic.outline(code).replaceFirst("(?s),(?=\\s*default\\b).*|(?<![\\[(_])[\\])].*", "");
    StringBuilder pattern = new StringBuilder();
    int start = 0;
    for (String part : Splitter.onPattern("[~+]").split(outline)) {
      String written = code.substring(start, start + part.length()).strip();
      pattern.append(written.matches("'\\w*'|\"\\w*\"") ? written.replaceAll("\\W", "") : ".*");
      start += part.length() + 1;
    }
    if (pattern.toString().matches("[.*_]*")
        || pattern.toString().startsWith("ansible_")
        || outline.matches("(?s).*(?:,|\\b(?:if|or|and)\\b).*")) {
      throw new Untranslatable(
          "it computes the name of a variable, which could be any, or a fact's",
          "keep those values in a map");
    }
    return Pattern.compile(pattern.toString());
  }
}
