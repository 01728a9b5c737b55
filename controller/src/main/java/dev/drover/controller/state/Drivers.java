package dev.drover.controller.state;

import java.security.GeneralSecurityException;
import java.sql.SQLException;
import javax.crypto.Cipher;

/** The libraries under a state. */
public final class Drivers {
  private Drivers() {}

  /** Loads them ahead of their first use, and touches no state. */
  public static void load() {
    try {
      Sqlite.inMemory().connect().close();
      Cipher.getInstance("AES/GCM/NoPadding");
    } catch (SQLException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
