package dev.drover.controller.fleet;

import com.google.common.net.HostAndPort;
import dev.drover.common.Failure;
import dev.drover.common.content.Sha256;
import dev.drover.common.identity.JoinFiles;
import dev.drover.common.identity.Role;
import dev.drover.common.session.Dialer;
import dev.drover.common.session.Session;
import dev.drover.common.session.SessionLost;
import dev.drover.controller.pki.Authority;
import dev.drover.controller.secret.Scrubber;
import dev.drover.controller.ssh.Tunnels;
import dev.drover.controller.state.Stamp;
import dev.drover.controller.state.State;
import dev.drover.proto.Hello;
import dev.drover.proto.JoinFile;
import dev.drover.proto.Report;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One command's way to a site's agents, whether they dial in or are dialled. It is safe to use from
 * many threads. Closing it ends its sessions, and so stops a command that is under way.
 */
public final class Fleet implements AutoCloseable {
  private final State state;
  private final Clock clock;
  private final Optional<Switchboard> switchboard;
  private final Addresses addresses;
  private final ReportIntake intake;
  private final Set<Session> sessions = ConcurrentHashMap.newKeySet();
  private final Jumps jumps;
  private @Nullable Authority authority;
  private @Nullable Dialer dialer;
  private volatile boolean closed;

  /** Whose word is taken for where a node is. */
  public enum Addresses {
    GIVEN,
    /** For a caller who may only look, and so must not steer the controller. */
    RECORDED
  }

  /** For a controller with no server, which dials every node. */
  public Fleet(State state, Clock clock) {
    this(state, clock, Optional.empty(), Addresses.GIVEN);
  }

  public Fleet(State state, Clock clock, Optional<Switchboard> switchboard, Addresses addresses) {
    this.state = state;
    this.clock = clock;
    this.switchboard = switchboard;
    this.addresses = addresses;
    intake = new ReportIntake(state);
    jumps = new Jumps(state.nodes());
  }

  /**
   * Gives each node's jump host, or empty text for none. Any other node is reached as it last was.
   */
  public void route(Map<String, String> jumpHosts) {
    if (addresses == Addresses.GIVEN) {
      jumps.give(jumpHosts);
    }
  }

  /** Takes the place of this process's own ssh, before any node is dialled. */
  public void tunnelWith(Tunnels tunnels) {
    jumps.tunnelWith(tunnels);
  }

  /** The fingerprint of the site's authority; empty until the site is established. */
  public Optional<String> fingerprint() {
    return findAuthority().map(Authority::fingerprint);
  }

  /** Gives the site an authority, unless it has one. */
  public synchronized void establish(String site) {
    if (findAuthority().isEmpty()) {
      authority = Authority.create(state.site(), site, clock);
    }
  }

  public Authority authority() {
    return findAuthority()
        .orElseThrow(() -> new Failure("this site has no nodes yet", "run drover apply"));
  }

  /**
   * A join file for a node that is to dial these {@code controllers}, if any. An earlier one for it
   * is void from now on.
   */
  public byte[] invite(String node, int port, List<String> controllers, Duration lifetime) {
    JoinFile.Builder file =
        authority().joinFile(node, lifetime).setPort(port).addAllControllers(controllers);
    state.nodes().invite(node, Sha256.of(file.getJoin().getCertificate()));
    jumps.record(node);
    return JoinFiles.encode(file);
  }

  /** Whether a server will be there for a node that dials in after this command has ended. */
  public boolean isServing() {
    return switchboard.isPresent() && !closed;
  }

  /** Whether the node has dialled in, and still holds its line. */
  public boolean isConnected(String node) {
    return switchboard.filter(board -> board.isConnected(node)).isPresent();
  }

  /**
   * Reaches a node and changes nothing on it, so it may not be enrolled yet. It is dialled at
   * {@code endpoint} unless it has dialled in.
   */
  public AgentLink visit(String node, Optional<HostAndPort> endpoint) {
    return visit(node, line(node), trusted(node, endpoint));
  }

  /** Reaches a node, enrols it or renews its certificate if need be, and collects its reports. */
  public AgentLink connect(String node, Optional<HostAndPort> endpoint) {
    Optional<HostAndPort> at = trusted(node, endpoint);
    Optional<Line> line = line(node);
    AgentLink first = visit(node, line, at);
    if (first.isEnrolled()) {
      return attendTo(first, line, at);
    }
    try (first) {
      admission().certify(first);
    }
    line.or(() -> line(node)).filter(any -> any.peer().role() == Role.JOIN).ifPresent(this::redial);
    Optional<Line> certified = line(node);
    return attendTo(visit(node, certified, at), certified, at);
  }

  public AgentLink connect(String node, HostAndPort endpoint) {
    return connect(node, Optional.of(endpoint));
  }

  /** Like {@link #connect}, on a new connection: a firewall may spare one that it already knows. */
  public AgentLink connectAfresh(String node, Optional<HostAndPort> endpoint) {
    line(node).ifPresent(this::redial);
    return connect(node, endpoint);
  }

  /** Stores the report of a run that no command waits for, and lets the agent delete it. */
  public void keep(AgentLink link, Report report) {
    intake.store(link.node(), report);
    link.acknowledge(report.getRunId());
  }

  /** For what a node says outside a run, such as its journal. */
  public Scrubber scrubberOf(AgentLink link) {
    return intake.scrubberFor(link.hello().getRevision().getNumber());
  }

  /** Lets work that would wait for long find out that its command has been stopped. */
  public void requireOpen() {
    if (closed) {
      throw new Failure("the command was stopped", "run it again");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    sessions.forEach(Session::close);
    if (dialer != null) {
      dialer.close();
    }
    jumps.close();
  }

  private AgentLink visit(String node, Optional<Line> line, Optional<HostAndPort> endpoint) {
    requireOpen();
    Session session = line.map(Line::summon).orElseGet(() -> dial(node, endpoint));
    try {
      sessions.add(session);
      session.onEnd(() -> sessions.remove(session));
      switchboard.ifPresent(board -> board.track(session));
      requireOpen();
      return admission().admit(session);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private Session dial(String node, Optional<HostAndPort> endpoint) {
    if (endpoint.isEmpty()) {
      throw isServing()
          ? new SessionLost(node + " has not dialled in, and has no address", null)
          : new SessionLost(
              "no address is known for " + node,
              "give it an `address` in the manifest, or let it dial drover serve",
              null);
    }
    Session session = jumps.dial(dialer(), node, endpoint.get());
    if (!session.peer().name().equals(node)) {
      session.close();
      throw new Failure(
          "the machine at %s is %s, not %s".formatted(endpoint.get(), session.peer().name(), node),
          "check the addresses of both");
    }
    return session;
  }

  private AgentLink attendTo(AgentLink link, Optional<Line> line, Optional<HostAndPort> given) {
    String node = link.node();
    try {
      if (admission().certify(link)) {
        // Every session on the line would show the old certificate.
        line.ifPresent(this::redial);
      }
      Hello hello = link.hello();
      Optional<HostAndPort> endpoint =
          line.isEmpty() || given.isPresent()
              ? given
              : Whereabouts.of(hello, line.get().address(), state.nodes().endpoint(node));
      Instant now = clock.instant();
      state.atomically(
          () -> {
            state.nodes().saw(node, endpoint, hello.getFacts(), now);
            jumps.record(node);
            state.vitals().heard(node, Stamp.of(hello), hello.getStanding(), now);
          });
      link.collect(report -> intake.store(node, report));
      return link;
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
  }

  private Optional<HostAndPort> trusted(String node, Optional<HostAndPort> given) {
    return addresses == Addresses.GIVEN ? given : state.nodes().endpoint(node);
  }

  private Optional<Line> line(String node) {
    return switchboard.flatMap(board -> board.line(node));
  }

  private void redial(Line line) {
    switchboard.ifPresent(board -> board.redial(line));
  }

  private Admission admission() {
    return new Admission(state.nodes(), state.installs(), authority());
  }

  private synchronized Optional<Authority> findAuthority() {
    if (authority == null) {
      authority = Authority.load(state.site(), clock).orElse(null);
    }
    return Optional.ofNullable(authority);
  }

  private synchronized Dialer dialer() {
    requireOpen();
    if (dialer == null) {
      dialer = new Dialer(authority().controllerCredentials());
    }
    return dialer;
  }
}
