package dev.drover.agent.store;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import com.google.protobuf.WireFormat;
import dev.drover.common.Formats;
import dev.drover.common.file.AtomicFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * A file that holds one message, whose field 1 is the version of its format. In front stands field
 * 15, in every version, the CRC of all that follows: most damage to a message would still parse.
 *
 * @param remedy what to do if the file is damaged
 */
record VersionedFile<M extends Message>(Path path, Parser<M> parser, int version, String remedy) {
  private static final byte CRC_TAG = (15 << 3) | WireFormat.WIRETYPE_FIXED32;
  private static final int CRC_FIELD_BYTES = 5;

  /** Empty if there is no file. One that is damaged or too new is refused. */
  Optional<M> read() throws IOException {
    try {
      M message = parse(Files.readAllBytes(path));
      int found = (Integer) message.getField(message.getDescriptorForType().findFieldByNumber(1));
      requireIntact(found > 0);
      Formats.requireReadable(path, found, version);
      return Optional.of(message);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (InvalidProtocolBufferException e) {
      throw new DamagedFile(path, remedy);
    }
  }

  /** The same, for a caller to whom a damaged file is as good as none. */
  Optional<M> readIfIntact() throws IOException {
    try {
      return read();
    } catch (DamagedFile e) {
      return Optional.empty();
    }
  }

  void write(Message.Builder message) throws IOException {
    message.setField(message.getDescriptorForType().findFieldByNumber(1), version);
    byte[] bytes = message.build().toByteArray();
    AtomicFiles.createPrivateDirectory(Objects.requireNonNull(path.getParent()));
    AtomicFiles.write(
        path,
        out -> {
          out.write(crcField(bytes, 0));
          // In pieces, or the channel would copy all of it into native memory, and keep that.
          new ByteArrayInputStream(bytes).transferTo(out);
        });
  }

  void delete() throws IOException {
    if (Files.deleteIfExists(path)) {
      AtomicFiles.sync(Objects.requireNonNull(path.getParent()));
    }
  }

  private M parse(byte[] bytes) throws InvalidProtocolBufferException {
    requireIntact(bytes.length >= CRC_FIELD_BYTES);
    requireIntact(
        Arrays.equals(Arrays.copyOf(bytes, CRC_FIELD_BYTES), crcField(bytes, CRC_FIELD_BYTES)));
    return parser.parseFrom(bytes, CRC_FIELD_BYTES, bytes.length - CRC_FIELD_BYTES);
  }

  private void requireIntact(boolean intact) {
    if (!intact) {
      throw new DamagedFile(path, remedy);
    }
  }

  private static byte[] crcField(byte[] bytes, int from) {
    CRC32 crc = new CRC32();
    crc.update(bytes, from, bytes.length - from);
    byte[] field = new byte[CRC_FIELD_BYTES];
    ByteBuffer.wrap(field).order(ByteOrder.LITTLE_ENDIAN).put(CRC_TAG).putInt((int) crc.getValue());
    return field;
  }
}
