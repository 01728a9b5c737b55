package dev.drover.common.file;

import dev.drover.common.Failure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Words for the JDK's file errors, whose messages are often no more than a path. */
public final class FileErrors {
  private FileErrors() {}

  /** The error of a write or a sync, such as a full disk's, does not say which file it was. */
  public static IOException naming(Path file, IOException error) {
    if (error.getClass() != IOException.class) {
      return error;
    }
    IOException named = new FileSystemException(file.toString(), null, error.getMessage());
    named.initCause(error);
    return named;
  }

  public static Failure explain(IOException error) {
    if (error instanceof NoSuchFileException e) {
      return new Failure(e.getFile() + " does not exist", "check the path", e);
    }
    if (error instanceof AccessDeniedException e) {
      return new Failure("permission denied: " + e.getFile(), "run as a user who may use it", e);
    }
    if (error instanceof FileAlreadyExistsException e) {
      return new Failure(e.getFile() + " is in the way", "move it, or choose another path", e);
    }
    return new Failure(
        String.valueOf(error.getMessage()), "check that the disk is writable and has room", error);
  }
}
