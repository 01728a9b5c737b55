package dev.drover.common.session;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import dev.drover.common.Failure;
import dev.drover.common.identity.Credentials;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import io.grpc.netty.shaded.io.netty.handler.ssl.OpenSsl;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Takes calls from the holders of this site's certificates. */
public final class TlsServer implements AutoCloseable {
  /** With the window of each call, this bounds what one peer can make the server hold. */
  private static final int CALLS_ON_A_CONNECTION = 16;

  private static final Duration WITH_NO_CALL = Duration.ofMinutes(1);

  /**
   * When a whole fleet dials at once, the kernel turns the rest away, and they try again. In a
   * longer queue, each agent would have given up by the time that its handshake was paid for.
   */
  private static final int WAITING_CONNECTIONS = 512;

  private final EventLoopGroup network;
  private final Tls tls;
  private final Server server;

  /** Prepares to listen. The services run on the network's threads, so they must not block. */
  public TlsServer(
      InetSocketAddress address,
      Credentials credentials,
      int threads,
      List<ServerServiceDefinition> services) {
    this(address, credentials, threads, SslProvider.JDK, services);
  }

  private TlsServer(
      InetSocketAddress address,
      Credentials credentials,
      int threads,
      SslProvider provider,
      List<ServerServiceDefinition> services) {
    network = Transport.eventLoops(threads);
    tls = new Tls(credentials);
    server =
        NettyServerBuilder.forAddress(address)
            .channelType(NioServerSocketChannel.class)
            .bossEventLoopGroup(network)
            .workerEventLoopGroup(network)
            .directExecutor()
            .withOption(ChannelOption.SO_BACKLOG, WAITING_CONNECTIONS)
            .sslContext(tls.forServer(provider))
            .maxInboundMessageSize(Session.MAX_MESSAGE_BYTES)
            .maxConcurrentCallsPerConnection(CALLS_ON_A_CONNECTION)
            .maxConnectionIdle(WITH_NO_CALL.toSeconds(), SECONDS)
            .flowControlWindow(Transport.WINDOW_BYTES)
            .keepAliveTime(Transport.KEEPALIVE.toSeconds(), SECONDS)
            .keepAliveTimeout(Transport.KEEPALIVE_TIMEOUT.toSeconds(), SECONDS)
            .permitKeepAliveTime(Transport.KEEPALIVE.toSeconds() / 2, SECONDS)
            .addServices(services)
            .build();
  }

  /** With a thread for each core, and BoringSSL's cheaper handshakes wherever its library loads. */
  public static TlsServer forFleet(
      InetSocketAddress address, Credentials credentials, List<ServerServiceDefinition> services) {
    return new TlsServer(
        address,
        credentials,
        Runtime.getRuntime().availableProcessors(),
        OpenSsl.isAvailable() ? SslProvider.OPENSSL : SslProvider.JDK,
        services);
  }

  /** A method that hands each call to {@code taker}, before its first message. */
  public static <I, O> ServerMethodDefinition<I, O> method(
      MethodDescriptor<I, O> method, Consumer<Duplex<I, O>> taker) {
    return ServerMethodDefinition.create(method, (call, headers) -> accept(call, taker));
  }

  /** Starts listening, and returns the port. */
  public int start() {
    try {
      return server.start().getPort();
    } catch (IOException e) {
      throw new Failure(
          e.getMessage() + ": " + Throwables.getRootCause(e).getMessage(),
          "stop what listens there, or choose another address",
          e);
    }
  }

  /** Shows these credentials to those who connect from now on. */
  public void present(Credentials credentials) {
    tls.present(credentials);
  }

  public void awaitClose() throws InterruptedException {
    server.awaitTermination();
  }

  /** Cuts every call off. */
  @Override
  public void close() {
    server.shutdownNow();
    Transport.stop(network);
  }

  private static <I, O> ServerCall.Listener<I> accept(
      ServerCall<I, O> call, Consumer<Duplex<I, O>> taker) {
    Duplex<I, O> duplex = new Duplex<>(call.getAttributes(), new ServerWire<>(call));
    call.sendHeaders(new Metadata());
    taker.accept(duplex);
    return new ServerCall.Listener<>() {
      @Override
      public void onMessage(I message) {
        duplex.delivered(message);
      }

      @Override
      public void onReady() {
        duplex.becameReady();
      }

      @Override
      public void onHalfClose() {
        onCancel();
      }

      /** Also how gRPC ends a call whose message it could not read. */
      @Override
      public void onComplete() {
        onCancel();
      }

      @Override
      public void onCancel() {
        duplex.ended(new SessionLost(duplex.peer().name() + " hung up", null));
      }
    };
  }

  private record ServerWire<O>(ServerCall<?, O> call) implements Wire<O> {
    @Override
    public boolean isReady() {
      return call.isReady();
    }

    @Override
    public void send(O message) {
      call.sendMessage(message);
    }

    @Override
    public void request(int messages) {
      call.request(messages);
    }

    @Override
    public void close() {
      call.close(Status.OK, new Metadata());
    }
  }
}
