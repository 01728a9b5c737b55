package dev.drover.controller.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.controller.pki.Authority;
import dev.drover.controller.state.State;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TLS goes by the real clock, so certificates are aged by issuing them in the past. */
class RenewalTest {
  private static final int LIFETIME_DAYS = 730;

  @TempDir Path directory;
  @AutoClose State state;
  @AutoClose TestNode node;
  @AutoClose Fleet today;

  @BeforeEach
  void establishSiteLongAgo() throws IOException {
    state = State.openToChange(directory.resolve("state"));
    Authority.create(state.site(), "home", daysAgo(2 * LIFETIME_DAYS));
    today = new Fleet(state, Clock.systemUTC());
    node = new TestNode(directory.resolve("n1"));
  }

  @Test
  void aControllerWhoseOwnCertificateHasExpiredRenewsItUnderTheSameAuthority() throws IOException {
    Authority then = Authority.load(state.site(), daysAgo(2 * LIFETIME_DAYS)).orElseThrow();
    assertThat(then.controllerCredentials().certificate().getNotAfter()).isInThePast();

    join();

    today.connect("n1", node.endpoint()).close();
    assertThat(today.fingerprint()).contains(then.fingerprint());
  }

  @Test
  void aNodeOnItsLastDayIsRenewedOnItsOwnKeyButNotByAPlan() throws IOException {
    join();
    enrolDaysAgo(LIFETIME_DAYS - 1);
    X509Certificate old = shown();
    assertThat(shown()).isEqualTo(old);

    today.connect("n1", node.endpoint()).close();

    X509Certificate renewed = shown();
    assertThat(renewed.getNotAfter())
        .isAfter(Instant.now().plus(Duration.ofDays(LIFETIME_DAYS - 1)));
    assertThat(renewed.getPublicKey()).isEqualTo(old.getPublicKey());
    node.close();
    node.start();
    assertThat(shown()).isEqualTo(renewed);
  }

  @Test
  void aNodeThatWasAwayForTooLongNeedsANewJoinFile() throws IOException {
    join();
    assertThatThrownBy(() -> enrolDaysAgo(LIFETIME_DAYS + 1)).hasMessageContaining("has expired");

    assertThatThrownBy(() -> today.connect("n1", node.endpoint()))
        .hasMessageContaining("has expired")
        .hasMessageContaining("drover node join-file");
    join();
    today.connect("n1", node.endpoint()).close();
  }

  private void join() throws IOException {
    node.join(today.invite("n1", 1, List.of(), Authority.JOIN_LIFETIME));
  }

  private void enrolDaysAgo(int days) {
    try (Fleet then = new Fleet(state, daysAgo(days))) {
      then.connect("n1", node.endpoint()).close();
    }
  }

  /** What the node shows in a new handshake, to a controller that only looks. */
  private X509Certificate shown() {
    try (Fleet fleet = new Fleet(state, Clock.systemUTC());
        AgentLink link = fleet.visit("n1", Optional.of(node.endpoint()))) {
      return link.session().peer().certificate();
    }
  }

  private static Clock daysAgo(int days) {
    return Clock.offset(Clock.systemUTC(), Duration.ofDays(-days));
  }
}
