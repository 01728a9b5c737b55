package dev.drover.controller.template;

import static java.util.Objects.requireNonNullElse;

import dev.drover.common.MeteredText;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;

/** The filters that take Python's regular expressions. */
final class Regexes {
  /** Escapes, so that they are skipped, and what Java spells in another way. */
  private static final Pattern PYTHON_SYNTAX =
      Pattern.compile(
          "\\\\.|\\(\\?P<(\\w+)>|\\(\\?P=(\\w+)\\)|\\{(?![0-9]+(?:,[0-9]*)?})(,[0-9]+})?");

  private static final Pattern REFERENCE = Pattern.compile("\\\\(?:([0-9]{1,2})|g<(\\w+)>|(.))");
  private static final Pattern SPECIAL = Pattern.compile("[()\\[\\]{}?*+\\-|^$\\\\.&~#\\s]");

  /** How often a search may look at a character: this, and ten times for each that there is. */
  private static final int MAX_LOOKS = 50_000_000;

  private Regexes() {}

  static void addTo(Builtins filters) {
    filters.add("regex_escape", "", call -> SPECIAL.matcher(call.text()).replaceAll("\\\\$0"));
    filters.add("regex_search", "pattern ...", Regexes::search);
    filters.add("regex_findall", "pattern multiline? ignorecase?", Regexes::findAll);
    filters.add(
        "regex_replace", "pattern replacement? ignorecase? multiline? count?", Regexes::replace);
  }

  /** Matches a call's subject against its {@code pattern}. */
  static Matcher matcher(Call call) {
    int flags =
        Pattern.UNIX_LINES
            | Pattern.UNICODE_CHARACTER_CLASS
            | (call.flag("ignorecase") ? Pattern.CASE_INSENSITIVE : 0)
            | (call.flag("multiline") ? Pattern.MULTILINE : 0);
    try {
      return Pattern.compile(forJava(call.text("pattern")), flags).matcher(metered(call.text()));
    } catch (PatternSyntaxException e) {
      throw new Mistake(
          "a regular expression is not valid",
          e.getDescription(),
          "correct it, or pass literal text through `regex_escape`");
    }
  }

  private static CharSequence metered(String text) {
    int[] looks = {0};
    return new MeteredText(
        text,
        () -> {
          if (++looks[0] > MAX_LOOKS + 10L * text.length()) {
            throw new Mistake("a regular expression takes too long", "avoid nested repetition");
          }
        });
  }

  private static String forJava(String pattern) {
    return PYTHON_SYNTAX
        .matcher(pattern)
        .replaceAll(
            token -> {
              if (token.group(1) != null) {
                return "(?<" + groupName(token.group(1)) + ">";
              }
              if (token.group(2) != null) {
                return "\\\\k<" + groupName(token.group(2)) + ">";
              }
              if (token.group(3) != null) {
                return "{0$3";
              }
              return switch (token.group()) {
                case "{" -> "\\\\{";
                case "\\Z" -> "\\\\z";
                default -> "$0";
              };
            });
  }

  /** Java allows no underscore in a group's name. */
  private static String groupName(String name) {
    return name.replace("_", "U95");
  }

  private static Object search(Call call) {
    Matcher match = matcher(call);
    if (!match.find()) {
      return None.NONE;
    }
    List<Object> references = call.rest().positional();
    return references.isEmpty()
        ? match.group()
        : references.stream().map(reference -> expand(Printer.text(reference), match)).toList();
  }

  private static List<Object> findAll(Call call) {
    List<Object> found = new ArrayList<>();
    for (Matcher match = matcher(call); match.find(); ) {
      List<String> groups =
          IntStream.rangeClosed(Math.min(1, match.groupCount()), match.groupCount())
              .mapToObj(match::group)
              .map(group -> requireNonNullElse(group, ""))
              .toList();
      found.add(groups.size() == 1 ? groups.get(0) : new Tuple(groups));
    }
    return found;
  }

  private static String replace(Call call) {
    String replacement = call.text("replacement", "");
    int most = call.integer("count", 0);
    Matcher match = matcher(call);
    StringBuilder text = new StringBuilder();
    for (int count = 0; (most == 0 || count < most) && match.find(); count++) {
      match.appendReplacement(text, Matcher.quoteReplacement(expand(replacement, match)));
      Limits.requireCharacters(text.length());
    }
    return match.appendTail(text).toString();
  }

  /** A replacement with its {@code \1}, {@code \g<name>} and {@code \n} filled in. */
  private static String expand(String replacement, Matcher match) {
    return REFERENCE
        .matcher(replacement)
        .replaceAll(
            reference ->
                Matcher.quoteReplacement(
                    reference.group(3) == null
                        ? group(match, requireNonNullElse(reference.group(1), reference.group(2)))
                        : switch (reference.group(3)) {
                          case "n" -> "\n";
                          case "t" -> "\t";
                          case "\\" -> "\\";
                          default -> reference.group();
                        }));
  }

  private static String group(Matcher match, String name) {
    try {
      return requireNonNullElse(
          name.matches("[0-9]+")
              ? match.group(Integer.parseInt(name))
              : match.group(groupName(name)),
          "");
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new Mistake("the regular expression has no such group", name, "count its parentheses");
    }
  }
}
