package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.play.Context;
import dev.drover.controller.ansible.source.Logic;
import dev.drover.controller.ansible.source.Systems;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.variable.Binder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells when a task's conditions cannot hold where an agent runs. What it cannot prove, it denies.
 */
final class OtherSystems {
  private static final String FACT = "(?:os_family|system|distribution)";
  private static final String SYSTEM = "['\"]" + Systems.OTHERS + "['\"]";
  private static final Pattern COMPARISON =
      Pattern.compile(
          ("(?:(?<variable>ansible_%1$s)|ansible_facts(?:\\.%1$s|\\[['\"]%1$s['\"]]))(?:\\s*\\|\\s*lower)?"
                  + "(?:\\s*==\\s*%2$s|\\s+in\\s*\\[\\s*%2$s(?:\\s*,\\s*%2$s)*\\s*])")
              .formatted(FACT, SYSTEM));

  private OtherSystems() {}

  static boolean areAllThatRun(Context context) {
    Binder binder = context.binder();
    return context.conditions().stream()
        .flatMap(condition -> Trees.literal(condition.expression()).stream())
        .anyMatch(code -> excludesNodes(code.strip(), binder));
  }

  private static boolean excludesNodes(String code, Binder binder) {
    List<String> alternatives = Logic.alternatives(code);
    if (alternatives.size() > 1) {
      return alternatives.stream().allMatch(part -> excludesNodes(part, binder));
    }
    List<String> demands = Logic.demands(code);
    if (demands.size() > 1) {
      return demands.stream().anyMatch(part -> excludesNodes(part, binder));
    }
    Matcher comparison = COMPARISON.matcher(Logic.bare(code));
    return comparison.matches()
        && (comparison.group("variable") == null || !binder.isSet(comparison.group("variable")));
  }
}
