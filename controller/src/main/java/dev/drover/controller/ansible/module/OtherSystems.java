package dev.drover.controller.ansible.module;

import com.google.common.base.Splitter;
import dev.drover.controller.ansible.play.Context;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.variable.Binder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells when a task's conditions cannot hold on Linux. What it cannot prove, it denies. */
final class OtherSystems {
  private static final String FACT = "(?:os_family|system|distribution)";
  private static final String SYSTEM =
      "['\"](?i:Windows|Win32NT|Darwin|MacOSX|(?:Free|Open|Net)BSD|DragonFly)['\"]";
  private static final Pattern COMPARISON =
      Pattern.compile(
          ("(?:(?<variable>ansible_%1$s)|ansible_facts(?:\\.%1$s|\\[['\"]%1$s['\"]]))(?:\\s*\\|\\s*lower)?"
                  + "(?:\\s*==\\s*%2$s|\\s+in\\s*\\[\\s*%2$s(?:\\s*,\\s*%2$s)*\\s*])")
              .formatted(FACT, SYSTEM));
  private static final Pattern STRING = Pattern.compile(Jinja.STRING);

  private OtherSystems() {}

  static boolean areAllThatRun(Context context) {
    Binder binder = context.binder(Optional.empty());
    return context.conditions().stream()
        .flatMap(condition -> Trees.literal(condition.expression()).stream())
        .anyMatch(code -> excludesLinux(code.strip(), binder));
  }

  private static boolean excludesLinux(String code, Binder binder) {
    if (split(code, "if").size() > 1) {
      return false;
    }
    List<String> alternatives = split(code, "or");
    if (alternatives.size() > 1) {
      return alternatives.stream().allMatch(part -> excludesLinux(part, binder));
    }
    List<String> demands = split(code, "and");
    if (demands.size() > 1) {
      return demands.stream().anyMatch(part -> excludesLinux(part, binder));
    }
    if (outline(code).matches("\\(_*\\)")) {
      return excludesLinux(code.substring(1, code.length() - 1).strip(), binder);
    }
    Matcher comparison = COMPARISON.matcher(code);
    return comparison.matches()
        && (comparison.group("variable") == null || !binder.isSet(comparison.group("variable")));
  }

  /** The operands of a keyword that is in no string and no brackets. */
  private static List<String> split(String code, String keyword) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (String part : Splitter.onPattern("\\b" + keyword + "\\b").split(outline(code))) {
      parts.add(code.substring(start, start + part.length()).strip());
      start += part.length() + keyword.length();
    }
    return parts;
  }

  /** A text of the same length, with all blanked that is in a string or in brackets. */
  private static String outline(String code) {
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
