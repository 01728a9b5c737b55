package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.YamlText;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Finds two edits of a file of which one's pattern finds the other's line, where both are written
 * out.
 */
final class RivalLines {
  private RivalLines() {}

  static void note(Call call, Declaration later) {
    Optional<String> path = later.path().map(YamlText::flow);
    call.earlier()
        .filter(
            earlier ->
                earlier.kind() == Kind.LINE && (takes(earlier, later) || takes(later, earlier)))
        .filter(earlier -> earlier.path().map(YamlText::flow).equals(path))
        .forEach(
            earlier ->
                call.notes.add(
                    "it and "
                        + earlier.origin().place()
                        + " find the same line, and may undo each other; keep the last"));
  }

  private static boolean takes(Declaration taker, Declaration other) {
    Optional<String> pattern = textOf(taker, "match");
    Optional<String> line = textOf(other, "line");
    if (pattern.isEmpty()
        || line.isEmpty()
        || other.hasState("absent")
        || pattern.equals(textOf(other, "match"))
        || line.equals(textOf(taker, "line"))) {
      return false;
    }
    try {
      return Pattern.compile(pattern.get()).matcher(line.get()).find();
    } catch (PatternSyntaxException refusedByValidation) {
      return false;
    }
  }

  private static Optional<String> textOf(Declaration entry, String field) {
    return Optional.ofNullable(entry.fields().get(field)).flatMap(Trees::literal);
  }
}
