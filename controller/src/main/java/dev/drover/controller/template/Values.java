package dev.drover.controller.template;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Python's rules for the values of an expression. Its numbers are longs and doubles. */
final class Values {
  private Values() {}

  static Object defined(Object value) {
    if (Undefined.NO_ELSE.equals(value)) {
      return "";
    }
    if (value instanceof Undefined undefined) {
      throw undefined.mistake();
    }
    return value;
  }

  /** A value without the spelling that it had in the manifest. */
  static Object plain(Object value) {
    return value instanceof Scalar scalar ? scalar.value() : value;
  }

  static boolean isTrue(Object value) {
    Object plain = plain(defined(value));
    if (isNumber(plain)) {
      return number(plain).doubleValue() != 0;
    }
    if (plain instanceof String text) {
      return !text.isEmpty();
    }
    return plain != None.NONE && size(plain) > 0;
  }

  /** As in Python, a boolean is a number too. */
  static boolean isNumber(Object value) {
    return value instanceof Number || value instanceof Boolean || value instanceof Scalar;
  }

  static Number number(Object value) {
    Object plain = plain(value);
    if (plain instanceof Boolean flag) {
      return flag ? 1L : 0L;
    }
    if (plain instanceof Number number) {
      return number;
    }
    throw expected("a number", value, "convert text with `| int` or `| float`");
  }

  static long integer(Object value) {
    if (number(value) instanceof Long whole) {
      return whole;
    }
    throw expected("a whole number", value, "convert it with `| int`");
  }

  static List<?> list(Object value) {
    if (value instanceof List<?> list) {
      return list;
    }
    if (value instanceof Map<?, ?> map) {
      return new ArrayList<>(map.keySet());
    }
    if (defined(value) instanceof String text) {
      return text.codePoints().mapToObj(Character::toString).toList();
    }
    throw expected("a list", value, "put a single item in [brackets]");
  }

  @SuppressWarnings("unchecked") // Every key is made text on its way in.
  static Map<String, Object> map(Object value) {
    if (value instanceof Map<?, ?> map) {
      return (Map<String, Object>) map;
    }
    throw expected("a map", value, "check it with `| type_debug`");
  }

  static List<Object> pairs(Map<String, Object> map) {
    List<Object> pairs = new ArrayList<>();
    map.forEach((key, value) -> pairs.add(Tuple.pair(key, value)));
    return pairs;
  }

  static long size(Object value) {
    if (value instanceof String text) {
      return text.codePointCount(0, text.length());
    }
    return value instanceof Map<?, ?> map ? map.size() : list(value).size();
  }

  /** A map's value, or a list's or a text's item, counted from the end if negative. */
  static @Nullable Object member(Object owner, Object key) {
    if (owner instanceof Map<?, ?> map) {
      return map.get(Printer.text(key));
    }
    if ((owner instanceof List || owner instanceof String) && plain(key) instanceof Long index) {
      List<?> items = list(owner);
      long position = index < 0 ? index + items.size() : index;
      return position >= 0 && position < items.size() ? items.get((int) position) : null;
    }
    return null;
  }

  static boolean equal(Object left, Object right) {
    return identity(left).equals(identity(right));
  }

  /** An object whose {@code equals} and {@code hashCode} are Python's for the value. */
  static Object identity(Object value) {
    if (isNumber(value)) {
      Number number = number(value);
      boolean whole = number instanceof Double real && real == Math.rint(real);
      return whole && Math.abs(number.doubleValue()) < 0x1p63
          ? (Number) number.longValue()
          : number;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Values::identity).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(key, identity(item)));
      return copy;
    }
    return defined(value);
  }

  static int compare(Object left, Object right) {
    if (isNumber(left) && isNumber(right)) {
      return identity(left) instanceof Long first && identity(right) instanceof Long second
          ? Long.compare(first, second)
          : Double.compare(number(left).doubleValue(), number(right).doubleValue());
    }
    if (left instanceof String first && right instanceof String second) {
      return first.compareTo(second);
    }
    if (left instanceof List<?> first && right instanceof List<?> second) {
      return Arrays.compare(first.toArray(), second.toArray(), Values::compare);
    }
    throw new Mistake(
        "cannot compare " + describe(left) + " with " + describe(right),
        "convert one with `| int`, or use `is version(...)`");
  }

  static boolean contains(Object container, Object item) {
    if (container instanceof String text) {
      return text.contains(Printer.text(item));
    }
    if (container instanceof Map<?, ?> map) {
      return map.containsKey(Printer.text(item));
    }
    Object wanted = identity(item);
    return list(container).stream().anyMatch(each -> identity(each).equals(wanted));
  }

  /** The name of a value's type in Python. */
  static String typeName(Object value) {
    Object plain = plain(defined(value));
    if (plain instanceof Number) {
      return plain instanceof Long ? "int" : "float";
    }
    if (plain instanceof List) {
      return plain instanceof Tuple ? "tuple" : "list";
    }
    if (plain instanceof Map) {
      return "dict";
    }
    if (plain instanceof String) {
      return "str";
    }
    return plain instanceof Boolean ? "bool" : "NoneType";
  }

  static String describe(Object value) {
    return switch (typeName(value)) {
      case "int" -> "a number";
      case "float" -> "a fraction";
      case "list", "tuple" -> "a list";
      case "dict" -> "a map";
      case "str" -> "text";
      case "bool" -> "a boolean";
      default -> "none";
    };
  }

  static Mistake expected(String wanted, Object found, String nextStep) {
    return new Mistake("expected " + wanted + ", not " + describe(found), nextStep);
  }
}
