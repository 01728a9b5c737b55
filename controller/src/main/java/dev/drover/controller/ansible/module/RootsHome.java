package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Value;
import java.util.Set;

/**
 * Paths that start with a {@code ~} that means root's home. Any other home is for the node to know.
 */
final class RootsHome {
  private RootsHome() {}

  /** The path, written out if it is one of those. */
  static Value expand(Value path, Call call) {
    Set<String> texts = call.preview(path).orElse(Set.of());
    if (texts.stream().noneMatch(text -> text.startsWith("~"))) {
      return path;
    }
    String tilde = Identity.becomesRoot(call) ? "^~(root)?(?=/|$)" : "^~root(?=/|$)";
    return path.templated()
        ? Trees.expression(
            "%s | regex_replace('%s', '/root')".formatted(Jinja.operandOf(path), tilde))
        : Trees.text(Trees.string(path).replaceFirst(tilde, "/root"));
  }

  /** The same, where the manifest would take any other {@code ~} for part of a name. */
  static Value require(Value path, Call call) {
    Value expanded = expand(path, call);
    if (call.preview(expanded).orElseGet(() -> Set.of(Trees.string(expanded))).stream()
        .anyMatch(text -> text.startsWith("~"))) {
      throw new Untranslatable(
          "it names a path in a home that only the node knows", "write the whole path");
    }
    return expanded;
  }
}
