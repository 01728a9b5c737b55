package dev.drover.controller.state;

import javax.crypto.Cipher;
import org.sqlite.SQLiteJDBCLoader;

/** The libraries under a state. */
public final class Drivers {
  private Drivers() {}

  /** Loads them ahead of their first use, and touches no state. */
  public static void load() {
    try {
      // A connection tells of a library that does not load only once, and the state must hear it.
      SQLiteJDBCLoader.initialize();
      Sqlite.inMemory().connect().close();
      Cipher.getInstance(Sealer.CIPHER);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
