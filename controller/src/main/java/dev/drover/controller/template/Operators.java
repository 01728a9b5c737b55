package dev.drover.controller.template;

import static dev.drover.controller.template.Values.isNumber;
import static dev.drover.controller.template.Values.number;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/** Python's operators. Java's expression language would read {@code '1' + 1} as 2. */
final class Operators {
  private Operators() {}

  static Object apply(String operator, Object left, Object right) {
    return Limits.checked(
        switch (operator) {
          case "==" -> Values.equal(left, right);
          case "!=" -> !Values.equal(left, right);
          case "<" -> Values.compare(left, right) < 0;
          case "<=" -> Values.compare(left, right) <= 0;
          case ">" -> Values.compare(left, right) > 0;
          case ">=" -> Values.compare(left, right) >= 0;
          case "in" -> Values.contains(right, left);
          case "not in" -> !Values.contains(right, left);
          case "~" -> Printer.text(left) + Printer.text(right);
          case "+" -> add(Values.defined(left), Values.defined(right));
          case "-" -> arithmetic(left, right, Math::subtractExact, (a, b) -> a - b);
          case "*" -> multiply(left, right);
          case "/" -> number(left).doubleValue() / number(divisor(right)).doubleValue();
          case "//" ->
              arithmetic(left, divisor(right), Math::floorDiv, (a, b) -> Math.floor(a / b));
          case "%" -> remainder(left, right);
          case "**" -> power(left, right);
          default -> throw new IllegalArgumentException(operator);
        });
  }

  /** {@code value[start:stop:step]}, where a bound that was left out is none. */
  static Object slice(Object value, Object start, Object stop, Object step) {
    List<?> items = Values.list(value);
    long stride = step == None.NONE ? 1 : Values.integer(divisor(step));
    long lowest = stride > 0 ? 0 : -1;
    long highest = lowest + items.size();
    long from = start == None.NONE ? (stride > 0 ? lowest : highest) : bound(start, items, lowest);
    long to = stop == None.NONE ? (stride > 0 ? highest : lowest) : bound(stop, items, lowest);
    List<Object> slice = new ArrayList<>();
    for (long index = from; stride > 0 ? index < to : index > to; index += stride) {
      slice.add(items.get((int) index));
    }
    return value instanceof String ? Texts.join(slice, "") : slice;
  }

  private static long bound(Object written, List<?> items, long lowest) {
    long index = Values.integer(written);
    return Math.max(
        lowest, Math.min(index < 0 ? index + items.size() : index, lowest + items.size()));
  }

  private static Object add(Object left, Object right) {
    if (left instanceof String first && right instanceof String second) {
      return first + second;
    }
    if (left instanceof List<?> first && right instanceof List<?> second) {
      List<Object> both = new ArrayList<>(first);
      both.addAll(second);
      return both;
    }
    if (isNumber(left) && isNumber(right)) {
      return arithmetic(left, right, Math::addExact, Double::sum);
    }
    throw new Mistake(
        "cannot add " + Values.describe(left) + " and " + Values.describe(right),
        "join text with `~`, or convert it with `| int`");
  }

  private static Object multiply(Object left, Object right) {
    if (left instanceof String text) {
      return Texts.repeat(text, Values.integer(right));
    }
    if (left instanceof List<?> list) {
      long times = Math.max(0, Values.integer(right));
      Limits.requireItems((double) times * Math.max(1, list.size()));
      List<Object> repeated = new ArrayList<>();
      Collections.nCopies((int) times, list).forEach(repeated::addAll);
      return repeated;
    }
    return right instanceof String || right instanceof List
        ? multiply(/* left= */ right, /* right= */ left)
        : arithmetic(left, right, Math::multiplyExact, (a, b) -> a * b);
  }

  private static Object remainder(Object left, Object right) {
    if (left instanceof String format) {
      return Formats.percent(format, right instanceof Tuple tuple ? tuple : List.of(right));
    }
    return arithmetic(left, divisor(right), Math::floorMod, (a, b) -> a - b * Math.floor(a / b));
  }

  private static Object power(Object base, Object exponent) {
    if (number(exponent).doubleValue() < 0) {
      return Math.pow(number(base).doubleValue(), number(exponent).doubleValue());
    }
    return arithmetic(
        base, exponent, (a, b) -> LongMath.checkedPow(a, Math.toIntExact(b)), Math::pow);
  }

  private static Object divisor(Object value) {
    if (number(value).doubleValue() == 0) {
      throw new Mistake("division by zero", "test the divisor first");
    }
    return value;
  }

  private static Object arithmetic(
      Object left, Object right, LongBinaryOperator whole, DoubleBinaryOperator real) {
    if (number(left) instanceof Long first && number(right) instanceof Long second) {
      return whole.applyAsLong(first, second);
    }
    return real.applyAsDouble(number(left).doubleValue(), number(right).doubleValue());
  }
}
