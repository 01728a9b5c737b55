package dev.drover.agent.host;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The directories that are on no remote mount, so that no call on one can hang. */
public final class LocalDirectories {
  private final Path root;

  /** What is done with a directory. */
  public interface Use<T> {
    /** {@code handle} means this very directory, whatever is moved or mounted meanwhile. */
    T of(Path handle) throws IOException;
  }

  /** Paths are followed as by a {@link LinuxHost} with this root. */
  public LocalDirectories(Path root) {
    this.root = root;
  }

  /** The path of one with no link left in it, if there is one at {@code path}. */
  public Optional<String> resolve(String path) {
    try (Walk walk = new Walk(root)) {
      return leadsToOne(walk, path) ? Optional.of(walk.path()) : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Uses the one at {@code path}, if there is one. */
  public <T> Optional<T> use(String path, Use<T> use) throws IOException {
    try (Walk walk = new Walk(root)) {
      return leadsToOne(walk, path)
          ? Optional.of(use.of(walk.existingEnd().path()))
          : Optional.empty();
    }
  }

  private static boolean leadsToOne(Walk walk, String path) {
    try {
      return walk.follow(path, true) && walk.existingEnd().stat().type() == Stat.Type.DIRECTORY;
    } catch (IOException | HostFailure e) {
      return false;
    }
  }
}
