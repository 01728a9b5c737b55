package dev.drover.common.content;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.drover.common.Failure;
import dev.drover.common.file.AtomicFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Chunks on disk, each in a file named by its SHA-256. */
public final class ChunkDirectory implements ChunkSource, ChunkSink {
  private final Path directory;

  public ChunkDirectory(Path directory) {
    this.directory = directory;
  }

  public boolean has(ByteString sha256) {
    return Files.exists(fileOf(sha256));
  }

  /** Whether the chunk is here, and reads as its name says. */
  public boolean isIntact(ByteString sha256) {
    return matchesItsName(fileOf(sha256));
  }

  /** Reads a chunk. If it is damaged, all that are go, so that one more apply sends them again. */
  @Override
  public ByteString read(ByteString sha256) throws IOException {
    Path file = fileOf(sha256);
    if (!has(sha256)) {
      throw new Failure(file + " is missing", "apply again");
    }
    byte[] bytes = Files.readAllBytes(file);
    if (!Sha256.of(bytes).equals(sha256)) {
      deleteAllBut(ChunkDirectory::matchesItsName);
      throw new Failure(file + " was damaged, and is now deleted", "apply again");
    }
    return UnsafeByteOperations.unsafeWrap(bytes);
  }

  @Override
  public void write(ByteString sha256, ByteString bytes) throws IOException {
    if (!isIntact(sha256)) {
      AtomicFiles.createPrivateDirectory(directory);
      AtomicFiles.write(fileOf(sha256), out -> Contents.write(bytes, out));
    }
  }

  /** Deletes every chunk but those in {@code wanted}. */
  public void retain(Set<ByteString> wanted) throws IOException {
    if (!Files.isDirectory(directory)) {
      return;
    }
    Set<Path> kept = wanted.stream().map(this::fileOf).collect(Collectors.toSet());
    deleteAllBut(kept::contains);
  }

  private void deleteAllBut(Predicate<Path> kept) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
      for (Path file : files) {
        if (!kept.test(file)) {
          Files.delete(file);
        }
      }
    }
  }

  private static boolean matchesItsName(Path file) {
    try {
      return Files.exists(file) && file.endsWith(Sha256.hex(Sha256.of(Files.readAllBytes(file))));
    } catch (IOException e) {
      return false;
    }
  }

  private Path fileOf(ByteString sha256) {
    return directory.resolve(Sha256.hex(sha256));
  }
}
