package dev.drover.controller.ansible.module;

import com.google.common.base.CharMatcher;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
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
        .map(path -> guardOf(argument, within(folder, path, call), isPattern(path, call), call));
  }

  /** Ansible expands variables and {@code ~}, and starts in a home where there is no chdir. */
  static void requireAbsolute(String argument, Value path, Call call) {
    if (textsOf(path, call).stream().anyMatch(text -> !text.matches("[/\\x00][^$]*"))) {
      throw new Untranslatable(
          "its `" + argument + "` is not an absolute path, or has a `$`",
          "write it as an `unless`");
    }
  }

  private static Value within(Optional<Value> folder, Value path, Call call) {
    Set<String> texts = textsOf(path, call);
    if (folder.isEmpty()
        || isPattern(folder.get(), call)
        || texts.stream().allMatch(text -> text.startsWith("/"))
        || texts.stream().anyMatch(text -> text.matches("~.*|.*\\$.*|"))) {
      return path;
    }
    // Where a template decides, the path may turn out to be absolute.
    return Trees.string(path).startsWith("{")
        ? Trees.expression(
            Jinja.expressionOf(Trees.list(List.of(folder.get(), path))) + " | path_join")
        : Trees.text(Trees.string(folder.get()) + "/" + Trees.string(path));
  }

  private static Map.Entry<String, Value> guardOf(
      String argument, Value path, boolean pattern, Call call) {
    requireAbsolute(argument, path, call);
    boolean creates = argument.equals("creates");
    if (pattern) {
      // With no separator, the shell expands the wildcards and does nothing else to the text.
      return unless(
          "pattern=%s; IFS=; set -- $pattern; test %s \"$1\""
              .formatted(Words.quote(path), creates ? "-e" : "! -e"));
    }
    return creates ? Map.entry("creates", path) : unless("test ! -e " + Words.quote(path));
  }

  private static boolean isPattern(Value path, Call call) {
    return textsOf(path, call).stream().anyMatch(WILDCARDS::matchesAnyOf);
  }

  /** What a path comes to; or if facts decide, how it is written, with a NUL for each template. */
  private static Set<String> textsOf(Value path, Call call) {
    return call.preview(path)
        .orElseGet(() -> Set.of(Jinja.mask(Trees.string(path), piece -> "\0")));
  }

  private static Map.Entry<String, Value> unless(String line) {
    return Map.entry("unless", Trees.text(line));
  }
}
