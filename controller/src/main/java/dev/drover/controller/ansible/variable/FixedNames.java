package dev.drover.controller.ansible.variable;

import com.google.common.base.Splitter;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Untranslatable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The reads whose names cannot be rewritten. Each such variable keeps its name, or the task is
 * refused.
 */
record FixedNames(Binder binder, Meanings meanings, List<String> underWay) {
  /** Through {@code hostvars}, a name means what the inventory or a fact says. */
  void keepThoseOfOtherHosts(String template) {
    if (template.contains("hostvars")) {
      Jinja.pieces(template).stream()
          .filter(Jinja.Piece::isCode)
          .flatMap(piece -> Splitter.onPattern("\\W+").splitToStream(piece.code()))
          .distinct()
          .filter(word -> template.matches("(?s).*[.'\"]" + word + "\\b.*"))
          .forEach(this::keepForOtherHosts);
    }
  }

  /**
   * Keeps each name that one which is computed could come to. Ansible renders nothing that is
   * {@code raw}.
   */
  void keepComputed(Pattern pattern, boolean raw) {
    for (String name :
        binder.names().filter(pattern.asMatchPredicate()).distinct().sorted().toList()) {
      if (raw && isATemplate(name)) {
        throw new Untranslatable(
            "through `vars` it may read `" + name + "`, whose template Ansible would not render",
            "use `lookup('vars', ...)`");
      }
      if (!underWay.contains(name)
          && (binder.isPartial(name) || !binder.variable(name).equals(name))) {
        throw new Untranslatable(
            "it computes the name `"
                + name
                + "`, which conditions or other tasks give several meanings",
            "keep those values in a map");
      }
      if (binder.readsAProbe(name)) {
        throw new Untranslatable(
            "it computes the name `" + name + "`, which holds a probe's answer",
            "write that name out");
      }
    }
  }

  private void keepForOtherHosts(String name) {
    for (HostVariables host : meanings.hosts()) {
      Binder plain = binder.fromOutside(host);
      boolean kept =
          host.facts.containsKey(name)
              ? isSharedFact(name, plain)
              : !host.inventory.containsKey(name)
                  || Builtins.isGiven(name)
                  || underWay.contains(name)
                  || plain.variable(name).equals(name);
      if (!kept) {
        throw new Untranslatable(
            "through `hostvars` it reads `" + name + "`, which a play or a task changes",
            "give that value a name of its own in the inventory");
      }
    }
  }

  /** Other nodes see a fact that keeps its name, and that no probe has a part in. */
  private static boolean isSharedFact(String name, Binder plain) {
    return plain.definitionOf(name).orElse(null) instanceof Definition.Given
        && !plain.isPartial(name)
        && plain.variable(name).equals(name)
        && !plain.readsAProbe(name);
  }

  private boolean isATemplate(String name) {
    return binder.definitionsOf(name).keySet().stream()
        .flatMap(Optional::stream)
        .anyMatch(
            found ->
                found instanceof Definition.Given given
                    && given.form.isLazy()
                    && given.value.templated());
  }
}
