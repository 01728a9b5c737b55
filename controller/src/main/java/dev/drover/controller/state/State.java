package dev.drover.controller.state;

import com.google.protobuf.ByteString;
import dev.drover.controller.state.Backend.Use;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A site's state. All of it may be used from several threads. */
public final class State implements AutoCloseable {
  private final Database database;
  private final SealedColumns sealed;

  State(Database database, Sealer key) {
    this.database = database;
    this.sealed = new SealedColumns(key);
  }

  /**
   * Opens the state to change the site, which only one process may do at a time.
   *
   * @throws SiteLocked if another does
   */
  public static State openToChange(StateLocation location) throws IOException {
    return new Opening(location, Use.CHANGE).open();
  }

  public static State openToChange(Path directory) throws IOException {
    return openToChange(StateLocation.of(directory));
  }

  /** Opens the state beside any writer, to plan: only generated secrets and pins are added. */
  public static State openToPlan(StateLocation location) throws IOException {
    return new Opening(location, Use.PLAN).open();
  }

  public static State openToPlan(Path directory) throws IOException {
    return openToPlan(StateLocation.of(directory));
  }

  /** Opens the state to look at it. Where there is none, it is empty, and none is made. */
  public static State openToRead(StateLocation location) throws IOException {
    return new Opening(location, Use.READ).open();
  }

  public static State openToRead(Path directory) throws IOException {
    return openToRead(StateLocation.of(directory));
  }

  /**
   * Makes sure that a state which was opened to change the site still may, and wins the lock back
   * if the database has restarted. Every other use does so too, so this is for a writer that is
   * idle.
   *
   * @throws LockLost if another writer has come in between
   */
  public void requireWriter() {
    database.forEach(row -> {}, "SELECT 1");
  }

  /**
   * Makes all of these changes or none, in a commit that it shares with other threads. So they may
   * be run on another thread, and twice.
   */
  public void atomically(Runnable changes) {
    database.transaction(changes);
  }

  public SiteRecord site() {
    return new SiteRecord(database, sealed);
  }

  public NodeRecords nodes() {
    return new NodeRecords(database, sealed);
  }

  public Installs installs() {
    return new Installs(database, sealed);
  }

  public Strangers strangers() {
    return new Strangers(database);
  }

  public Revisions revisions() {
    return new Revisions(database, sealed);
  }

  public Execs execs() {
    return new Execs(database, sealed);
  }

  public ClusterRecords clusters() {
    return new ClusterRecords(database, sealed);
  }

  public Reports reports() {
    return new Reports(database, sealed);
  }

  public Rollouts rollouts() {
    return new Rollouts(database, sealed);
  }

  public VitalsRecords vitals() {
    return new VitalsRecords(database, sealed);
  }

  public Settings settings() {
    return new Settings(database, sealed);
  }

  public Alerts alerts() {
    return new Alerts(database);
  }

  public Operators operators() {
    return new Operators(database);
  }

  public Followed followed() {
    return new Followed(database, sealed);
  }

  public StoredChunks chunks() {
    return new StoredChunks(database, sealed);
  }

  public StoredInputs inputs() {
    return new StoredInputs(database, sealed);
  }

  /** Encrypts something that is kept outside the database, such as a saved plan. */
  public ByteString seal(String purpose, ByteString plain) {
    return sealed.sealer().seal(purpose, plain);
  }

  /** Empty unless this very state sealed the value, for this purpose. */
  public Optional<ByteString> unseal(String purpose, ByteString value) {
    return sealed.sealer().open(purpose, value);
  }

  @Override
  public void close() {
    database.close();
  }

  Database database() {
    return database;
  }

  Sealer key() {
    return sealed.sealer();
  }
}
