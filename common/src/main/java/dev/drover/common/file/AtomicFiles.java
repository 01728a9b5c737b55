package dev.drover.common.file;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.drover.common.Failure;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/** Drover's own files: readable by their owner alone, and never seen half written. */
public final class AtomicFiles {
  private static final String PREFIX = ".drover-";
  private static final String SUFFIX = ".tmp";

  private AtomicFiles() {}

  /** Writes a file's bytes. */
  @FunctionalInterface
  public interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  public static void write(Path file, byte[] bytes) throws IOException {
    write(file, out -> out.write(bytes));
  }

  /** Replaces {@code file}. Once this returns, the new bytes survive a power cut. */
  public static void write(Path file, Body body) throws IOException {
    Path directory = Objects.requireNonNull(file.toAbsolutePath().getParent());
    Path temporary = Files.createTempFile(directory, PREFIX, SUFFIX);
    try {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(temporary))) {
        body.writeTo(out);
      }
      sync(temporary);
      Files.move(temporary, file, ATOMIC_MOVE);
    } catch (IOException e) {
      throw FileErrors.naming(file, e);
    } finally {
      Files.deleteIfExists(temporary);
    }
    sync(directory);
  }

  /** Deletes, as far as it can, what killed processes left of their writes in a directory. */
  public static void clearAbandoned(Path directory) {
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(directory, AtomicFiles::isTemporary)) {
      for (Path file : files) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      // They only take room.
    }
  }

  /**
   * Refuses a path that a user named for a file which begins with {@code header}, if it holds
   * anything else: {@code -o} is easily typed for {@code -f}.
   */
  public static void requireReplaceable(Path file, String header) throws IOException {
    if (!Files.exists(file, NOFOLLOW_LINKS)) {
      return;
    }
    if (Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      try (InputStream in = Files.newInputStream(file)) {
        String start = new String(in.readNBytes(header.length()), US_ASCII);
        if (start.isEmpty() || start.equals(header)) {
          return;
        }
      }
    }
    throw new Failure(file + " is something else, and was left as it is", "choose another name");
  }

  /** Makes {@code directory} and its missing parents, closed to other users, and durably. */
  public static Path createPrivateDirectory(Path directory) throws IOException {
    if (Files.isDirectory(directory)) {
      return directory;
    }
    Path parent =
        createPrivateDirectory(Objects.requireNonNull(directory.toAbsolutePath().getParent()));
    Files.createDirectories(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    if (Files.isReadable(parent)) {
      sync(parent);
    }
    return directory;
  }

  private static boolean isTemporary(Path file) {
    String name = String.valueOf(file.getFileName());
    return name.startsWith(PREFIX) && name.endsWith(SUFFIX);
  }

  /** Waits until a file's bytes, or a directory's names, are on disk. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
