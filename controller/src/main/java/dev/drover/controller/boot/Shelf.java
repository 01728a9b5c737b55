package dev.drover.controller.boot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.common.base.Suppliers;
import dev.drover.common.content.Sha256;
import dev.drover.common.file.AtomicFiles;
import dev.drover.common.file.FileErrors;
import dev.drover.controller.download.Progress;
import dev.drover.proto.BootOffer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Copies of the large files that armed machines fetch, each named by its SHA-256. A machine so gets
 * what was there when it was armed, and no request can lead to a file of the user's.
 */
public final class Shelf {
  private static final int PIECE_BYTES = 1 << 20;

  /** A file is stocked before the install that needs it is stored. */
  private static final Duration GRACE = Duration.ofHours(1);

  private final Path directory;

  public Shelf(Path stateDirectory) {
    directory = stateDirectory.resolve("boot-v1");
  }

  /** Copies a file in, and returns its SHA-256. */
  public String stock(Path source, Progress progress) {
    try {
      Path partial =
          Files.createTempFile(AtomicFiles.createPrivateDirectory(directory), null, null);
      try {
        String sha256 = copy(source, partial, progress);
        AtomicFiles.sync(partial);
        Files.move(partial, file(sha256), ATOMIC_MOVE);
        AtomicFiles.sync(directory);
        return sha256;
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw FileErrors.explain(e);
    }
  }

  /** A state that was imported or moved has its offers, but not their files. */
  public boolean holds(BootOffer offer) {
    return offer.getAssetsMap().values().stream().map(this::file).allMatch(Files::isRegularFile);
  }

  Path file(String sha256) {
    return directory.resolve(sha256);
  }

  /** Deletes all but the {@code needed} files, and those that were only just stocked. */
  void sweep(Supplier<Set<String>> needed, Instant now) throws IOException {
    Supplier<Set<String>> askedOnce = Suppliers.memoize(needed::get);
    if (!Files.isDirectory(directory)) {
      return;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
      for (Path file : files) {
        if (file.toFile().lastModified() < now.minus(GRACE).toEpochMilli()
            && !askedOnce.get().contains(String.valueOf(file.getFileName()))) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  private static String copy(Path from, Path to, Progress progress) throws IOException {
    MessageDigest digest = Sha256.newDigest();
    OptionalLong total = OptionalLong.of(Files.size(from));
    try (InputStream in = Files.newInputStream(from);
        OutputStream out = new DigestOutputStream(Files.newOutputStream(to), digest)) {
      byte[] piece = new byte[PIECE_BYTES];
      long done = 0;
      for (int length = in.read(piece); length > 0; length = in.read(piece)) {
        out.write(piece, 0, length);
        done += length;
        progress.transferred(done, total);
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }
}
