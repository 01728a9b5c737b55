package dev.drover.lab.fault;

import dev.drover.lab.rig.Job;
import java.util.Map;

/** Has libfaketime shift the wall clock of one process. */
public final class WrongClock {
  private WrongClock() {}

  public static String library() {
    return Job.run("sh", "-c", "ls /usr/lib/*/faketime/libfaketimeMT.so.1")
        .succeeds()
        .out()
        .strip();
  }

  /** Timers keep their own time, as they do on a machine whose clock is wrong. */
  public static Map<String, String> environment(int days) {
    return Map.of(
        "LD_PRELOAD", days == 0 ? "" : library(),
        "FAKETIME", "%+dd".formatted(days),
        "FAKETIME_DONT_FAKE_MONOTONIC", "1",
        "FAKETIME_FORCE_MONOTONIC_FIX", "0",
        "NO_FAKE_STAT", "1");
  }
}
