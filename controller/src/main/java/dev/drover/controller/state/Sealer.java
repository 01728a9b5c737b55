package dev.drover.controller.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * AES-256-GCM with a random nonce in front. Each value is bound to its purpose, so that one cannot
 * be passed off as another.
 */
final class Sealer {
  static final String CIPHER = "AES/GCM/NoPadding";

  static final int KEY_BYTES = 32;

  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SecretKeySpec key;

  Sealer(byte[] key) {
    this.key = new SecretKeySpec(key, "AES");
  }

  static byte[] random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  ByteString key() {
    return ByteString.copyFrom(key.getEncoded());
  }

  ByteString seal(String purpose, ByteString plain) {
    byte[] sealed = new byte[NONCE_BYTES + plain.size() + TAG_BYTES];
    System.arraycopy(random(NONCE_BYTES), 0, sealed, 0, NONCE_BYTES);
    try {
      cipher(Cipher.ENCRYPT_MODE, purpose, sealed)
          .doFinal(plain.toByteArray(), 0, plain.size(), sealed, NONCE_BYTES);
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every JDK has AES-GCM", e);
    }
    return UnsafeByteOperations.unsafeWrap(sealed);
  }

  /** Empty if the value is damaged, or was sealed under another key or for another purpose. */
  Optional<ByteString> open(String purpose, ByteString value) {
    if (value.size() < NONCE_BYTES + TAG_BYTES) {
      return Optional.empty();
    }
    byte[] sealed = value.toByteArray();
    try {
      return Optional.of(
          UnsafeByteOperations.unsafeWrap(
              cipher(Cipher.DECRYPT_MODE, purpose, sealed)
                  .doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES)));
    } catch (AEADBadTagException e) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new AssertionError("every JDK has AES-GCM", e);
    }
  }

  private Cipher cipher(int mode, String purpose, byte[] sealed) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance(CIPHER);
    cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, sealed, 0, NONCE_BYTES));
    cipher.updateAAD(purpose.getBytes(UTF_8));
    return cipher;
  }
}
