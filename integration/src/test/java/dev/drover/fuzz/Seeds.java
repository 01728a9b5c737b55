package dev.drover.fuzz;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The inputs that a campaign starts from, among them every past finding. */
final class Seeds {
  static final Path FOLDER = Path.of("src/test/fuzz");

  private Seeds() {}

  /** By their files' names. */
  static SortedMap<String, Input> of(String target) {
    SortedMap<String, Input> seeds = new TreeMap<>();
    try (Stream<Path> files = Files.list(FOLDER.resolve(target))) {
      for (Path file : files.toList()) {
        seeds.put(
            file.getFileName().toString(),
            new Input(ByteString.copyFrom(Files.readAllBytes(file))));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return seeds;
  }
}
