package dev.drover.controller.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.drover.common.file.FileErrors;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Lets one command at a time change a site. It is the kernel's lock, and dies with its holder. */
final class WriterLock implements AutoCloseable {
  private final FileChannel channel;

  private WriterLock(FileChannel channel) {
    this.channel = channel;
  }

  static WriterLock acquire(Path file) throws IOException {
    FileChannel channel = FileChannel.open(file, CREATE, WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      throw new SiteLocked(Files.readString(file));
    }
    try {
      channel.truncate(0).write(UTF_8.encode(SiteLocked.thisProcess()));
    } catch (IOException e) {
      channel.close();
      throw FileErrors.naming(file, e);
    }
    return new WriterLock(channel);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
