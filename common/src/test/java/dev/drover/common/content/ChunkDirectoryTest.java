package dev.drover.common.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChunkDirectoryTest {
  private static final ByteString ONE = ByteString.copyFromUtf8("one");
  private static final ByteString TWO = ByteString.copyFromUtf8("two");

  @TempDir Path directory;

  @Test
  void aDamagedChunkIsNeverReadAndCountsAsMissing() throws IOException {
    ChunkDirectory chunks = new ChunkDirectory(directory);
    chunks.write(Sha256.of(ONE), TWO);

    assertThatThrownBy(() -> chunks.read(Sha256.of(ONE))).hasMessageContaining("damaged");
    assertThat(chunks.has(Sha256.of(ONE))).isFalse();
  }

  @Test
  void oneDamagedChunkHasTheOthersLookedAt() throws IOException {
    ChunkDirectory chunks = new ChunkDirectory(directory);
    chunks.write(Sha256.of(ONE), TWO);
    chunks.write(Sha256.of(TWO), ONE);
    chunks.write(Sha256.of(ByteString.EMPTY), ByteString.EMPTY);

    assertThatThrownBy(() -> chunks.read(Sha256.of(ONE))).hasMessageContaining("damaged");

    assertThat(directory.toFile().list()).containsExactly(Sha256.hex(Sha256.of(ByteString.EMPTY)));
    assertThatThrownBy(() -> chunks.read(Sha256.of(TWO))).hasMessageEndingWith("apply again");
  }

  @Test
  void onlyWhatIsWantedIsRetained() throws IOException {
    ChunkDirectory chunks = new ChunkDirectory(directory);
    chunks.write(Sha256.of(ONE), ONE);
    chunks.write(Sha256.of(TWO), TWO);
    Files.writeString(directory.resolve(".drover-1.tmp"), "left by a crash");

    chunks.retain(Set.of(Sha256.of(TWO)));

    assertThat(directory.toFile().list()).containsExactly(Sha256.hex(Sha256.of(TWO)));
  }
}
