package dev.drover.agent.store;

import dev.drover.proto.StoredTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The state that this node was last told to be in. */
public final class TargetFile {
  private final VersionedFile<StoredTarget> file;

  public TargetFile(Path stateDirectory) {
    file =
        new VersionedFile<>(
            stateDirectory.resolve("target"),
            StoredTarget.parser(),
            1,
            "apply again, without --confirm-within");
  }

  public Optional<StoredTarget> read() throws IOException {
    return file.read();
  }

  /** Takes a damaged target for none, as the controller has another copy. */
  public Optional<StoredTarget> readIfIntact() throws IOException {
    return file.readIfIntact();
  }

  public void write(StoredTarget.Builder target) throws IOException {
    file.write(target);
  }

  void delete() throws IOException {
    file.delete();
  }
}
