package dev.drover.controller.run;

import dev.drover.common.Failure;
import dev.drover.common.file.FileErrors;
import java.io.IOException;

/** What ends one node's turn, and leaves the other nodes theirs. */
final class Setbacks {
  private Setbacks() {}

  /** For a failure, an error of a file, or a mistake that only a node's answers have shown. */
  static Failure explain(Exception setback) {
    if (setback instanceof Failure failure) {
      return failure;
    }
    return setback instanceof IOException error
        ? FileErrors.explain(error)
        : new Failure(String.valueOf(setback.getMessage()), "then apply again", setback);
  }
}
