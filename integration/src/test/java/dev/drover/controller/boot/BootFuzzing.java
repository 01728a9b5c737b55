package dev.drover.controller.boot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;

final class BootFuzzing {
  private BootFuzzing() {}

  /** What anyone on the boot network can send: a MAC on the first line, and then a range. */
  @FuzzTarget(name = "boot-request")
  static void request(Input input) {
    Macs.parse(input.head())
        .ifPresent(
            mac -> {
              assertThat(mac).matches("[0-9a-f]{2}(:[0-9a-f]{2}){5}");
              assertThat(Macs.parse(mac)).contains(mac);
            });
    for (long size : new long[] {0, 1, 1000, Long.MAX_VALUE}) {
      ByteRange.parse(input.rest().text(), size)
          .filter(ByteRange::isSatisfiable)
          .ifPresent(
              range -> {
                assertThat(range.start()).isNotNegative();
                assertThat(range.length()).isBetween(1L, size - range.start());
              });
    }
  }
}
