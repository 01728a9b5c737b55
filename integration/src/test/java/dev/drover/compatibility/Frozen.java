package dev.drover.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The files that one version of Drover made, which every later one must go on working from. */
public record Frozen(Path folder) {
  private static final Path VERSIONS = Path.of("src/test/compatibility/versions");

  /** For {@code @MethodSource}. */
  public static final String ALL = "dev.drover.compatibility.Frozen#all";

  public static List<Frozen> all() throws IOException {
    try (Stream<Path> folders = Files.list(VERSIONS)) {
      return folders.sorted().map(Frozen::new).toList();
    }
  }

  /** The set that {@code lab/freeze} has the classes named {@code *Recorder} make. */
  public static Frozen underWay() throws IOException {
    String folder = Objects.requireNonNull(System.getProperty("freeze.into"), "run lab/freeze");
    return new Frozen(Files.createDirectories(Path.of(folder)));
  }

  /** Copies a file, or a folder's files; what is empty is left out, as git would. */
  public static Path copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = to.resolve(from.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.write(copy, Files.readAllBytes(file));
      }
    }
    return to;
  }

  public Path file(String name) {
    return folder.resolve(name);
  }

  public void pack(String name, byte[] bytes) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file(name + ".gz")))) {
      out.write(bytes);
    }
  }

  public byte[] unpack(String name) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file(name + ".gz")))) {
      return in.readAllBytes();
    }
  }

  public void record(String name, Listing listing) throws IOException {
    Files.write(file(name), listing.lines());
  }

  /** Today's listing may have more lines than the recorded one, but must not lack any. */
  public void assertKept(String name, Listing today) throws IOException {
    List<String> recorded = Files.readAllLines(file(name));
    assertThat(recorded).isNotEmpty();
    assertThat(recorded.stream().filter(line -> !today.lines().contains(line)))
        .as("the lines of %s that are no longer true", file(name))
        .isEmpty();
  }

  @Override
  public String toString() {
    return folder.getFileName().toString();
  }
}
