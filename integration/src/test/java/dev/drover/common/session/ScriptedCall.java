package dev.drover.common.session;

import com.google.common.reflect.Reflection;
import dev.drover.common.identity.Credentials;
import dev.drover.proto.Envelope;
import dev.drover.proto.Refusal;
import io.grpc.Attributes;
import io.grpc.Grpc;
import java.security.cert.Certificate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLSession;

/** A session with no network: the peer says its piece, and then hangs up. */
public final class ScriptedCall implements Wire<Envelope> {
  private final List<Envelope> answers = new CopyOnWriteArrayList<>();

  public Session from(Credentials peer, List<Envelope> script) {
    SSLSession tls =
        Reflection.newProxy(
            SSLSession.class, (proxy, method, arguments) -> new Certificate[] {peer.certificate()});
    Duplex<Envelope, Envelope> call =
        new Duplex<>(
            Attributes.newBuilder().set(Grpc.TRANSPORT_ATTR_SSL_SESSION, tls).build(), this);
    script.forEach(call::delivered);
    call.delivered(Envelope.newBuilder().setRefusal(Refusal.getDefaultInstance()).build());
    return new Session(call);
  }

  /** All that was sent to the peer. */
  public List<Envelope> answers() {
    return answers;
  }

  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public void send(Envelope message) {
    answers.add(message);
  }

  @Override
  public void request(int messages) {}

  @Override
  public void close() {}
}
