package dev.drover.simulator;

import com.google.common.net.HostAndPort;
import dev.drover.agent.session.RedialWaits;
import dev.drover.common.identity.Role;
import dev.drover.proto.Knock;
import dev.drover.proto.SessionsGrpc;
import dev.drover.proto.Summons;
import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import java.time.Duration;

/** Keeps one agent's line to a server as the agent's {@code Uplink} does, but with no thread. */
final class SimulatedUplink {
  private final Network network;
  private final SimulatedAgent agent;
  private final HostAndPort server;
  private final RedialWaits waits = new RedialWaits();
  private Line line;
  private int dials;

  SimulatedUplink(Network network, SimulatedAgent agent, HostAndPort server) {
    this.network = network;
    this.agent = agent;
    this.server = server;
    agent.onNews(() -> line.knock());
    dialAfter(Duration.ZERO);
  }

  /** Whether it is enrolled, and the server has seen to it on its present line. */
  boolean isServed() {
    return line != null && line.isOpen && line.showsOwnCertificate && line.wasVisited;
  }

  int dials() {
    return dials;
  }

  private void dialAfter(Duration wait) {
    var unused =
        network.after(
            wait,
            () -> {
              dials++;
              line = new Line();
              line.open();
            });
  }

  private final class Line implements StreamObserver<Summons> {
    private final ManagedChannel connection = network.dial(server, agent.credentials());
    private final boolean showsOwnCertificate = agent.credentials().holder().role() == Role.NODE;
    private StreamObserver<Knock> knocks;
    private boolean isOpen = true;
    private boolean wasVisited;

    void open() {
      knocks = SessionsGrpc.newStub(connection).hold(this);
    }

    void knock() {
      if (isOpen) {
        knocks.onNext(Knock.getDefaultInstance());
      }
    }

    @Override
    public void onNext(Summons summons) {
      if (summons.hasRedial()) {
        end(Duration.ZERO);
      } else if (summons.hasRefusal()) {
        onCompleted();
      } else {
        waits.reset();
        SimulatedSession session = new SimulatedSession(agent, () -> wasVisited = true);
        session.greet(SessionsGrpc.newStub(connection).open(session));
      }
    }

    @Override
    public void onError(Throwable lost) {
      onCompleted();
    }

    @Override
    public void onCompleted() {
      if (isOpen) {
        end(waits.next());
      }
    }

    private void end(Duration untilNextTry) {
      isOpen = false;
      network.retire(connection);
      dialAfter(untilNextTry);
    }
  }
}
