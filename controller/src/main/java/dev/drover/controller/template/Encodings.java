package dev.drover.controller.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.apache.commons.codec.digest.Crypt;
import org.apache.commons.codec.digest.DigestUtils;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;

/** Filters that encode or hash a text's UTF-8 bytes. */
final class Encodings {
  private static final int MAX_ROUNDS = 1_000_000;
  private static final int USUAL_COST = 12;
  private static final int MAX_COST = 14;
  private static final String LETTERS_AND_DIGITS =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  private static final String ANSIBLES_NAMESPACE = "361E6D51-FAEC-444A-9079-341386DA8E2E";

  private Encodings() {}

  static void addTo(Builtins filters) {
    filters.add(
        "b64encode", "", call -> Base64.getEncoder().encodeToString(call.text().getBytes(UTF_8)));
    filters.add("b64decode", "", call -> decode(call.text()));
    filters.add("hash", "hashtype?", call -> hash(call.text(), call.text("hashtype", "sha1")));
    filters.add("checksum sha1", "", call -> hash(call.text(), "sha1"));
    filters.add("md5", "", call -> hash(call.text(), "md5"));
    filters.add("to_uuid", "namespace?", Encodings::toUuid);
    filters.add("password_hash", "hashtype? salt? rounds?", Encodings::hashPassword);
  }

  private static String decode(String text) {
    try {
      byte[] bytes = Base64.getDecoder().decode(text.replaceAll("\\s", ""));
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (IllegalArgumentException e) {
      throw new Mistake("`b64decode` got text that is not base64", "check that it is whole");
    } catch (CharacterCodingException e) {
      throw new Mistake("`b64decode` gave bytes that are not text", "copy them with `source`");
    }
  }

  private static String hash(String text, String type) {
    if (!type.matches("md5|sha(1|224|256|384|512)")) {
      throw new Mistake("there is no such hash", type, "use md5, sha1, sha256, sha384 or sha512");
    }
    return new DigestUtils(type.toUpperCase(Locale.ROOT).replace("SHA", "SHA-")).digestAsHex(text);
  }

  /** A UUID of version 5, which Java does not make. */
  private static String toUuid(Call call) {
    String namespace = call.text("namespace", ANSIBLES_NAMESPACE).replace("-", "");
    if (!namespace.matches("\\p{XDigit}{32}")) {
      throw new Mistake("the `namespace` of `to_uuid` is no UUID", "give 32 hexadecimal digits");
    }
    byte[] hash =
        DigestUtils.sha1(
            Bytes.concat(HexFormat.of().parseHex(namespace), call.text().getBytes(UTF_8)));
    hash[6] = (byte) ((hash[6] & 0x0f) | 0x50);
    hash[8] = (byte) ((hash[8] & 0x3f) | 0x80);
    ByteBuffer halves = ByteBuffer.wrap(hash);
    return new UUID(halves.getLong(), halves.getLong()).toString();
  }

  private static String hashPassword(Call call) {
    String type = call.text("hashtype", "sha512");
    return switch (type) {
      case "sha512" -> shaCrypt("$6$", call);
      case "sha256" -> shaCrypt("$5$", call);
      case "bcrypt", "blowfish" -> bcrypt(call);
      default ->
          throw new Mistake("`password_hash` has no such type", "use sha512, sha256 or bcrypt");
    };
  }

  private static String bcrypt(Call call) {
    String salt = call.text("salt", "");
    if (!salt.matches("[A-Za-z0-9./]{22}")) {
      throw new Mistake(
          "`password_hash` needs a salt, as a random one would be a change at every apply",
          "pass 22 letters and digits");
    }
    int cost = call.integer("rounds", USUAL_COST);
    if (cost < 4 || cost > MAX_COST) {
      throw new Mistake("`password_hash` cannot do that many rounds", "use 4 to " + MAX_COST);
    }
    // bcrypt has base64's digits in another order.
    StringBuilder digits = new StringBuilder();
    salt.chars()
        .map(("./" + LETTERS_AND_DIGITS)::indexOf)
        .forEach(value -> digits.append((LETTERS_AND_DIGITS + "+/").charAt(value)));
    byte[] bytes = Base64.getDecoder().decode(digits.toString());
    return OpenBSDBCrypt.generate("2b", call.text().getBytes(UTF_8), bytes, cost);
  }

  private static String shaCrypt(String scheme, Call call) {
    String salt = call.text("salt", "");
    if (!salt.matches("[A-Za-z0-9./]{1,16}")) {
      throw new Mistake(
          "`password_hash` needs a salt, as a random one would be a change at every apply",
          "pass 1 to 16 letters and digits: `password_hash('sha512', 'mysalt')`");
    }
    int rounds = call.integer("rounds", 0);
    if (rounds < 0 || rounds > MAX_ROUNDS) {
      throw new Mistake("`password_hash` cannot do that many rounds", "use at most " + MAX_ROUNDS);
    }
    return Crypt.crypt(call.text(), scheme + (rounds == 0 ? "" : "rounds=" + rounds + "$") + salt);
  }
}
