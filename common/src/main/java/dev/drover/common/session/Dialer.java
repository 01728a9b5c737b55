package dev.drover.common.session;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.net.HostAndPort;
import dev.drover.common.Failure;
import dev.drover.common.identity.Credentials;
import dev.drover.proto.SessionsGrpc;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.buffer.ByteBufAllocator;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes connections. */
public final class Dialer implements AutoCloseable {
  private static final Duration CONNECT = Duration.ofSeconds(5);

  private static final Duration LAST_CALL = Duration.ofHours(1);

  private final EventLoopGroup network;
  private final Tls tls;
  private final Set<ManagedChannel> channels = ConcurrentHashMap.newKeySet();

  /** With a network thread for each core, for those who dial many. */
  public Dialer(Credentials credentials) {
    this(credentials, Runtime.getRuntime().availableProcessors());
  }

  public Dialer(Credentials credentials, int threads) {
    network = Transport.eventLoops(threads);
    tls = new Tls(credentials);
  }

  /** Loads TLS and Netty ahead of their first use, and touches no network. */
  public static void load() {
    Tls.load();
    ByteBufAllocator.DEFAULT.buffer().release();
    Transport.stop(Transport.eventLoops(1));
  }

  /** Shows these credentials on the connections that are made from now on. */
  public void present(Credentials credentials) {
    tls.present(credentials);
  }

  /** A connection, which is made at its first call. */
  public Connection connect(HostAndPort address) {
    InetSocketAddress socket = new InetSocketAddress(address.getHost(), address.getPort());
    if (socket.isUnresolved()) {
      throw new SessionLost(
          "the name " + address.getHost() + " does not resolve", "check the address", null);
    }
    return connect(
        address, NettyChannelBuilder.forAddress(socket).channelType(NioSocketChannel.class));
  }

  /**
   * Opens a session on a connection of its own.
   *
   * @throws SessionLost if nothing answers
   * @throws Failure if either side refuses the other's certificate
   */
  public Session dial(HostAndPort address) {
    return sessionOn(connect(address));
  }

  /** The same, through the socket of a tunnel that leads to {@code address}. */
  public Session dial(HostAndPort address, Path tunnel) {
    return sessionOn(
        connect(
            address,
            NettyChannelBuilder.forAddress(UnixDomainSocketAddress.of(tunnel))
                .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
                // gRPC would set this, and Netty warn that only TCP has it.
                .withOption(ChannelOption.SO_KEEPALIVE, null)));
  }

  private static Session sessionOn(Connection connection) {
    try {
      Session session = new Session(connection.open(SessionsGrpc.getOpenMethod()));
      session.onEnd(connection::close);
      return session;
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  /** Waits until every connection, which must have been retired, has ended with its calls. */
  public void awaitLastCall() throws InterruptedException {
    for (ManagedChannel channel : channels) {
      channel.awaitTermination(LAST_CALL.toSeconds(), SECONDS);
    }
  }

  /** Cuts every connection off. */
  @Override
  public void close() {
    channels.forEach(ManagedChannel::shutdownNow);
    try {
      // A channel that is still ending needs the network's threads for it.
      for (ManagedChannel channel : channels) {
        channel.awaitTermination(1, SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Transport.stop(network);
  }

  private Connection connect(HostAndPort address, NettyChannelBuilder socket) {
    ManagedChannel channel = channelOn(socket);
    channels.removeIf(ManagedChannel::isTerminated);
    channels.add(channel);
    return new Connection(address.toString(), channel);
  }

  private ManagedChannel channelOn(NettyChannelBuilder socket) {
    return socket
        .eventLoopGroup(network)
        .directExecutor()
        .disableRetry()
        .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) CONNECT.toMillis())
        // A context of its own, as a resumed handshake would show the peer's earlier certificate.
        .sslContext(tls.forClient())
        .overrideAuthority("drover")
        .maxInboundMessageSize(Session.MAX_MESSAGE_BYTES)
        .flowControlWindow(Transport.WINDOW_BYTES)
        .keepAliveTime(Transport.KEEPALIVE.toSeconds(), SECONDS)
        .keepAliveTimeout(Transport.KEEPALIVE_TIMEOUT.toSeconds(), SECONDS)
        .build();
  }
}
