package dev.drover.agent.store;

import dev.drover.common.Failure;
import java.nio.file.Path;

/** One of the agent's own files is not as it was written. */
final class DamagedFile extends Failure {
  private static final long serialVersionUID = 1L;

  DamagedFile(Path path, String remedy) {
    super(path + " is damaged", remedy);
  }
}
