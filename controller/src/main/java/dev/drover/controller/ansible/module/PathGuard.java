package dev.drover.controller.ansible.module;

import com.google.common.base.CharMatcher;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.tree.Value;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A command's {@code creates} or {@code removes}, which may be relative, or a pattern. */
final class PathGuard {
  private static final CharMatcher WILDCARDS = CharMatcher.anyOf("*?[");

  private PathGuard() {}

  /** The field that stands for one of the two arguments. {@code folder} is the task's chdir. */
  static Optional<Map.Entry<String, Value>> take(
      String argument, Optional<Value> folder, Call call) {
    return call.arguments
        .text(argument)
        .map(path -> guardOf(argument, within(folder, path, call), call));
  }

  /** Ansible expands variables and {@code ~}, and starts in a home where there is no chdir. */
  static void requireAbsolute(String argument, Value path, Call call) {
    if (call.preview(path).orElse(Set.of()).stream().anyMatch(text -> !text.matches("/[^$]*"))) {
      throw new Untranslatable(
          "its `" + argument + "` is not an absolute path, or has a `$`",
          "write it as an `unless`");
    }
  }

  private static Value within(Optional<Value> folder, Value path, Call call) {
    Set<String> known = call.preview(path).orElseGet(() -> Set.of(Trees.string(path)));
    boolean relative =
        !known.isEmpty() && known.stream().allMatch(text -> text.matches("[\\w.*].*"));
    return folder
        .filter(base -> relative && !isPattern(base, call))
        .<Value>map(base -> Trees.text(Trees.string(base) + "/" + Trees.string(path)))
        .orElse(path);
  }

  private static Map.Entry<String, Value> guardOf(String argument, Value path, Call call) {
    requireAbsolute(argument, path, call);
    boolean creates = argument.equals("creates");
    if (isPattern(path, call)) {
      // With no separator, the shell expands the wildcards and does nothing else to the text.
      return unless(
          "pattern=%s; IFS=; set -- $pattern; test %s \"$1\""
              .formatted(Words.quote(path), creates ? "-e" : "! -e"));
    }
    return creates ? Map.entry("creates", path) : unless("test ! -e " + Words.quote(path));
  }

  private static boolean isPattern(Value path, Call call) {
    return call.preview(path).orElseGet(() -> Set.of(Jinja.outline(Trees.string(path)))).stream()
        .anyMatch(WILDCARDS::matchesAnyOf);
  }

  private static Map.Entry<String, Value> unless(String line) {
    return Map.entry("unless", Trees.text(line));
  }
}
