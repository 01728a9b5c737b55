package dev.drover.simulator;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Preconditions;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.drover.common.identity.Credentials;
import io.grpc.BindableService;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslProvider;
import io.grpc.util.AdvancedTlsX509KeyManager;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/**
 * The one thread of all simulated agents, and their connections, which keep to loopback. Timeouts
 * and keepalives are the agent's. The TLS is BoringSSL's, which leaves the cores to the controller.
 */
final class Network implements AutoCloseable {
  private final EventLoopGroup thread =
      new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final Set<ManagedChannel> channels = ConcurrentHashMap.newKeySet();
  private final Set<Server> servers = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  <T> T ask(Callable<T> question) {
    return thread.submit(question).syncUninterruptibly().getNow();
  }

  Future<?> after(Duration wait, Runnable action) {
    return thread.schedule(() -> runUnlessClosed(action), wait.toMillis(), MILLISECONDS);
  }

  /** As with the agent, each connection has a context of its own, so no handshake is resumed. */
  ManagedChannel dial(HostAndPort address, Credentials credentials) {
    AdvancedTlsX509KeyManager keys = new AdvancedTlsX509KeyManager();
    present(credentials, keys);
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(onLoopback(address))
            .channelType(NioSocketChannel.class)
            .eventLoopGroup(thread)
            .directExecutor()
            .disableRetry()
            .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, 5_000)
            .sslContext(build(SslContextBuilder.forClient().keyManager(keys), credentials))
            .overrideAuthority("drover")
            .flowControlWindow(2 << 20)
            .keepAliveTime(20, SECONDS)
            .keepAliveTimeout(60, SECONDS)
            .build();
    channels.add(channel);
    return channel;
  }

  /** Ends a connection with the last of its calls. */
  void retire(ManagedChannel channel) {
    channels.remove(channel);
    channel.shutdown();
  }

  void listen(HostAndPort address, SimulatedAgent agent, BindableService service)
      throws IOException {
    AdvancedTlsX509KeyManager keys = new AdvancedTlsX509KeyManager();
    present(agent.credentials(), keys);
    agent.onCertified(() -> present(agent.credentials(), keys));
    SslContextBuilder tls = SslContextBuilder.forServer(keys).clientAuth(ClientAuth.REQUIRE);
    servers.add(
        NettyServerBuilder.forAddress(onLoopback(address))
            .channelType(NioServerSocketChannel.class)
            .bossEventLoopGroup(thread)
            .workerEventLoopGroup(thread)
            .directExecutor()
            .sslContext(build(tls, agent.credentials()))
            .flowControlWindow(2 << 20)
            .addService(service)
            .build()
            .start());
  }

  @Override
  public void close() {
    closed = true;
    channels.forEach(ManagedChannel::shutdownNow);
    servers.forEach(Server::shutdownNow);
    thread.shutdownGracefully(100, 5_000, MILLISECONDS).awaitUninterruptibly(10, SECONDS);
  }

  private void runUnlessClosed(Runnable action) {
    if (!closed) {
      action.run();
    }
  }

  private static InetSocketAddress onLoopback(HostAndPort address) {
    Preconditions.checkArgument(
        InetAddresses.forString(address.getHost()).isLoopbackAddress(),
        "%s is not on loopback",
        address);
    return new InetSocketAddress(address.getHost(), address.getPort());
  }

  private static void present(Credentials credentials, AdvancedTlsX509KeyManager keys) {
    keys.updateIdentityCredentials(
        new X509Certificate[] {credentials.certificate()}, credentials.key());
  }

  private static SslContext build(SslContextBuilder tls, Credentials credentials) {
    try {
      ControllerTrust trust = new ControllerTrust(credentials.authorities().get(0));
      return GrpcSslContexts.configure(tls.trustManager(trust), SslProvider.OPENSSL)
          .protocols("TLSv1.3")
          .build();
    } catch (IOException e) {
      throw new IllegalStateException("cannot set up TLS", e);
    }
  }
}
