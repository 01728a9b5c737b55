package dev.drover.fuzz;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder for one input. */
public record Scratch(Path folder) implements AutoCloseable {
  public Scratch() throws IOException {
    this(Files.createTempDirectory("drover-fuzz-"));
  }

  public Path write(String name, ByteString bytes) throws IOException {
    return Files.write(folder.resolve(name), bytes.toByteArray());
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
