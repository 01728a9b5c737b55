package dev.drover.controller.template;

import dev.drover.controller.spelling.Suggestions;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * The value of a name that has none. It can be passed along, tested and defaulted; any other use is
 * a mistake.
 *
 * @param written the expression that came to nothing
 * @param key the last name or index in it, which may have been computed
 * @param defined the names that are there instead
 */
record Undefined(String written, String key, Supplier<Collection<String>> defined) {
  private static final Pattern OF_A_PLAY =
      Pattern.compile("(ansible_)?play_\\w+|playbook_dir|role_(name|path)|inventory_(dir|file)");

  /** What {@code a if b} gives when it is false. As in Jinja, it also passes for empty text. */
  static final Undefined NO_ELSE = new Undefined("... if ...");

  Undefined(String written) {
    this(written, written, List::of);
  }

  Mistake mistake() {
    String problem = "`" + written + "` is undefined";
    if (OF_A_PLAY.matcher(written).matches()) {
      return new Mistake(
          problem, "Drover has no plays: use `groups` for nodes, and relative paths");
    }
    String detail =
        Suggestions.nearest(key, defined.get())
            .orElse(written.endsWith(key) ? "" : "there is no `" + key + "`");
    return new Mistake(
        problem,
        detail,
        written.startsWith("ansible_")
            ? "docs/templates.md lists Ansible's names that exist; a probe can ask for other facts"
            : "define it, or add `| default(...)`");
  }
}
