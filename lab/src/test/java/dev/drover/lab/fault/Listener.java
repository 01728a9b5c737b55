package dev.drover.lab.fault;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;

/** Numbers each name that comes or goes in some folders, from 0, until it is closed. */
public final class Listener implements AutoCloseable {
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final Thread thread;

  Listener(List<Path> folders, IntConsumer events) {
    try {
      WatchService service = FileSystems.getDefault().newWatchService();
      for (Path folder : folders) {
        folder.register(service, ENTRY_CREATE, ENTRY_DELETE);
      }
      thread = new Thread(() -> listen(service, events));
      thread.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    thread.interrupt();
    ended.join();
  }

  private void listen(WatchService service, IntConsumer events) {
    try (service) {
      for (int number = 0; ; ) {
        WatchKey key = service.take();
        for (int left = key.pollEvents().stream().mapToInt(WatchEvent::count).sum();
            left > 0;
            left--) {
          events.accept(number++);
        }
        key.reset();
      }
    } catch (InterruptedException closed) {
      ended.complete(null);
    } catch (IOException | RuntimeException e) {
      ended.completeExceptionally(e);
    }
  }
}
