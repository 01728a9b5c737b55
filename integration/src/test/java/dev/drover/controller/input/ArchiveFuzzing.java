package dev.drover.controller.input;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import dev.drover.common.resource.NodePaths;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import dev.drover.fuzz.Scratch;
import dev.drover.proto.Tree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;

final class ArchiveFuzzing {
  private static final int TAR_BLOCK = 512;
  private static final int TAR_CHECKSUM = 148;
  private static final int TAR_MAGIC = 257;

  private ArchiveFuzzing() {}

  /** Nothing lies outside the folder, below a link or a file, or has a setuid bit. */
  @FuzzTarget(
      name = "archive",
      refusals = {Failure.class, IOException.class})
  static void archive(Input input) throws IOException {
    try (Scratch scratch = new Scratch()) {
      Path file = scratch.write("archive", withTarChecksums(input.bytes().toByteArray()));
      Tree tree = Archive.unpack(file, "archive", 0, (sha256, bytes) -> {});

      Set<String> directories = new HashSet<>();
      for (Tree.Entry entry : tree.getEntriesList()) {
        String path = "/" + entry.getPath();
        assertThat(path).isEqualTo(NodePaths.normalize(path)).doesNotContain("\0");
        assertThat(NodePaths.names(path)).isNotEmpty().doesNotContain("..");
        assertThat(directories.containsAll(NodePaths.parents(path))).as(path).isTrue();
        assertThat(entry.getMode()).isBetween(0, 01777);
        if (entry.hasLink()) {
          assertThat(entry.getLink()).isNotEmpty().doesNotContain("\0");
        } else if (!entry.hasFile()) {
          directories.add(path);
        }
      }
    }
  }

  /** Or no changed header would get past its checksum. */
  private static ByteString withTarChecksums(byte[] bytes) {
    for (int start = 0; start + TAR_BLOCK <= bytes.length; start += TAR_BLOCK) {
      if (new String(bytes, start + TAR_MAGIC, 5, US_ASCII).equals("ustar")) {
        Arrays.fill(bytes, start + TAR_CHECKSUM, start + TAR_CHECKSUM + 8, (byte) ' ');
        int sum = IntStream.range(start, start + TAR_BLOCK).map(i -> bytes[i] & 0xff).sum();
        byte[] digits = "%06o\0".formatted(sum).getBytes(US_ASCII);
        System.arraycopy(digits, 0, bytes, start + TAR_CHECKSUM, digits.length);
      }
    }
    return ByteString.copyFrom(bytes);
  }
}
