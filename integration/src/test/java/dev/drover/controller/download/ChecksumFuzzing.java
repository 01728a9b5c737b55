package dev.drover.controller.download;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;

final class ChecksumFuzzing {
  private ChecksumFuzzing() {}

  /** The first line is the file's name. A checksum is one of the list's, and reads back. */
  @FuzzTarget(name = "checksum-list")
  static void list(Input input) {
    String list = input.rest().text();
    ChecksumList.find(list, input.head())
        .ifPresent(
            found -> {
              assertThat(list.replace("\uFEFF", "")).containsIgnoringCase(found.hex());
              assertThat(Checksum.parse(found.toString())).isEqualTo(found);
            });
  }
}
