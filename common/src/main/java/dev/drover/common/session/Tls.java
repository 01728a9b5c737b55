package dev.drover.common.session;

import dev.drover.common.identity.Credentials;
import dev.drover.common.identity.Peer;
import io.grpc.Attributes;
import io.grpc.Grpc;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.buffer.ByteBufAllocator;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslProvider;
import io.grpc.util.AdvancedTlsX509KeyManager;
import io.grpc.util.AdvancedTlsX509TrustManager;
import io.grpc.util.AdvancedTlsX509TrustManager.Verification;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/** Mutual TLS 1.3. All but a fleet's server use the JDK's own, which needs no native library. */
final class Tls {
  private static final List<String> CIPHERS = List.of("TLS_AES_128_GCM_SHA256");

  private final AdvancedTlsX509KeyManager keys = new AdvancedTlsX509KeyManager();
  private final List<X509Certificate> authorities;

  Tls(Credentials credentials) {
    authorities = credentials.authorities();
    present(credentials);
  }

  /** Shows this certificate in all later handshakes. */
  void present(Credentials credentials) {
    keys.updateIdentityCredentials(
        new X509Certificate[] {credentials.certificate()}, credentials.key());
  }

  SslContext forServer(SslProvider provider) {
    return build(SslContextBuilder.forServer(keys).clientAuth(ClientAuth.REQUIRE), provider);
  }

  SslContext forClient() {
    return build(SslContextBuilder.forClient().keyManager(keys), SslProvider.JDK);
  }

  /** Goes through the set-up of a handshake, with no credentials and nobody to send it to. */
  static void load() {
    try {
      configure(SslContextBuilder.forClient(), SslProvider.JDK)
          .newEngine(ByteBufAllocator.DEFAULT)
          .beginHandshake();
    } catch (SSLException e) {
      throw new IllegalStateException("cannot set up TLS", e);
    }
  }

  static Peer peerOf(Attributes call) {
    SSLSession tls = Objects.requireNonNull(call.get(Grpc.TRANSPORT_ATTR_SSL_SESSION));
    try {
      return Peer.of((X509Certificate) tls.getPeerCertificates()[0]);
    } catch (SSLPeerUnverifiedException e) {
      throw new AssertionError("both sides must show a certificate", e);
    }
  }

  private SslContext build(SslContextBuilder builder, SslProvider provider) {
    try {
      // A peer is known by the name in its certificate, not by its address: see Session.peer().
      AdvancedTlsX509TrustManager trust =
          AdvancedTlsX509TrustManager.newBuilder()
              .setVerification(Verification.CERTIFICATE_ONLY_VERIFICATION)
              .build();
      trust.updateTrustCredentials(authorities.toArray(X509Certificate[]::new));
      return configure(builder.trustManager(trust), provider);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("cannot set up TLS", e);
    }
  }

  private static SslContext configure(SslContextBuilder builder, SslProvider provider)
      throws SSLException {
    return GrpcSslContexts.configure(builder, provider)
        .protocols("TLSv1.3")
        // BoringSSL has no choice of ciphers for TLS 1.3, and takes the one that is offered.
        .ciphers(provider == SslProvider.JDK ? CIPHERS : null)
        .build();
  }
}
