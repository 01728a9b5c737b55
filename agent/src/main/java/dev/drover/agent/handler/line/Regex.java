package dev.drover.agent.handler.line;

import dev.drover.common.Failure;
import dev.drover.common.MeteredText;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A user's regular expression, tried on one line at a time, with a limit on the work it may take.
 */
final class Regex {
  private static final long MAX_STEPS = 50_000_000;
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:([1-9])|g<(\\d{1,2})>|([\\\\t]))");
  private static final Pattern CLASS_OR_BACKSLASH = Pattern.compile("\\\\\\\\|\\[[^]]*]");

  private final String field;
  private final Pattern pattern;
  private long steps;

  Regex(String field, String expression) {
    this.field = field;
    String text = Edit.oneLine(field, expression);
    if (CLASS_OR_BACKSLASH.matcher(text).replaceAll("").contains("\\n")) {
      throw new Failure("`" + field + "` looks for a line break", "match within one line");
    }
    try {
      pattern = Pattern.compile(text, Pattern.UNIX_LINES);
    } catch (PatternSyntaxException e) {
      throw new Failure(
          "`" + field + "` is no regular expression: " + e.getDescription(), "mend it", e);
    }
  }

  boolean isIn(String line) {
    return bounded(() -> pattern.matcher(new MeteredText(line, this::step)).find());
  }

  /** The index of the last line that matches, or -1. */
  int lastIn(List<String> lines) {
    int index = lines.size() - 1;
    while (index >= 0 && !isIn(lines.get(index))) {
      index--;
    }
    return index;
  }

  /** Replaces each match. Only {@code \1}, {@code \g<1>}, {@code \t} and {@code \\} are special. */
  String replaceAll(String line, String template) {
    Matcher matcher = pattern.matcher(new MeteredText(line, this::step));
    return bounded(() -> matcher.replaceAll(match -> expand(template, match)));
  }

  private static String expand(String template, MatchResult match) {
    return Matcher.quoteReplacement(
        ESCAPE
            .matcher(template)
            .replaceAll(escape -> Matcher.quoteReplacement(meaning(escape, match))));
  }

  private static String meaning(MatchResult escape, MatchResult match) {
    if (escape.group(3) != null) {
      return escape.group(3).equals("t") ? "\t" : "\\";
    }
    int group = Integer.parseInt(Objects.requireNonNullElse(escape.group(1), escape.group(2)));
    if (group > match.groupCount()) {
      throw new Failure("`match` has no group " + group, "mend `match` or `replace`");
    }
    return Objects.requireNonNullElse(match.group(group), "");
  }

  private <T> T bounded(Supplier<T> search) {
    try {
      return search.get();
    } catch (StackOverflowError e) {
      throw tooCostly();
    }
  }

  private Failure tooCostly() {
    return new Failure("`" + field + "` takes too long on this file", "avoid nested repetition");
  }

  private void step() {
    if (++steps > MAX_STEPS) {
      throw tooCostly();
    }
  }
}
