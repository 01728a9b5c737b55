package dev.drover.agent.handler.line;

import dev.drover.agent.handler.SharedFile;
import dev.drover.agent.handler.Value;
import dev.drover.common.Failure;
import dev.drover.proto.LineResource;
import dev.drover.proto.Presence;

/** One of the ways that a {@code lines} resource has a say in a file. */
sealed interface Edit permits OneLine, Block, Option, Removal, Replacement {
  String LINE = "line";

  /** What picks the edit's lines. When it changes, the old edit is undone and a new one is made. */
  String selector();

  Value actual(SharedFile file);

  Value wanted(SharedFile file);

  /** The file with the edit's part of it set to a wanted or a prior value. */
  SharedFile set(SharedFile file, Value value);

  static Edit of(LineResource resource) {
    boolean absent = resource.getState() == Presence.PRESENCE_ABSENT;
    if (resource.hasOption() || resource.hasSection()) {
      return absent ? new Removal(resource) : new Option(resource);
    } else if (resource.hasBlock() || !(resource.hasLine() || resource.hasMatch())) {
      return new Block(resource);
    } else if (absent) {
      return new Removal(resource);
    } else if (resource.hasReplace()) {
      return new Replacement(resource);
    } else if (resource.hasLine()) {
      return new OneLine(resource);
    }
    throw new Failure(
        "`match` alone says nothing to do", "add `line`, `replace` or `state: absent`");
  }

  /** A field's one line. The line break that YAML's {@code |} puts at its end is not part of it. */
  static String oneLine(String field, String text) {
    String line = text.replaceFirst("\r?\n\\z", "");
    if (line.contains("\n") || line.contains("\r")) {
      throw new Failure("`" + field + "` holds a line break", "use `block` for several lines");
    }
    return line;
  }
}
