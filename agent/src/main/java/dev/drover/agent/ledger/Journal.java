package dev.drover.agent.ledger;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.drover.common.Failure;
import dev.drover.common.file.AtomicFiles;
import dev.drover.proto.LedgerCommit;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32;

/**
 * The ledger's file: a line with its version, then a frame for each commit. A frame is the length,
 * the commit's CRC, a CRC of those two, and the commit.
 *
 * <p>Each frame is on disk before the next is begun, so a crash can tear only the last, and nothing
 * was done on the strength of that one. Any other flaw is damage.
 */
final class Journal {
  private static final String NAME = "drover-ledger ";
  private static final String HEADING = NAME + "1\n";
  private static final int FRAME_HEAD_BYTES = 12;
  private static final int SECTOR_BYTES = 512;

  private final Path file;

  /** Where the last whole frame ends; 0 while there is no file. */
  private long end;

  Journal(Path file) {
    this.file = file;
  }

  long size() {
    return end;
  }

  void replay(Consumer<LedgerCommit> commits) throws IOException {
    if (Files.notExists(file)) {
      return;
    }
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      requireHeading(new String(in.readNBytes(HEADING.length()), US_ASCII));
      end = HEADING.length();
      while (true) {
        byte[] head = in.readNBytes(FRAME_HEAD_BYTES);
        if (head.length < FRAME_HEAD_BYTES) {
          return;
        }
        ByteBuffer fields = ByteBuffer.wrap(head);
        if (fields.getInt(8) != crc(head, 8)) {
          requireIntact(isUnwrittenAt(end + FRAME_HEAD_BYTES - 1));
          return;
        }
        byte[] commit = in.readNBytes(fields.getInt(0));
        if (commit.length < fields.getInt(0)) {
          return;
        }
        if (fields.getInt(4) != crc(commit, commit.length)) {
          requireIntact(isUnwrittenAt(end + FRAME_HEAD_BYTES + commit.length - 1));
          return;
        }
        commits.accept(LedgerCommit.parseFrom(commit));
        end += FRAME_HEAD_BYTES + commit.length;
      }
    }
  }

  void append(LedgerCommit commit) throws IOException {
    if (end == 0) {
      rewrite(List.of());
    }
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      writeFrame(commit, Channels.newOutputStream(channel.truncate(end).position(end)));
      channel.force(false);
      end = channel.position();
    }
  }

  /** Atomically replaces the whole journal. */
  void rewrite(List<LedgerCommit> commits) throws IOException {
    Path directory = AtomicFiles.createPrivateDirectory(file.resolveSibling(".").normalize());
    Path next = file.resolveSibling(file.getFileName() + ".next");
    Files.deleteIfExists(next);
    Files.createFile(
        next, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(next))) {
      out.write(HEADING.getBytes(US_ASCII));
      for (LedgerCommit commit : commits) {
        writeFrame(commit, out);
      }
    }
    AtomicFiles.sync(next);
    Files.move(next, file, ATOMIC_MOVE);
    end = Files.size(file);
    AtomicFiles.sync(directory);
    AtomicFiles.sync(directory.resolve(".."));
  }

  private static void writeFrame(LedgerCommit commit, OutputStream out) throws IOException {
    byte[] bytes = commit.toByteArray();
    ByteBuffer head = ByteBuffer.wrap(new byte[FRAME_HEAD_BYTES]);
    head.putInt(bytes.length).putInt(crc(bytes, bytes.length));
    head.putInt(crc(head.array(), 8));
    out.write(head.array());
    out.write(bytes);
  }

  /**
   * After a power cut, some filesystems show zeros for the sectors that an append did not reach.
   */
  private boolean isUnwrittenAt(long offset) throws IOException {
    try (InputStream rest = new BufferedInputStream(Files.newInputStream(file))) {
      rest.skipNBytes(Math.max(end, offset - offset % SECTOR_BYTES));
      int next = rest.read();
      while (next == 0) {
        next = rest.read();
      }
      return next < 0;
    }
  }

  private void requireHeading(String heading) {
    requireIntact(heading.startsWith(NAME));
    if (!heading.equals(HEADING)) {
      throw new Failure(file + " was written by a newer agent", "upgrade this node's agent");
    }
  }

  private void requireIntact(boolean intact) {
    if (!intact) {
      throw new Failure(
          file + " is damaged at byte " + end,
          "restore it from a backup; or move it away, and Drover forgets what it replaced here");
    }
  }

  private static int crc(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
