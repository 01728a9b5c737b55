package dev.drover.controller.template;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Every filter, and the code of those that choose between values and convert them. */
final class Filters {
  private static final Set<String> TRUE_WORDS = Set.of("yes", "on", "true", "1");
  private static final Pattern SIZE =
      Pattern.compile("(?i)\\s*([0-9]*\\.?[0-9]+)\\s*([KMGTP]?)(?:i?B)?\\s*");

  static final Builtins ALL = new Builtins("filter");

  static {
    ALL.add("default d", "default_value? boolean?", Filters::orDefault);
    ALL.add("mandatory", "msg?", Filters::mandatory);
    ALL.add("ternary", "true_val false_val none_val?", Filters::ternary);
    ALL.add("type_debug", "", call -> Values.typeName(call.value()));
    ALL.add("bool", "", Filters::toBoolean);
    ALL.add("int", "default? base?", Filters::toInteger);
    ALL.add("float", "default?", Filters::toFraction);
    ALL.add("string", "", Call::text);
    ALL.add("abs", "", Filters::absolute);
    ALL.add("round", "precision? method?", Filters::round);
    ALL.add("pow", "y", call -> Operators.apply("**", toFraction(call), call.value("y")));
    ALL.add("human_to_bytes", "", Filters::toBytes);
    ALL.add("random", "start? step? seed?", SeededRandom::choose);
    ALL.add("shuffle", "seed?", SeededRandom::shuffle);
    TextFilters.addTo(ALL);
    Regexes.addTo(ALL);
    AddressFilters.addTo(ALL);
    ListFilters.addTo(ALL);
    MapFilters.addTo(ALL);
    Encodings.addTo(ALL);
    Json.addTo(ALL);
    YamlFilters.addTo(ALL);
  }

  private Filters() {}

  private static Object orDefault(Call call) {
    boolean missing =
        call.subject() instanceof Undefined
            || (call.flag("boolean") && !Values.isTrue(call.value()));
    return missing ? call.arguments().getOrDefault("default_value", "") : call.value();
  }

  private static Object mandatory(Call call) {
    if (call.subject() instanceof Undefined undefined && call.has("msg")) {
      throw new Mistake(
          "`" + undefined.written() + "` is mandatory", call.text("msg"), "define it");
    }
    return call.value();
  }

  private static Object ternary(Call call) {
    String choice = Values.isTrue(call.value()) ? "true_val" : "false_val";
    boolean none = call.value() == None.NONE && call.has("none_val");
    return call.arguments().getOrDefault(none ? "none_val" : choice, None.NONE);
  }

  static Object toBoolean(Call call) {
    if (call.value() instanceof String text) {
      return TRUE_WORDS.contains(text.toLowerCase(Locale.ROOT));
    }
    return call.value() == None.NONE ? None.NONE : Values.equal(call.value(), 1L);
  }

  private static Object toInteger(Call call) {
    if (call.value() instanceof String text) {
      int base = call.integer("base", 10);
      if (base < Character.MIN_RADIX || base > Character.MAX_RADIX) {
        throw new Mistake("`int` has no such base", "use one from 2 to 36");
      }
      String digits = base == 10 ? text.strip() : text.strip().replaceFirst("^0[xXoO]", "");
      Long whole = Longs.tryParse(digits, base);
      if (whole != null) {
        return whole;
      }
    }
    return numberIn(call.value())
        .<Object>map(number -> decimal(number).toBigInteger().longValueExact())
        .orElse(call.arguments().getOrDefault("default", 0L));
  }

  private static Object toFraction(Call call) {
    return numberIn(call.value())
        .<Object>map(Number::doubleValue)
        .orElse(call.arguments().getOrDefault("default", 0.0));
  }

  private static Optional<Number> numberIn(Object value) {
    // Java reads `5d` and `5f` as numbers.
    if (value instanceof String text && text.strip().matches("[-+.0-9eE]+")) {
      return Optional.ofNullable(Doubles.tryParse(text.strip()));
    }
    return Values.isNumber(value) ? Optional.of(Values.number(value)) : Optional.empty();
  }

  private static Object absolute(Call call) {
    Number number = Values.number(call.value());
    return number.doubleValue() < 0 ? Operators.apply("-", 0L, number) : number;
  }

  private static Object round(Call call) {
    Number number = Values.number(call.value());
    int places = Math.max(-400, Math.min(400, call.integer("precision", 0)));
    String method = call.text("method", "common");
    if (method.equals("common")) {
      BigDecimal rounded = decimal(number).setScale(places, RoundingMode.HALF_EVEN);
      return number instanceof Long ? (Object) rounded.longValueExact() : rounded.doubleValue();
    }
    double scale = Math.pow(10, places);
    return switch (method) {
      case "ceil" -> Math.ceil(number.doubleValue() * scale) / scale;
      case "floor" -> Math.floor(number.doubleValue() * scale) / scale;
      default -> throw new Mistake("`round` has no such method", "use common, ceil or floor");
    };
  }

  /** The exact value, as Python rounds that and not the digits that it prints. */
  static BigDecimal decimal(Number number) {
    if (!Double.isFinite(number.doubleValue())) {
      throw new ArithmeticException("infinite");
    }
    return number instanceof Long whole
        ? BigDecimal.valueOf(whole)
        : new BigDecimal(number.doubleValue());
  }

  private static Object toBytes(Call call) {
    Matcher size = SIZE.matcher(call.text());
    if (!size.matches()) {
      throw new Mistake("`human_to_bytes` got no size", call.text(), "write one such as 512M");
    }
    String unit = size.group(2).toUpperCase(Locale.ROOT);
    int power = unit.isEmpty() ? 0 : "KMGTP".indexOf(unit) + 1;
    return Math.round(Double.parseDouble(size.group(1)) * Math.pow(1024, power));
  }
}
