package dev.drover.agent.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.drover.common.Failure;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import dev.drover.fuzz.Scratch;
import dev.drover.proto.LedgerEntry;
import java.io.IOException;
import java.nio.file.Path;

final class LedgerFuzzing {
  private static final LedgerEntry ADDED =
      LedgerEntry.newBuilder().setKey("file:/added").setSettled(true).build();

  private LedgerFuzzing() {}

  /** Reading changes no byte, and a journal that opens takes a commit without losing another. */
  @FuzzTarget(name = "ledger", refusals = Failure.class)
  static void journal(Input input) throws IOException {
    try (Scratch scratch = new Scratch()) {
      Path journal = scratch.write("journal", input.bytes());
      Ledger ledger;
      try {
        ledger = Ledger.open(scratch.folder());
      } finally {
        assertThat(journal).hasBinaryContent(input.bytes().toByteArray());
      }
      ledger.put(ADDED);
      ledger.finish();

      assertThatCode(
              () -> assertThat(Ledger.open(scratch.folder()).entries()).isEqualTo(ledger.entries()))
          .doesNotThrowAnyException();
    }
  }
}
