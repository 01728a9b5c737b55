package dev.drover.controller.manifest.schema;

import dev.drover.common.Durations;
import dev.drover.controller.manifest.tree.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers, with their units. Each method throws {@link Failure}. */
final class Quantities {
  private static final Pattern WHOLE = Pattern.compile("\\+?(\\d{1,10})(?:\\.0)?");
  private static final Pattern MODE = Pattern.compile("(?:0o?)?([0-7]{3,4})");
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,18}(?:\\.\\d{1,9})?) ?(?:([kmgtp])(ib|i|b|)|b)");

  /** One fewer than a long holds, which leaves room to round up. */
  private static final int MAX_SIZE_BITS = 62;

  private Quantities() {}

  static int whole(Text text, int least, int most) {
    Matcher number = WHOLE.matcher(text.text());
    long value = number.matches() ? Long.parseLong(number.group(1)) : -1;
    if (value < least || value > most) {
      String range = most == Integer.MAX_VALUE ? " up" : " to " + most;
      throw Formats.isNot(
          text, "a number that fits here", "write a whole one from " + least + range);
    }
    return (int) value;
  }

  static int mode(Text text) {
    Matcher digits = MODE.matcher(text.text());
    if (!digits.matches()) {
      throw Formats.isNot(text, "a mode", "write three or four octal digits, such as 644");
    }
    return Integer.parseInt(digits.group(1), 8);
  }

  /** As libvirt has it, {@code G} and {@code GiB} are powers of 1024, and {@code GB} of 1000. */
  static long size(Text text) {
    Matcher size = SIZE.matcher(text.text());
    if (size.matches()) {
      String prefix = size.group(2);
      int power = prefix == null ? 0 : "kmgtp".indexOf(prefix.toLowerCase(Locale.ROOT)) + 1;
      BigDecimal base = BigDecimal.valueOf("b".equalsIgnoreCase(size.group(3)) ? 1000 : 1024);
      BigInteger bytes = new BigDecimal(size.group(1)).multiply(base.pow(power)).toBigInteger();
      if (bytes.signum() > 0 && bytes.bitLength() <= MAX_SIZE_BITS) {
        return bytes.longValue();
      }
    }
    throw Formats.isNot(text, "a size", "write a number above 0 and a unit, such as 512MiB or 20G");
  }

  static long duration(Text text) {
    long millis = Durations.parse(text.text()).orElse(Duration.ZERO).toMillis();
    if (millis == 0) {
      throw Formats.isNot(
          text, "a duration", "write a number above 0 and a unit, such as 90s or 1h30m");
    }
    return millis;
  }
}
