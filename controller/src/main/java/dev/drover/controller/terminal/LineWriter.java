package dev.drover.controller.terminal;

import java.io.Writer;
import java.util.function.Consumer;

/** Hands on each line as it ends, so that a long text is never held whole. */
final class LineWriter extends Writer {
  private final Consumer<String> lines;
  private final StringBuilder line = new StringBuilder();

  LineWriter(Consumer<String> lines) {
    this.lines = lines;
  }

  @Override
  public void write(char[] characters, int offset, int length) {
    for (int i = offset; i < offset + length; i++) {
      if (characters[i] == '\n') {
        endLine();
      } else {
        line.append(characters[i]);
      }
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    if (line.length() > 0) {
      endLine();
    }
  }

  private void endLine() {
    lines.accept(line.toString());
    line.setLength(0);
  }
}
