package dev.drover.agent.handler.line;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One section of an INI file, as the indexes of its lines.
 *
 * @param start its heading's, or 0 for the lines before the first heading
 * @param end the next heading's, or the number of lines
 */
record Section(int start, int end) {
  /** The first section of a name. The lines before all headings are the one with no name. */
  static Optional<Section> find(List<String> lines, String name) {
    if (name.isEmpty()) {
      return Optional.of(new Section(0, indexOf(lines, "[", 0)));
    }
    int start = indexOf(lines, heading(name), 0);
    return start == lines.size()
        ? Optional.empty()
        : Optional.of(new Section(start, indexOf(lines, "[", start + 1)));
  }

  static String heading(String name) {
    return "[" + Edit.oneLine("section", name) + "]";
  }

  IntStream indexes() {
    return IntStream.range(start, end);
  }

  private static int indexOf(List<String> lines, String prefix, int from) {
    return IntStream.range(from, lines.size())
        .filter(index -> lines.get(index).startsWith(prefix))
        .findFirst()
        .orElse(lines.size());
  }
}
