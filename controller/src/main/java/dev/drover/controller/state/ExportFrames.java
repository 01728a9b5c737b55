package dev.drover.controller.state;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import dev.drover.common.Formats;
import dev.drover.proto.ExportFrame;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.function.Function;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * The file that {@code state export} writes: a magic line, a version, a salt, and then frames, each
 * a length and sealed bytes. A frame is bound to its place, so none can be dropped or moved.
 */
final class ExportFrames {
  static final String HEADER = "drover state export\n";

  private static final byte[] MAGIC = HEADER.getBytes(US_ASCII);
  private static final int VERSION = 1;
  private static final int SALT_BYTES = 16;
  private static final int PBKDF2_ROUNDS = 600_000;

  private ExportFrames() {}

  static final class Writer {
    private final DataOutputStream out;
    private final Sealer sealer;
    private long written;

    Writer(DataOutputStream out, char[] passphrase) throws IOException {
      byte[] salt = Sealer.random(SALT_BYTES);
      this.out = out;
      this.sealer = sealerFor(passphrase, salt);
      out.write(MAGIC);
      out.writeInt(VERSION);
      out.write(salt);
    }

    void write(ExportFrame.Builder frame) throws IOException {
      ByteString sealed = sealer.seal("frame " + written++, frame.build().toByteString());
      out.writeInt(sealed.size());
      sealed.writeTo(out);
    }
  }

  static final class Reader {
    private final DataInputStream in;
    private final Sealer sealer;
    private long read;

    Reader(DataInputStream in, char[] passphrase) throws IOException {
      this(in, salt -> sealerFor(passphrase, salt));
    }

    Reader(DataInputStream in, Function<byte[], Sealer> keyOfSalt) throws IOException {
      if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
        throw new Failure(
            "this is not an exported state", "give the file that drover state export wrote");
      }
      this.in = in;
      Formats.requireReadable("the export", readInt(), VERSION);
      byte[] salt = in.readNBytes(SALT_BYTES);
      if (salt.length < SALT_BYTES) {
        throw damaged();
      }
      this.sealer = keyOfSalt.apply(salt);
    }

    ExportFrame next() throws IOException {
      ByteString sealed = ByteString.copyFrom(in.readNBytes(Math.max(0, readInt())));
      boolean first = read == 0;
      return ExportFrame.parseFrom(
          sealer
              .open("frame " + read++, sealed)
              .orElseThrow(
                  () ->
                      first
                          ? new Failure("the passphrase does not open this export", "try again")
                          : damaged()));
    }

    private int readInt() throws IOException {
      try {
        return in.readInt();
      } catch (EOFException e) {
        throw damaged();
      }
    }

    private static Failure damaged() {
      return new Failure("the export is damaged or cut short", "copy or export it again");
    }
  }

  private static Sealer sealerFor(char[] passphrase, byte[] salt) {
    try {
      return new Sealer(
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(
                  new PBEKeySpec(passphrase, salt, PBKDF2_ROUNDS, Sealer.KEY_BYTES * Byte.SIZE))
              .getEncoded());
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every JDK has PBKDF2", e);
    }
  }
}
