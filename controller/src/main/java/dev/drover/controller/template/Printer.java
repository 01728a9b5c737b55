package dev.drover.controller.template;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Prints values as Python does, except that a {@link Scalar} keeps its spelling. */
final class Printer {
  private static final Pattern PLAIN_NUMBER = Pattern.compile("-?(0|[1-9][0-9]*)(\\.[0-9]+)?");

  private final StringBuilder out = new StringBuilder();

  private Printer() {}

  /** What {@code {{ value }}} prints: as in Ansible, nothing for none. */
  static String output(Object value) {
    return value == None.NONE ? "" : text(value);
  }

  /** Python's {@code str}. */
  static String text(Object value) {
    if (Values.defined(value) instanceof String text) {
      return text;
    }
    return value instanceof Long || value instanceof Scalar ? value.toString() : literal(value);
  }

  /** A boolean, a number or none, spelt so that JSON and every version of YAML read it alike. */
  static String portable(Object value) {
    Object plain = Values.plain(value);
    if (plain instanceof Boolean || plain == None.NONE) {
      return plain == None.NONE ? "null" : plain.toString();
    }
    return PLAIN_NUMBER.matcher(text(value)).matches() ? text(value) : text(plain);
  }

  /** Python's {@code repr}. */
  static String literal(Object value) {
    Printer printer = new Printer();
    printer.append(value);
    return printer.out.toString();
  }

  private void append(Object value) {
    if (Values.defined(value) instanceof String text) {
      appendQuoted(text);
    } else if (value instanceof Tuple tuple) {
      appendItems("(", tuple, tuple.size() == 1 ? ",)" : ")");
    } else if (value instanceof List<?> list) {
      appendItems("[", list, "]");
    } else if (value instanceof Map<?, ?> map) {
      appendEntries(map);
    } else if (value instanceof Boolean flag) {
      out.append(flag ? "True" : "False");
    } else if (value instanceof Double real) {
      out.append(fraction(real));
    } else {
      out.append(Values.isNumber(value) || value instanceof Macro ? value : "None");
    }
    Limits.requireCharacters(out.length());
  }

  private void appendItems(String open, List<?> items, String close) {
    out.append(open);
    String separator = "";
    for (Object item : items) {
      out.append(separator);
      append(item);
      separator = ", ";
    }
    out.append(close);
  }

  private void appendEntries(Map<?, ?> map) {
    out.append('{');
    String separator = "";
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      out.append(separator);
      append(entry.getKey());
      out.append(": ");
      append(entry.getValue());
      separator = ", ";
    }
    out.append('}');
  }

  private void appendQuoted(String text) {
    char quote = text.contains("'") && !text.contains("\"") ? '"' : '\'';
    out.append(quote);
    for (int index = 0; index < text.length(); index++) {
      char c = text.charAt(index);
      if (c == quote || c == '\\') {
        out.append('\\').append(c);
      } else if (Character.isISOControl(c)) {
        out.append(
            switch (c) {
              case '\n' -> "\\n";
              case '\r' -> "\\r";
              case '\t' -> "\\t";
              default -> "\\x%02x".formatted((int) c);
            });
      } else {
        out.append(c);
      }
    }
    out.append(quote);
  }

  private static String fraction(double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value).replace("Infinity", "inf").toLowerCase(Locale.ROOT);
    }
    BigDecimal digits = BigDecimal.valueOf(value).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent < -4 || exponent >= 16) {
      String mantissa = digits.movePointLeft(exponent).stripTrailingZeros().toPlainString();
      return String.format(Locale.ROOT, "%se%+03d", mantissa, exponent);
    }
    return digits.toPlainString() + (digits.scale() > 0 ? "" : ".0");
  }
}
