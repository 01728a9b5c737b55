package dev.drover.fuzz;

import com.google.common.collect.MoreCollectors;
import com.google.protobuf.ByteString;

/** What Jazzer calls, by these names, when {@code lab/fuzz} runs it. */
public final class Campaign {
  private static Harness harness;

  private Campaign() {}

  public static void fuzzerInitialize(String[] target) {
    harness =
        Harness.all().stream()
            .filter(each -> each.target().name().equals(target[0]))
            .collect(MoreCollectors.onlyElement());
    // Instrumenting classes as they load is slow, and must not count as an input's time.
    Seeds.of(target[0]).values().forEach(harness::accepts);
  }

  public static void fuzzerTestOneInput(byte[] input) {
    harness.accepts(new Input(ByteString.copyFrom(input)));
  }
}
