package dev.drover.controller.download;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.drover.common.Failure;
import dev.drover.common.content.Sha256;
import dev.drover.common.file.AtomicFiles;
import dev.drover.controller.download.Checksum.Algorithm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A folder of downloaded files, which threads and processes may share. A file gets its name only
 * once it is whole, checked and on disk.
 */
public final class Downloads {
  private static final int MAX_CHECKSUM_FILE_MEBIBYTES = 4;
  private static final String PARTIAL = ".partial";
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

  private final Path directory;
  private final Http http;

  /** Downloads go through the proxies that {@code environment} names. */
  public Downloads(Path cacheDirectory, Map<String, String> environment) {
    this(cacheDirectory, environment, Duration.ofSeconds(60));
  }

  Downloads(Path cacheDirectory, Map<String, String> environment, Duration patience) {
    this.directory = cacheDirectory.resolve("downloads-v1");
    this.http = new Http(patience, new Proxies(environment));
  }

  /** Whether a manifest's {@code source} is to be downloaded, rather than read from disk. */
  public static boolean isUrl(String source) {
    return source.matches("(?is)https?://.*");
  }

  /**
   * What a manifest's {@code checksum} says about {@code source}, a URL or a path. A checksum file
   * is fetched anew each time, since one under a name such as {@code latest} changes.
   */
  public Checksum resolve(String checksum, String source) {
    if (!isUrl(checksum)) {
      return Checksum.parse(checksum);
    }
    String path = isUrl(source) ? Http.parse(source).getPath() : source;
    String fileName = path.substring(path.lastIndexOf('/') + 1);
    return ChecksumList.find(readChecksumFile(Http.parse(checksum)), fileName)
        .orElseThrow(
            () ->
                new Failure(
                    checksum + " lists no SHA-256 or SHA-512 checksum for " + fileName,
                    "name the checksum file that belongs to it, or write the checksum itself"));
  }

  /** A way past the cache. */
  public Lookup lookup() {
    return new Lookup(http);
  }

  /** The file that {@link #fetch} would return without a download, unless it is damaged. */
  public Optional<Path> cached(String url, Optional<Checksum> expected) {
    return Optional.of(fileFor(url, expected)).filter(Files::isRegularFile);
  }

  /**
   * Downloads {@code url} unless it is cached and still has its checksum. With no checksum, the
   * first copy seen is kept.
   */
  public Path fetch(String url, Optional<Checksum> expected, Progress progress) {
    Path file = fileFor(url, expected);
    if (!Files.isRegularFile(file) || !expected.map(sum -> sum.isOf(file)).orElse(true)) {
      download(url, expected, seen -> file, progress);
    }
    return file;
  }

  /** Downloads what {@code url} holds now, and returns the checksum that fetches it from here. */
  public Checksum fetchAfresh(String url, Progress progress) {
    return download(url, Optional.empty(), seen -> fileFor(url, Optional.of(seen)), progress);
  }

  /** Drops a file that turned out to be of no use, so that the next fetch asks the server. */
  public void forget(String url, Optional<Checksum> expected) {
    try {
      Files.deleteIfExists(fileFor(url, expected));
    } catch (IOException e) {
      throw new Failure("cannot delete from " + directory + ": " + e, "check its permissions", e);
    }
  }

  private Checksum download(
      String url, Optional<Checksum> expected, Function<Checksum, Path> place, Progress progress) {
    try {
      return store(Http.parse(url), expected, place, progress);
    } catch (IOException | UncheckedIOException e) {
      throw new Failure(
          "cannot store " + url + " in " + directory + ": " + e.getMessage(),
          "check that folder's free space and permissions",
          e);
    }
  }

  private Checksum store(
      URI url, Optional<Checksum> expected, Function<Checksum, Path> place, Progress progress)
      throws IOException {
    AtomicFiles.createPrivateDirectory(directory);
    Path partial = Files.createTempFile(directory, null, PARTIAL);
    try {
      removeAbandoned(partial);
      Algorithm algorithm = expected.map(Checksum::algorithm).orElse(Algorithm.SHA256);
      MessageDigest digest = algorithm.newDigest();
      try (OutputStream out = new DigestOutputStream(Files.newOutputStream(partial), digest)) {
        http.get(url, piece -> write(piece, out), progress);
      }
      Checksum seen = algorithm.finish(digest);
      expected.ifPresent(checksum -> checksum.require(seen, url.toString()));
      AtomicFiles.sync(partial);
      Files.move(partial, place.apply(seen), ATOMIC_MOVE);
      return seen;
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  /** Removes what killed processes left. A live download is written to, or times out, sooner. */
  private void removeAbandoned(Path justMade) throws IOException {
    long cutoff = justMade.toFile().lastModified() - ABANDONED_AFTER.toMillis();
    try (DirectoryStream<Path> partials = Files.newDirectoryStream(directory, "*" + PARTIAL)) {
      for (Path partial : partials) {
        if (partial.toFile().lastModified() < cutoff) {
          Files.deleteIfExists(partial);
        }
      }
    }
  }

  private String readChecksumFile(URI url) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    http.get(
        url,
        text::writeBytes,
        (done, total) -> {
          if (done > MAX_CHECKSUM_FILE_MEBIBYTES << 20) {
            throw new Failure(
                url + " is over " + MAX_CHECKSUM_FILE_MEBIBYTES + "MiB, so no checksum file",
                "point `checksum` at the list of checksums, such as SHA256SUMS");
          }
        });
    return text.toString(UTF_8);
  }

  private Path fileFor(String url, Optional<Checksum> expected) {
    return directory.resolve(
        expected
            .map(checksum -> checksum.toString().replace(':', '-'))
            .orElseGet(() -> "url-" + Sha256.hex(Sha256.of(url.getBytes(UTF_8)))));
  }

  private static void write(byte[] piece, OutputStream out) {
    try {
      out.write(piece);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
