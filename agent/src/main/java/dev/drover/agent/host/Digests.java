package dev.drover.agent.host;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import dev.drover.common.content.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** Remembers the digests of large files by inode and change time, which no program can set back. */
final class Digests {
  static final int LARGE_BYTES = 1 << 20;

  /** Change times are coarse: a file this young could change again and keep its own. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  /** Writes through a memory map, and some network and FUSE filesystems, leave that time alone. */
  private static final Duration TRUSTED_FOR = Duration.ofDays(1);

  private record Digest(ByteString sha256, Instant taken) {}

  private final Cache<Map<String, Object>, Digest> known =
      CacheBuilder.newBuilder().maximumSize(2000).build();

  ByteString of(Path file, Instant now) throws IOException {
    if (Files.size(file) < LARGE_BYTES) {
      return read(file);
    }
    Map<String, Object> version = Files.readAttributes(file, "unix:dev,ino,size,ctime");
    Digest remembered = known.getIfPresent(version);
    if (remembered != null
        && Duration.between(remembered.taken(), now).abs().compareTo(TRUSTED_FOR) < 0) {
      return remembered.sha256();
    }
    ByteString sha256 = read(file);
    if (version.get("ctime") instanceof FileTime changed
        && changed.toInstant().plus(SETTLING).isBefore(now)) {
      known.put(version, new Digest(sha256, now));
    }
    return sha256;
  }

  private static ByteString read(Path file) throws IOException {
    MessageDigest digest = Sha256.newDigest();
    try (InputStream in = Files.newInputStream(file)) {
      in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    }
    return ByteString.copyFrom(digest.digest());
  }
}
