package dev.drover.agent.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.drover.common.Failure;
import dev.drover.proto.Content;
import dev.drover.proto.LedgerEntry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerTest {
  @TempDir Path directory;

  @Test
  void onlyCommittedUpdatesLast() throws IOException {
    Ledger ledger = Ledger.open(directory);
    ledger.update("a", entry -> entry.addOwed("RESTART"));
    ledger.commit();
    ledger.update("b", entry -> entry.addOwed("RESTART"));

    assertThat(keys()).containsExactly("a");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(journal())))
        .isEqualTo("rw-------");
  }

  @Test
  void aLastCommitThatIsTornAnywhereIsDroppedAndWrittenOver() throws IOException {
    commit("a");
    long whole = Files.size(journal());
    commit("the second key");
    byte[] bytes = Files.readAllBytes(journal());

    for (int length = (int) whole; length < bytes.length; length++) {
      Files.write(journal(), Arrays.copyOf(bytes, length));
      commit("c");
      assertThat(keys()).containsExactly("a", "c");
    }
  }

  @Test
  void zerosAfterAPowerCutAreNotDamage() throws IOException {
    commit("a");
    byte[] bytes = Files.readAllBytes(journal());
    Files.write(journal(), Arrays.copyOf(bytes, bytes.length + 100));

    assertThat(keys()).containsExactly("a");
  }

  @Test
  void aLastCommitThatReachedOnlySomeOfItsSectorsIsDropped() throws IOException {
    commit("a");
    commit("long".repeat(500));
    byte[] bytes = Files.readAllBytes(journal());

    for (int sector = 1; sector * 512 < bytes.length; sector++) {
      Files.write(journal(), Arrays.copyOf(Arrays.copyOf(bytes, sector * 512), bytes.length));
      assertThat(keys()).containsExactly("a");
    }
  }

  @Test
  void aFlippedBitAnywhereIsRefusedAndTheFileLeftAlone() throws IOException {
    commit("a");
    commit("b");
    byte[] bytes = Files.readAllBytes(journal());

    for (int i = 0; i < bytes.length; i++) {
      byte[] damaged = bytes.clone();
      damaged[i] ^= 0x10;
      Files.write(journal(), damaged);
      assertThatThrownBy(this::keys).isInstanceOf(Failure.class);
      assertThat(journal()).hasBinaryContent(damaged);
    }
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    Files.writeString(journal(), "drover-ledger 2\n");

    assertThatThrownBy(this::keys).hasMessageContaining("written by a newer agent");
  }

  @Test
  void finishingFreesSupersededEntriesAndUnneededContent() throws IOException {
    Ledger ledger = Ledger.open(directory);
    Content needed = ledger.keep(new ByteArrayInputStream(new byte[] {1}));
    Content unneeded = ledger.keep(new ByteArrayInputStream(new byte[] {2}));
    ledger.update("kept", entry -> entry.addSettingsBuilder().getPriorBuilder().setContent(needed));
    ledger.update("gone", entry -> entry.addOwed("x".repeat(100_000)));
    ledger.commit();
    ledger.update("gone", LedgerEntry.Builder::clearOwed);

    ledger.finish();

    assertThat(keys()).containsExactly("kept");
    assertThat(Files.size(journal())).isLessThan(1000);
    assertThat(ledger.kept().read(needed.getChunks(0)).toByteArray()).containsExactly(1);
    assertThatThrownBy(() -> ledger.kept().read(unneeded.getChunks(0)))
        .hasMessageContaining("is missing");
  }

  private void commit(String key) {
    Ledger ledger = Ledger.open(directory);
    ledger.update(key, entry -> entry.setSettled(true));
    ledger.commit();
  }

  private List<String> keys() {
    return Ledger.open(directory).entries().stream().map(LedgerEntry::getKey).toList();
  }

  private Path journal() {
    return directory.resolve("journal");
  }
}
