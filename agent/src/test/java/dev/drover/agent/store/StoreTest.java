package dev.drover.agent.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.drover.proto.Report;
import dev.drover.proto.StoredTarget;
import dev.drover.proto.Trigger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  @TempDir Path directory;

  @Test
  void aFullSpoolDropsItsOldestCheckBeforeAnyApply() throws IOException {
    ReportSpool spool = new ReportSpool(directory);
    spool.add(Report.newBuilder().setRunId("apply").build());
    for (int run = 0; run < ReportSpool.CAPACITY; run++) {
      spool.add(
          Report.newBuilder().setRunId("check " + run).setTrigger(Trigger.TRIGGER_CHANGE).build());
    }

    List<Long> waiting = spool.waitingNumbers();
    assertThat(waiting).hasSize(ReportSpool.CAPACITY);
    assertThat(spool.read(waiting.get(0))).map(Report::getRunId).contains("apply");
    assertThat(spool.read(waiting.get(1))).map(Report::getRunId).contains("check 1");
  }

  @Test
  void aSpoolIsBoundedInBytesToo() throws IOException {
    ReportSpool spool = new ReportSpool(directory);
    spool.add(Report.newBuilder().setError("x".repeat((int) ReportSpool.CAPACITY_BYTES)).build());
    assertThat(spool.waitingNumbers()).containsExactly(1L);

    spool.add(Report.newBuilder().setRunId("next").build());

    assertThat(spool.waitingNumbers()).containsExactly(2L);
  }

  @Test
  void theLastReportOutlivesItsCollection() throws IOException {
    ReportSpool spool = new ReportSpool(directory);
    spool.add(Report.newBuilder().setRunId("only").build());

    spool.remove("only");

    assertThat(spool.waitingNumbers()).isEmpty();
    assertThat(spool.last()).map(Report::getRunId).contains("only");
  }

  @Test
  void noFlippedBitOrCutIsTakenForAnotherTarget() throws IOException {
    ByteString state = ByteString.copyFromUtf8("what the node is to be");
    TargetFile target = new TargetFile(directory);
    target.write(StoredTarget.newBuilder().setState(state));
    Path file = directory.resolve("target");
    byte[] bytes = Files.readAllBytes(file);

    for (int bit = 0; bit < bytes.length * Byte.SIZE; bit++) {
      byte[] flipped = bytes.clone();
      flipped[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
      Files.write(file, flipped);
      assertThatThrownBy(target::read).hasMessageContaining("target is damaged");
    }
    for (int length = 0; length < bytes.length; length++) {
      Files.write(file, Arrays.copyOf(bytes, length));
      assertThatThrownBy(target::read).hasMessageContaining("target is damaged");
    }
  }

  @Test
  void aDamagedReportHoldsUpNoOther() throws IOException {
    ReportSpool spool = new ReportSpool(directory);
    spool.add(Report.newBuilder().setRunId("damaged").build());
    spool.add(Report.newBuilder().setRunId("whole").build());
    Files.writeString(directory.resolve("reports/1"), "nonsense");
    Files.writeString(directory.resolve("last-report"), "nonsense");

    assertThat(spool.read(1)).isEmpty();
    assertThat(spool.last()).isEmpty();
    spool.remove("whole");
    assertThat(spool.waitingNumbers()).isEmpty();
  }

  @Test
  void aDamagedPauseHoldsUntilItIsEnded() throws IOException {
    PauseFile pause = new PauseFile(directory);
    Files.writeString(directory.resolve("pause"), "nonsense");

    assertThat(pause.current(Instant.now()).orElseThrow().reason()).endsWith("pause is damaged");
    pause.end();
    assertThat(pause.current(Instant.now())).isEmpty();
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    new VersionedFile<>(directory.resolve("target"), StoredTarget.parser(), 2, "")
        .write(StoredTarget.newBuilder());

    assertThatThrownBy(new TargetFile(directory)::read).hasMessageContaining("format version 2");
  }
}
