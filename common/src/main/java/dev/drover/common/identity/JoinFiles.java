package dev.drover.common.identity;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.drover.common.Failure;
import dev.drover.common.Formats;
import dev.drover.proto.JoinFile;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A join file as text, armoured so that it survives a paste into a terminal. */
public final class JoinFiles {
  private static final int VERSION = 1;
  public static final String BEGIN = "-----BEGIN DROVER JOIN FILE-----";
  private static final String END = "-----END DROVER JOIN FILE-----";
  private static final Pattern ARMOUR = Pattern.compile(BEGIN + "([^-]*)" + END);

  private JoinFiles() {}

  public static byte[] encode(JoinFile.Builder file) {
    String body =
        Base64.getMimeEncoder(64, new byte[] {'\n'})
            .encodeToString(file.setVersion(VERSION).build().toByteArray());
    return String.join("\n", BEGIN, body, END, "").getBytes(US_ASCII);
  }

  /** Reads a join file; {@code name} is what to call it in a message. */
  public static JoinFile decode(byte[] text, String name) {
    Matcher armour = ARMOUR.matcher(new String(text, US_ASCII));
    if (!armour.find()) {
      throw damaged(name, null);
    }
    try {
      JoinFile file = JoinFile.parseFrom(Base64.getMimeDecoder().decode(armour.group(1)));
      Formats.requireReadable(name, file.getVersion(), VERSION);
      if (file.getAuthoritiesCount() == 0) {
        throw damaged(name, null);
      }
      return file;
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      throw damaged(name, e);
    }
  }

  private static Failure damaged(String name, @Nullable Exception cause) {
    return new Failure(
        name + " is not a whole join file",
        "copy it again, or make a new one: drover node join-file NODE -o FILE",
        cause);
  }
}
