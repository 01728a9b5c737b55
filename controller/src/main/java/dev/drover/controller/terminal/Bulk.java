package dev.drover.controller.terminal;

import java.io.Writer;
import java.util.function.Consumer;

/** Holds text back until it is flushed with a good deal of it, or closed. */
final class Bulk extends Writer {
  private static final int ENOUGH_CHARACTERS = 1 << 15;

  private final Consumer<String> out;
  private final StringBuilder held = new StringBuilder();

  Bulk(Consumer<String> out) {
    this.out = out;
  }

  @Override
  public void write(char[] characters, int offset, int length) {
    held.append(characters, offset, length);
  }

  @Override
  public void flush() {
    if (held.length() >= ENOUGH_CHARACTERS) {
      passOn();
    }
  }

  @Override
  public void close() {
    passOn();
  }

  private void passOn() {
    out.accept(held.toString());
    held.setLength(0);
  }
}
