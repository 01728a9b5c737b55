package dev.drover.controller.download;

import dev.drover.common.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;

/** A file's digest, in lower-case hexadecimal. It prints as a manifest writes it. */
public record Checksum(Algorithm algorithm, String hex) {
  /** The digests that are strong enough to vouch for a file. */
  public enum Algorithm {
    SHA256("SHA-256", 64),
    SHA512("SHA-512", 128);

    private final String standardName;
    private final int digits;

    Algorithm(String standardName, int digits) {
      this.standardName = standardName;
      this.digits = digits;
    }

    public MessageDigest newDigest() {
      try {
        return MessageDigest.getInstance(standardName);
      } catch (NoSuchAlgorithmException e) {
        throw new AssertionError("every JDK has " + standardName, e);
      }
    }

    /** The checksum of what {@code digest}, one of this algorithm's, has been fed. */
    public Checksum finish(MessageDigest digest) {
      return new Checksum(this, HexFormat.of().formatHex(digest.digest()));
    }

    public Checksum of(Path file) {
      MessageDigest digest = newDigest();
      try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
        in.transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        throw new Failure("cannot read " + file + ": " + e, "check its path and permissions", e);
      }
      return finish(digest);
    }
  }

  /** Reads {@code sha256:…} or {@code sha512:…}, in either case. */
  public static Checksum parse(String text) {
    String written = text.strip().toLowerCase(Locale.ROOT);
    return ofHex(written.substring(written.indexOf(':') + 1))
        .filter(checksum -> checksum.toString().equals(written))
        .orElseThrow(
            () ->
                new Failure(
                    "'" + text + "' is not a checksum",
                    "write sha256: and 64 hexadecimal digits, sha512: and 128,"
                        + " or the URL of a checksum file"));
  }

  /** Tells the algorithm by the number of digits; empty when none has that many. */
  static Optional<Checksum> ofHex(String hex) {
    return Arrays.stream(Algorithm.values())
        .filter(algorithm -> algorithm.digits == hex.length())
        .filter(algorithm -> hex.chars().allMatch(HexFormat::isHexDigit))
        .findFirst()
        .map(algorithm -> new Checksum(algorithm, hex.toLowerCase(Locale.ROOT)));
  }

  /** Fails unless {@code file} has this checksum. */
  public void verify(Path file) {
    require(algorithm.of(file), file.toString());
  }

  boolean isOf(Path file) {
    return equals(algorithm.of(file));
  }

  void require(Checksum actual, String source) {
    if (!equals(actual)) {
      throw new Failure(
          "the checksum of " + source + " is " + actual + ", not the expected " + this,
          "if the file was meant to change, correct `checksum`; otherwise get a good copy of it");
    }
  }

  @Override
  public String toString() {
    return algorithm.name().toLowerCase(Locale.ROOT) + ":" + hex;
  }
}
