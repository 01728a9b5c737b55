package dev.drover.controller.state;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.drover.common.Failure;
import dev.drover.common.file.AtomicFiles;
import dev.drover.controller.state.Backend.Use;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens the state at a location: connects, makes or upgrades the schema, and checks the key. */
record Opening(StateLocation location, Use use) {
  State open() throws IOException {
    State state = open(Sealer.random(Sealer.KEY_BYTES));
    try {
      if (location.url().isPresent() && !state.site().exists()) {
        refuseToLeaveFolderBehind();
      }
      if (use == Use.CHANGE) {
        state.rollouts().closeAbandoned();
      }
      return state;
    } catch (IOException | RuntimeException e) {
      state.close();
      throw e;
    }
  }

  /** {@code newKey} becomes the key if the state is new, and there is no key yet. */
  State open(byte[] newKey) throws IOException {
    if (use != Use.READ) {
      prepare(location.directory());
    } else if (location.url().isEmpty() && !Files.exists(location.file())) {
      return empty();
    }
    Database database =
        new Database(
            location.url().isPresent()
                ? new Postgres(location.url().get(), use)
                : Sqlite.at(location.file(), use));
    try {
      int version = Migrations.versionOf(database);
      if (version == 0 && use == Use.READ) {
        database.close();
        return empty();
      }
      if (version < Migrations.NEWEST) {
        database.transaction(() -> upgrade(database, newKey));
      }
      return new State(database, keyOf(database));
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** The key is made inside the first transaction, so two first commands agree on one. */
  private void upgrade(Database database, byte[] newKey) {
    if (Migrations.versionOf(database) == 0) {
      location.key().createIfMissing(newKey);
      Migrations.initialise(database, location.key().read());
    }
    Migrations.migrate(database, Migrations.NEWEST);
  }

  /** Checked before any use, or a second key would seal rows that the first cannot open. */
  private Sealer keyOf(Database database) {
    Sealer key = location.key().read();
    if (!Migrations.isBoundTo(database, key)) {
      throw location.key().refused("does not open " + location);
    }
    return key;
  }

  /** Carrying on would make a second authority, which none of the site's nodes would obey. */
  private void refuseToLeaveFolderBehind() throws IOException {
    if (!Files.exists(location.file())) {
      return;
    }
    try (Database local = new Database(Sqlite.at(location.file(), Use.READ))) {
      if (Migrations.versionOf(local) > 0 && SiteRecord.existsIn(local)) {
        throw new Failure(
            "%s holds no site, but %s does".formatted(location, location.file()),
            "move it: drover state export --state %s FILE, then drover state import FILE"
                .formatted(location.directory()));
      }
    }
  }

  private static State empty() {
    Database database = new Database(Sqlite.inMemory());
    Sealer key = new Sealer(Sealer.random(Sealer.KEY_BYTES));
    Migrations.initialise(database, key);
    Migrations.migrate(database, Migrations.NEWEST);
    return new State(database, key);
  }

  private static void prepare(Path directory) throws IOException {
    AtomicFiles.createPrivateDirectory(directory);
    Path ignore = directory.resolve(".gitignore");
    if (!Files.exists(ignore)) {
      // One that a full disk left empty would let the key into Git.
      AtomicFiles.write(ignore, "*\n".getBytes(US_ASCII));
    }
  }
}
