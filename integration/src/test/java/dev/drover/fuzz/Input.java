package dev.drover.fuzz;

import com.google.protobuf.ByteString;

/** What the fuzzer made up. */
public record Input(ByteString bytes) {
  public String text() {
    return bytes.toStringUtf8();
  }

  /** The first line, for a target that needs a parameter beside its text. */
  public String head() {
    return bytes.substring(0, endOfHead()).toStringUtf8();
  }

  /** What follows the first line. */
  public Input rest() {
    return new Input(bytes.substring(Math.min(endOfHead() + 1, bytes.size())));
  }

  private int endOfHead() {
    int end = 0;
    while (end < bytes.size() && bytes.byteAt(end) != '\n') {
      end++;
    }
    return end;
  }
}
