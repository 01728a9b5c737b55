package dev.drover.controller.serve;

import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.drover.common.Failure;
import dev.drover.common.identity.Credentials;
import dev.drover.common.session.TlsServer;
import dev.drover.controller.boot.BootService;
import dev.drover.controller.boot.Shelf;
import dev.drover.controller.fleet.Switchboard;
import dev.drover.controller.operator.Doorplate;
import dev.drover.controller.operator.Route;
import dev.drover.controller.pki.Authority;
import dev.drover.controller.state.LockLost;
import dev.drover.controller.state.State;
import dev.drover.controller.state.StateLocation;
import dev.drover.controller.web.Watchtower;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.protobuf.services.HealthStatusManager;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** {@code drover serve}, from its start to its end. */
public final class Server {
  private static final Duration ROUND = Duration.ofSeconds(5);
  private static final Duration RENEWAL = Duration.ofDays(1);

  private final Hub hub;
  private final Commands commands;
  private final Options options;
  private final HealthStatusManager health = new HealthStatusManager();

  /** What the operator chose. */
  public record Options(
      InetSocketAddress listen, Watchtower.Options web, Optional<Branch> branch) {}

  /** {@code state} is open to be changed, and has an authority. */
  public Server(
      State state,
      StateLocation location,
      Clock clock,
      Consumer<String> log,
      Commands commands,
      Options options) {
    BootService boots = new BootService(state, new Shelf(location.directory()), clock, log);
    hub = new Hub(state, location, new Switchboard(state.nodes()), boots, new Pen(), clock, log);
    this.commands = commands;
    this.options = options;
  }

  /** Serves until this thread is interrupted, or another writer has had the state. */
  public void run() throws IOException {
    try (Closer parts = Closer.create()) {
      Doorplate doorplate = parts.register(new Doorplate(hub.location()));
      Attendant attendant = new Attendant(hub);
      Desk desk = new Desk(hub, commands);
      TlsServer server =
          TlsServer.forFleet(
              options.listen(),
              authority().controllerCredentials(),
              List.of(
                  hub.switchboard().service(attendant::answer),
                  desk.service(),
                  health.getHealthService().bindService()));
      parts.register(server::close);
      parts.register(attendant::close);
      parts.register(desk::close);
      int port = server.start();
      parts.register(hub.boots()::close);
      hub.boots().keepUp();
      parts.register(
          new Watchtower(
                  hub.state(),
                  hub.switchboard()::isConnected,
                  hub.clock(),
                  hub.log(),
                  options.web())
              ::close);
      if (options.branch().isPresent()) {
        parts.register(new Follower(hub, commands, options.branch().get()).start()::close);
      } else {
        hub.state().followed().forget();
      }
      parts.register(health::enterTerminalState);
      keepHouse(server, port, desk, doorplate);
    }
    hub.log().accept("stopped");
  }

  private void keepHouse(TlsServer server, int port, Desk desk, Doorplate doorplate)
      throws IOException {
    renew(server, port, desk, doorplate);
    Instant renewed = hub.clock().instant();
    hub.log().accept("serving on port " + port);
    while (rest()) {
      try {
        hub.state().requireWriter();
        hub.switchboard().dropRevoked();
        desk.dropRevoked();
        hub.boots().keepUp();
        if (renewed.plus(RENEWAL).isBefore(hub.clock().instant())) {
          renew(server, port, desk, doorplate);
          renewed = hub.clock().instant();
        }
        health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, ServingStatus.SERVING);
      } catch (LockLost lost) {
        throw lost;
      } catch (Failure databaseIsAway) {
        health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, ServingStatus.NOT_SERVING);
        hub.log().accept(databaseIsAway.problem());
      }
    }
  }

  /** Loading the authority renews the controller's certificate, if that is due. */
  private void renew(TlsServer server, int port, Desk desk, Doorplate doorplate)
      throws IOException {
    Authority authority = authority();
    server.present(authority.controllerCredentials());
    Credentials resident = authority.operatorCredentials("resident");
    desk.addResident(resident.holder());
    InetAddress bound = options.listen().getAddress();
    InetAddress host = bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
    doorplate.show(
        new Route(HostAndPort.fromParts(InetAddresses.toAddrString(host), port), resident));
  }

  private Authority authority() {
    return Authority.load(hub.state().site(), hub.clock()).orElseThrow();
  }

  /** False once it is time to stop. The interrupt is spent, so that it cuts no clean-up short. */
  private static boolean rest() {
    try {
      Thread.sleep(ROUND.toMillis());
      return true;
    } catch (InterruptedException stop) {
      return false;
    }
  }
}
