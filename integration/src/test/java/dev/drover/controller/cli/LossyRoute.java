package dev.drover.controller.cli;

import com.google.common.io.ByteStreams;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A way to a node on loopback. It cuts each connection that has brought the node so many bytes. */
final class LossyRoute implements AutoCloseable {
  private final ServerSocket entrance = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();

  LossyRoute(HostAndPort node, long bytes) throws IOException {
    threads.execute(() -> accept(node, bytes));
  }

  int port() {
    return entrance.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    entrance.close();
    threads.shutdown();
  }

  private void accept(HostAndPort node, long bytes) {
    try {
      while (true) {
        Socket near = entrance.accept();
        Socket far = new Socket(node.getHost(), node.getPort());
        threads.execute(() -> carry(near, far, bytes));
        threads.execute(() -> carry(far, near, Long.MAX_VALUE));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private static void carry(Socket from, Socket to, long bytes) {
    try (from;
        to) {
      ByteStreams.limit(from.getInputStream(), bytes).transferTo(to.getOutputStream());
    } catch (IOException cut) {
      // By the other direction, or by either end.
    }
  }
}
