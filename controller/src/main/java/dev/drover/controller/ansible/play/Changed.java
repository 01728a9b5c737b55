package dev.drover.controller.ansible.play;

import dev.drover.controller.ansible.source.Reads;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways to ask whether a registered task changed something. */
public final class Changed {
  private static final String ACCESS =
      "(?:\\s+is\\s+defined\\s+and\\s+%s)?(?:\\.changed|\\s+is\\s+changed?)(?!\\w)"
          + "(?:\\s*\\|\\s*(?:bool|d(?:efault)?\\([fF]alse\\)))*";

  private Changed() {}

  /** How much of what follows the name asks just that, if a read does. */
  public static Optional<Integer> lengthIn(Reads.Read read) {
    Matcher access = Pattern.compile(ACCESS.formatted(read.name())).matcher(read.rest());
    return access.lookingAt() ? Optional.of(access.end()) : Optional.empty();
  }
}
