package dev.drover.agent.host;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The machine, as handlers see it. Paths are absolute. What goes wrong is a {@link HostFailure}.
 *
 * <p>A symbolic link is followed only if root owns both it and its directory, so no other user can
 * redirect a read or a write. Methods that read follow a link at the end of the path too, except
 * {@link #stat}; methods that change a name never do.
 */
public interface Host {
  /** What is at {@code path} itself; empty if nothing is. */
  Optional<Stat> stat(String path);

  /** The path with its links followed. Its last names need not exist. */
  String resolve(String path);

  /** Opens a regular file, also under {@code /proc} and {@code /sys}; empty if there is none. */
  Optional<InputStream> open(String path);

  /** The SHA-256 of a regular file. One that has not changed since is not read again. */
  ByteString sha256(String path);

  /** The sorted names in a directory; none if it is missing. */
  List<String> list(String path);

  /** The names of users and groups. */
  Accounts accounts();

  /** Atomically and durably puts a file in place of any file or link. Its directory must exist. */
  void write(String path, NewFile file);

  /** Writes into a file that cannot be replaced, under {@code /proc} or {@code /sys}. */
  void writeInPlace(String path, String text);

  /** Atomically puts a symbolic link in place of any file or link. */
  void link(String path, String target, Attributes attributes);

  /** Makes one directory, by default with mode 755. */
  void makeDirectory(String path, Attributes attributes);

  void setAttributes(String path, Attributes attributes);

  /** Deletes a file, a link or an empty directory, if it is there. */
  void delete(String path);

  /**
   * Runs a command to its end, and hands each line that it prints to {@code lines}. A program that
   * is missing gives status 127; a timeout kills all that it started, and is a failure.
   */
  Outcome run(Command command, Consumer<String> lines);

  /** Runs a command. During a run, the output of one that changes things reaches the user. */
  default Outcome run(Command command) {
    return run(command, line -> {});
  }

  /** Starts a command, and leaves its output and its timeout to the caller. */
  Started start(Command command);

  /** Tells the user what the change under way is waiting for. Outside a run, nobody listens. */
  default void announce(String line) {}

  /** A number that grows with each change through this host, and each wait for one by others. */
  long changeCount();

  Instant now();

  void sleep(Duration duration);

  /** What {@code path} leads to; empty if nothing. */
  default Optional<Stat> statTarget(String path) {
    return stat(resolve(path));
  }

  default boolean exists(String path) {
    return statTarget(path).isPresent();
  }

  /** A whole file of at most 8 MiB; empty if there is none. */
  default Optional<ByteString> read(String path) {
    int limit = 8 << 20;
    Optional<InputStream> opened = open(path);
    if (opened.isEmpty()) {
      return Optional.empty();
    }
    try (InputStream in = opened.get()) {
      byte[] bytes = in.readNBytes(limit + 1);
      if (bytes.length > limit) {
        throw new HostFailure("read " + path, "it is over 8 MiB", "manage it whole, under `files`");
      }
      return Optional.of(ByteString.copyFrom(bytes));
    } catch (IOException e) {
      throw HostFailure.of("read " + path, e);
    }
  }

  default Optional<String> readText(String path) {
    return read(path).map(ByteString::toStringUtf8);
  }
}
