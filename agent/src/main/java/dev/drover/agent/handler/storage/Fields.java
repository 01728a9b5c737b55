package dev.drover.agent.handler.storage;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The blank-separated, octal-escaped fields of fstab, mountinfo and {@code /proc/swaps}. */
final class Fields {
  private static final Splitter BLANKS =
      Splitter.on(CharMatcher.anyOf(" \t\r\n")).omitEmptyStrings();
  private static final Pattern ESCAPE = Pattern.compile("\\\\([01][0-7]{2})");
  private static final Pattern SPECIAL = Pattern.compile("[\\x00-\\x20\\x7f\\\\]|^#");

  private Fields() {}

  static List<String> split(String line) {
    return split(line, BLANKS);
  }

  /** For the kernel's tables, in which a carriage return is part of a name. */
  static List<String> split(String line, Splitter separator) {
    return separator.splitToStream(line).map(Fields::unescape).toList();
  }

  /** {@code value} as one field, which cannot end the line or start a comment. */
  static String escape(String value) {
    return SPECIAL
        .matcher(value)
        .replaceAll(
            match -> Matcher.quoteReplacement("\\%03o".formatted((int) match.group().charAt(0))));
  }

  private static String unescape(String field) {
    return ESCAPE
        .matcher(field)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(match.group(1), 8))));
  }
}
