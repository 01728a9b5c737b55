package dev.drover.simulator;

import dev.drover.common.identity.Keys;
import dev.drover.common.identity.Peer;
import dev.drover.common.identity.Role;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Trusts the controller of one authority. The JDK remembers a certificate whose signature it has
 * verified, so a whole fleet pays for that once.
 */
final class ControllerTrust extends X509ExtendedTrustManager {
  private final X509Certificate authority;

  ControllerTrust(X509Certificate authority) {
    this.authority = authority;
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
    X509Certificate shown = Keys.certificate(Keys.der(chain[0]));
    try {
      shown.verify(authority.getPublicKey());
    } catch (GeneralSecurityException e) {
      throw new CertificateException(e);
    }
    if (Peer.of(shown).role() != Role.CONTROLLER) {
      throw new CertificateException("it is not a controller");
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    checkServerTrusted(chain, type);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    checkServerTrusted(chain, type);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
    checkServerTrusted(chain, type);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    checkServerTrusted(chain, type);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    checkServerTrusted(chain, type);
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[] {authority};
  }
}
