package dev.drover.controller.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import dev.drover.common.Failure;
import dev.drover.common.content.ChunkSink;
import dev.drover.common.content.Contents;
import dev.drover.proto.Content;
import dev.drover.proto.Tree;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.jspecify.annotations.Nullable;

/** Unpacks one tar or zip archive into a {@link Tree} that cannot reach outside its own folder. */
final class Archive {
  static final long MAX_UNPACKED_BYTES = 32L << 30;

  /** Everything unpacked belongs to root, so a setuid or setgid bit would grant root's rights. */
  private static final int KEPT_MODE_BITS = 01777;

  private static final Set<String> COMPRESSIONS =
      Set.of(
          CompressorStreamFactory.GZIP, CompressorStreamFactory.XZ, CompressorStreamFactory.BZIP2);

  /** An xz stream says how much memory it takes, and may say gigabytes. */
  private static final int MAX_DICTIONARY_KIB =
      Ints.saturatedCast(Runtime.getRuntime().maxMemory() / 2 / 1024);

  private final String origin;
  private final int strip;
  private final ChunkSink sink;
  private final TreeBuilder tree;
  private final Map<List<String>, Tree.Entry> hardLinkTargets = new HashMap<>();
  private long unpackedBytes;

  private Archive(String origin, int strip, ChunkSink sink) {
    this.origin = origin;
    this.strip = strip;
    this.sink = sink;
    this.tree = new TreeBuilder(origin);
  }

  /** Unpacks {@code file}, which messages call {@code origin}. */
  static Tree unpack(Path file, String origin, int strip, ChunkSink sink) throws IOException {
    LocalFiles.requireRegular(file);
    Archive archive = new Archive(origin, strip, sink);
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      byte[] start = peek(in);
      if (ZipArchiveInputStream.matches(start, start.length)) {
        archive.readZip(file);
      } else if (TarArchiveInputStream.matches(start, start.length)) {
        archive.readTar(in);
      } else {
        archive.readCompressedTar(in);
      }
    }
    Tree tree = archive.tree.build();
    if (tree.getEntriesCount() == 0 && strip > 0) {
      throw new Failure("`strip: %d` leaves nothing of %s".formatted(strip, origin), "lower it");
    }
    return tree;
  }

  private void readCompressedTar(InputStream compressed) throws IOException {
    try (InputStream in =
        new BufferedInputStream(
            new CompressorStreamFactory(true, MAX_DICTIONARY_KIB)
                .createCompressorInputStream(compressed, COMPRESSIONS))) {
      byte[] start = peek(in);
      if (!TarArchiveInputStream.matches(start, start.length)) {
        throw notAnArchive();
      }
      readTar(in);
      // The compressor's own checksum comes after the end of the tar.
      in.transferTo(OutputStream.nullOutputStream());
    } catch (CompressorException e) {
      throw notAnArchive();
    }
  }

  private void readTar(InputStream in) throws IOException {
    TarArchiveInputStream tar = new WholeTar(in);
    for (TarArchiveEntry member = tar.getNextEntry(); member != null; member = tar.getNextEntry()) {
      if (!member.isCheckSumOK()) {
        throw new IOException("a header is damaged");
      }
      Tree.Entry.Builder entry = Tree.Entry.newBuilder().setMode(member.getMode() & KEPT_MODE_BITS);
      if (member.isSymbolicLink()) {
        entry.setMode(TreeBuilder.LINK_MODE).setLink(member.getLinkName());
      } else if (member.isLink()) {
        entry = hardLinkTarget(member).toBuilder();
      } else if (member.isBlockDevice() || member.isCharacterDevice() || member.isFIFO()) {
        throw tree.refusal("`" + member.getName() + "` is a device or a pipe");
      } else if (!member.isDirectory()) {
        entry.setFile(content(tar, member.getRealSize()));
      }
      add(member.getName(), entry);
    }
  }

  private Tree.Entry hardLinkTarget(TarArchiveEntry link) {
    Tree.Entry target = hardLinkTargets.get(names(link.getLinkName()));
    if (target == null) {
      throw tree.refusal(
          "`%s` is a hard link to `%s`, which is not in it"
              .formatted(link.getName(), link.getLinkName()));
    }
    return target;
  }

  private void readZip(Path file) throws IOException {
    try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
      for (ZipArchiveEntry member : Collections.list(zip.getEntries())) {
        Tree.Entry.Builder entry = Tree.Entry.newBuilder().setMode(mode(member));
        if (member.isUnixSymlink()) {
          entry.setMode(TreeBuilder.LINK_MODE).setLink(zip.getUnixSymlink(member));
        } else if (!member.isDirectory()) {
          entry.setFile(verifiedContent(zip, member));
        }
        add(member.getName(), entry);
      }
    }
  }

  private Content verifiedContent(ZipFile zip, ZipArchiveEntry member) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(member), new CRC32())) {
      Content content = content(in, member.getSize());
      if (in.getChecksum().getValue() != member.getCrc()) {
        throw new IOException("`" + member.getName() + "` is damaged");
      }
      return content;
    }
  }

  private static int mode(ZipArchiveEntry member) {
    if (member.getUnixMode() != 0) {
      return member.getUnixMode() & KEPT_MODE_BITS;
    }
    return member.isDirectory() ? TreeBuilder.DIRECTORY_MODE : TreeBuilder.FILE_MODE;
  }

  private Content content(InputStream in, long declaredSize) throws IOException {
    requireRoomFor(declaredSize);
    return Contents.chunked(
        in,
        (sha256, bytes) -> {
          requireRoomFor(bytes.size());
          unpackedBytes += bytes.size();
          sink.write(sha256, bytes);
        });
  }

  private void requireRoomFor(long bytes) {
    if (bytes > MAX_UNPACKED_BYTES - unpackedBytes) {
      throw new Failure(
          "%s unpacks to more than %d GiB".formatted(origin, MAX_UNPACKED_BYTES >> 30), "split it");
    }
  }

  private void add(String name, Tree.Entry.Builder entry) {
    List<String> names = names(name);
    hardLinkTargets.put(names, entry.build());
    if (names.size() > strip) {
      tree.add(entry.setPath(String.join("/", names.subList(strip, names.size()))).build());
    }
  }

  /**
   * The names along a path. A leading {@code ./} is not one, so {@code strip} does not count it.
   */
  private List<String> names(String path) {
    List<String> names =
        Arrays.stream(path.split("/"))
            .filter(name -> !name.isEmpty() && !name.equals("."))
            .toList();
    if (path.startsWith("/") || names.contains("..")) {
      throw tree.refusal("`" + path + "` leads out of the folder that it is unpacked in");
    }
    return names;
  }

  private Failure notAnArchive() {
    return new Failure(
        origin + " is not a tar, tar.gz, tar.xz, tar.bz2 or zip archive",
        "check what it is with `file`; a single file belongs under `files`");
  }

  private static byte[] peek(InputStream in) throws IOException {
    in.mark(TarConstants.DEFAULT_RCDSIZE);
    byte[] start = in.readNBytes(TarConstants.DEFAULT_RCDSIZE);
    in.reset();
    return start;
  }

  /** The library takes a tar that is cut off between two members for a shorter one. */
  private static final class WholeTar extends TarArchiveInputStream {
    private boolean ended;

    WholeTar(InputStream in) {
      super(in, UTF_8.name());
    }

    @Override
    protected byte @Nullable [] readRecord() throws IOException {
      byte[] record = super.readRecord();
      if (record == null && !ended) {
        throw new EOFException();
      }
      ended = isEOFRecord(record);
      return record;
    }
  }
}
