package dev.drover.controller.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.drover.agent.store.Identity;
import dev.drover.agent.store.TargetFile;
import dev.drover.common.Failure;
import dev.drover.common.identity.Credentials;
import dev.drover.common.identity.JoinFiles;
import dev.drover.common.session.Dialer;
import dev.drover.common.session.Session;
import dev.drover.common.session.SessionLost;
import dev.drover.controller.pki.Authority;
import dev.drover.controller.state.State;
import dev.drover.proto.JoinFile;
import dev.drover.proto.NodeState;
import dev.drover.proto.StoredTarget;
import io.grpc.util.AdvancedTlsX509TrustManager;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who gets in and who does not, over real TLS. */
class IdentityTest {
  private static final Duration SOON = Duration.ofSeconds(20);

  @TempDir Path directory;
  @AutoClose State state;
  @AutoClose Fleet fleet;
  @AutoClose TestNode node;
  @AutoClose TestNode other;

  @BeforeEach
  void establishSite() throws IOException {
    state = State.openToChange(directory.resolve("state"));
    fleet = new Fleet(state, Clock.systemUTC());
    fleet.establish("home");
    node = new TestNode(directory.resolve("n1"));
    other = new TestNode(directory.resolve("other"));
  }

  @Test
  void aJoinCertificateIsTradedForOneOnAKeyMadeOnTheNode() throws IOException {
    byte[] joinFile = invite("n1");
    enrol("n1", node, joinFile);

    Credentials own = credentialsOf(node);
    assertThat(own).hasToString("CN=n1,OU=node,O=home");
    assertThat(own.key().getEncoded())
        .isNotEqualTo(JoinFiles.decode(joinFile, "").getJoin().getPrivateKey().toByteArray());
    assertThat(state.nodes().find("n1").orElseThrow().publicKey())
        .contains(own.holder().publicKey());
  }

  @Test
  void certificatesAreValidOnAMachineWhoseClockSaysNineteenSeventy() throws IOException {
    enrol("n1", node, invite("n1"));

    assertThat(List.of(credentialsOf(node).certificate(), controller().certificate()))
        .allMatch(certificate -> certificate.getNotBefore().toInstant().equals(Instant.EPOCH));
  }

  @Test
  void aTargetOutlivesANewJoinFileOnlyForTheSameNodeOfTheSameAuthority() throws IOException {
    enrol("n1", node, invite("n1"));
    assertThat(keepsItsTargetWith(invite("n1"))).isTrue();
    assertThat(keepsItsTargetWith(invite("n2"))).isFalse();

    try (State afresh = State.openToChange(directory.resolve("afresh"));
        Fleet namesake = new Fleet(afresh, Clock.systemUTC())) {
      namesake.establish("home");
      assertThat(keepsItsTargetWith(namesake.invite("n2", 1, List.of(), Authority.JOIN_LIFETIME)))
          .isFalse();
    }
  }

  @Test
  void aJoinCertificateRunsNothing() throws IOException {
    node.join(invite("n1"));

    try (AgentLink link = fleet.visit("n1", Optional.of(node.endpoint()))) {
      assertThatThrownBy(() -> link.plan(NodeState.getDefaultInstance()))
          .hasMessageContaining("not enrolled yet");
    }
  }

  @Test
  void aClientWithNoCertificateIsRefused() throws Exception {
    enrol("n1", node, invite("n1"));

    try (SSLSocket socket = socketWithoutCertificate("TLSv1.3")) {
      assertThatThrownBy(() -> socket.getInputStream().read())
          .isInstanceOf(SSLException.class)
          .hasMessageMatching(".*(bad_certificate|certificate_required).*");
    }
  }

  @Test
  void olderTlsIsRefused() throws Exception {
    enrol("n1", node, invite("n1"));

    try (SSLSocket socket = socketWithoutCertificate("TLSv1.2")) {
      assertThatThrownBy(socket::startHandshake).hasMessageContaining("protocol_version");
    }
  }

  @Test
  void anAgentRefusesTheControllerOfAnotherSite() throws IOException {
    enrol("n1", node, invite("n1"));
    Credentials stranger;
    try (State elsewhere = State.openToChange(directory.resolve("elsewhere"))) {
      stranger =
          Authority.create(elsewhere.site(), "home", Clock.systemUTC()).controllerCredentials();
    }
    Credentials trustingUs =
        new Credentials(stranger.key(), stranger.certificate(), controller().authorities());

    try (Dialer dialer = new Dialer(trustingUs)) {
      assertThatThrownBy(() -> dialer.dial(node.endpoint())).isInstanceOf(Failure.class);
    }
    fleet.connect("n1", node.endpoint()).close();
  }

  @Test
  void aControllerRefusesTheNodeOfAnotherSite() throws IOException {
    try (State elsewhere = State.openToChange(directory.resolve("elsewhere"));
        Fleet strangers = new Fleet(elsewhere, Clock.systemUTC())) {
      strangers.establish("home");
      node.join(strangers.invite("n1", 1, List.of(), Authority.JOIN_LIFETIME));
    }
    invite("n1");

    assertRefused("n1", node, "not from this site's authority");
  }

  @Test
  void aNodesCertificateCommandsNoOtherNode() throws IOException {
    enrol("n1", node, invite("n1"));
    enrol("n2", other, invite("n2"));

    assertNotObeyed(credentialsOf(other), "the node certificate of n2");
  }

  @Test
  void aJoinCertificateCommandsNoNode() throws IOException {
    enrol("n1", node, invite("n1"));
    JoinFile file = JoinFiles.decode(invite("n2"), "");

    assertNotObeyed(
        Credentials.of(file.getJoin(), file.getAuthoritiesList()), "the join certificate of n2");
  }

  @Test
  void theWrongNodeAtAnAddressIsRefused() throws IOException {
    enrol("n1", node, invite("n1"));
    enrol("n2", other, invite("n2"));

    assertRefused("n1", other, "is n2, not n1");
  }

  @Test
  void aSpentJoinCertificateIsRefused() throws IOException {
    byte[] joinFile = invite("n1");
    enrol("n1", node, joinFile);

    assertRefused("n1", other.join(joinFile), "join certificate of n1 is spent");
    fleet.connect("n1", node.endpoint()).close();
  }

  @Test
  void aTradeThatWasCutShortIsRetriedWithTheSameKeyOnly() throws IOException {
    byte[] joinFile = invite("n1");
    node.join(joinFile);
    ByteString key = Identity.read(node.stateDirectory()).orElseThrow().publicKey();
    ByteString join = state.nodes().find("n1").orElseThrow().joinSha256().orElseThrow();
    assertThat(state.nodes().trade("n1", join, key)).isTrue();

    assertRefused("n1", other.join(joinFile), "spent");
    try (AgentLink link = fleet.connect("n1", node.endpoint())) {
      assertThat(link.isEnrolled()).isTrue();
    }
  }

  @Test
  void aNewJoinFileVoidsTheOneBefore() throws IOException {
    node.join(invite("n1"));
    invite("n1");

    assertRefused("n1", node, "replaced");
  }

  @Test
  void anExpiredJoinCertificateIsRefused() throws IOException {
    try (Fleet yesterday = fleetAt(Authority.JOIN_LIFETIME.plusMinutes(1).negated())) {
      node.join(yesterday.invite("n1", 1, List.of(), Authority.JOIN_LIFETIME));
    }

    assertRefused("n1", node, "has expired");
    assertRefused("n1", node, "drover node replace");
  }

  @Test
  void aRevokedNodeIsRefusedUntilItJoinsAgain() throws IOException {
    enrol("n1", node, invite("n1"));
    state.nodes().revoke("n1");

    assertRefused("n1", node, "revoked");
    enrol("n1", node, invite("n1"));
  }

  @Test
  void aSpentJoinFileThatIsTakenInAgainChangesNothing() throws IOException {
    byte[] joinFile = invite("n1");
    enrol("n1", node, joinFile);

    try (AgentLink link = fleet.visit("n1", Optional.of(node.join(joinFile).endpoint()))) {
      assertThat(link.isEnrolled()).isTrue();
    }
  }

  @Test
  void certificatesAreRenewedAtTheFirstContactAfterThirtyDays() throws IOException {
    enrol("n1", node, invite("n1"));
    X509Certificate first = credentialsOf(node).certificate();
    X509Certificate controllers = controller().certificate();

    try (Fleet early = fleetAt(Duration.ofDays(29))) {
      early.connect("n1", node.endpoint()).close();
    }
    assertThat(credentialsOf(node).certificate()).isEqualTo(first);

    try (Fleet late = fleetAt(Duration.ofDays(31))) {
      late.connect("n1", node.endpoint()).close();
    }
    assertThat(credentialsOf(node).certificate().getNotAfter()).isAfter(first.getNotAfter());
    assertThat(controller().certificate().getNotAfter()).isAfter(controllers.getNotAfter());
    fleet.connect("n1", node.endpoint()).close();
  }

  @Test
  void aNodeThatIsOffIsLostRatherThanRefused() throws IOException {
    enrol("n1", node, invite("n1"));
    node.close();

    assertThatThrownBy(() -> fleet.connect("n1", node.endpoint()))
        .isInstanceOf(SessionLost.class)
        .hasMessageContaining("Connection refused");
  }

  private boolean keepsItsTargetWith(byte[] joinFile) throws IOException {
    TargetFile target = new TargetFile(node.stateDirectory());
    target.write(StoredTarget.newBuilder());
    node.join(joinFile);
    return target.read().isPresent();
  }

  private byte[] invite(String name) {
    return fleet.invite(name, 1, List.of(), Authority.JOIN_LIFETIME);
  }

  private void enrol(String name, TestNode machine, byte[] joinFile) throws IOException {
    try (AgentLink link = fleet.connect(name, machine.join(joinFile).endpoint())) {
      assertThat(link.isEnrolled()).isTrue();
    }
  }

  private void assertRefused(String name, TestNode machine, String why) {
    assertThatThrownBy(() -> fleet.connect(name, machine.endpoint()))
        .isInstanceOf(Failure.class)
        .isNotInstanceOf(SessionLost.class)
        .hasMessageContaining(why);
  }

  /** The refusal is the first message, so the caller does not even learn the node's facts. */
  private void assertNotObeyed(Credentials caller, String why) {
    try (Dialer dialer = new Dialer(caller);
        Session session = dialer.dial(node.endpoint())) {
      assertThatThrownBy(() -> session.receive(SOON))
          .hasMessageContaining("obeys only a controller")
          .hasMessageContaining(why);
    }
  }

  private Fleet fleetAt(Duration fromNow) {
    return new Fleet(state, Clock.offset(Clock.systemUTC(), fromNow));
  }

  private Credentials controller() {
    return Authority.load(state.site(), Clock.systemUTC()).orElseThrow().controllerCredentials();
  }

  private static Credentials credentialsOf(TestNode machine) throws IOException {
    return Identity.read(machine.stateDirectory()).orElseThrow().credentials();
  }

  private SSLSocket socketWithoutCertificate(String protocol) throws Exception {
    AdvancedTlsX509TrustManager trust =
        AdvancedTlsX509TrustManager.newBuilder()
            .setVerification(AdvancedTlsX509TrustManager.Verification.CERTIFICATE_ONLY_VERIFICATION)
            .build();
    trust.updateTrustCredentials(controller().authorities().toArray(X509Certificate[]::new));
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, new TrustManager[] {trust}, null);
    SSLSocket socket =
        (SSLSocket)
            context
                .getSocketFactory()
                .createSocket(node.endpoint().getHost(), node.endpoint().getPort());
    socket.setEnabledProtocols(new String[] {protocol});
    socket.setSoTimeout((int) SOON.toMillis());
    return socket;
  }
}
