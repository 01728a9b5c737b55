package dev.drover.controller.run;

import dev.drover.common.Failure;
import dev.drover.controller.progress.Monitor;
import java.io.IOException;

/** Where a command gets its controller: in its own process, or from the server that it runs in. */
public interface Seat {
  /** What a command does with the state. */
  enum Use {
    /** Makes no state where there is none. */
    READ,
    /** Goes on beside a writer, so it makes only changes that stand alone, such as a pin. */
    PLAN,
    /** Only one command at a time may. */
    CHANGE
  }

  Controller open(Use use, Monitor monitor) throws IOException;

  /** Whether the operator may only look. */
  boolean isReadOnly();

  /**
   * Hears of a command that may change something, by its name alone: arguments can hold secrets.
   */
  default void announce(String command) {}

  /** Hears what an apply came to. */
  default void applied(RunResult result) {}

  /** Returns once machines can boot from this address, or fails with the reason why they cannot. */
  default void listenForBoots(String address) {
    throw new Failure(
        "machines boot from drover serve, which is not running",
        "start it beside this state, and try again");
  }

  static Failure refusalOfReader() {
    return new Failure("this operator may only look", "ask one who is not read-only to run this");
  }
}
