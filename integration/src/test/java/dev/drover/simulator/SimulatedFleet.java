package dev.drover.simulator;

import com.google.common.net.HostAndPort;
import dev.drover.common.identity.JoinFiles;
import dev.drover.common.session.Session;
import dev.drover.controller.fleet.Fleet;
import dev.drover.controller.fleet.SideBySide;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.run.Provisioning;
import dev.drover.controller.state.State;
import dev.drover.proto.Envelope;
import dev.drover.proto.JoinFile;
import dev.drover.proto.SessionsGrpc;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/**
 * A simulated agent for each node of a site. If the site has a server they dial it, and otherwise
 * each listens at its node's address.
 */
public final class SimulatedFleet implements AutoCloseable {
  private final Network network = new Network();
  private final List<SimulatedAgent> agents;
  private final List<SimulatedUplink> uplinks = new ArrayList<>();
  private final Site site;

  /**
   * Gives each node a join file, as {@code drover node join-file} does, so no server may be
   * running. It is for the controller to enrol them.
   */
  public SimulatedFleet(Path manifest) throws IOException {
    site = Site.load(manifest, List.of(), Inputs.offline());
    try (State state = State.openToChange(manifest.resolveSibling(".drover"));
        Fleet fleet = new Fleet(state, Clock.systemUTC())) {
      fleet.establish(site.name());
      agents =
          SideBySide.map(site.nodes(), node -> new SimulatedAgent(network, invite(fleet, node)));
    }
  }

  public SimulatedFleet start() throws IOException {
    List<String> servers = site.definition().getController().getAddressesList();
    for (int i = 0; i < agents.size(); i++) {
      if (servers.isEmpty()) {
        listen(agents.get(i), site.nodes().get(i));
      } else {
        HostAndPort server =
            HostAndPort.fromString(servers.get(0)).withDefaultPort(Session.SERVER_PORT);
        uplinks.add(new SimulatedUplink(network, agents.get(i), server));
      }
    }
    return this;
  }

  /** How many agents are enrolled, and have been seen to on the line that they now hold. */
  public long served() {
    return network.ask(() -> uplinks.stream().filter(SimulatedUplink::isServed).count());
  }

  /** How often they have dialled, in all. */
  public long dials() {
    return network.ask(() -> uplinks.stream().mapToLong(SimulatedUplink::dials).sum());
  }

  /** How many plans and applies they have been asked for, in all. */
  public long runs() {
    return network.ask(() -> agents.stream().mapToLong(SimulatedAgent::runs).sum());
  }

  /** How many machines have this text in this file. */
  public long holding(String path, String text) {
    return network.ask(
        () -> agents.stream().filter(agent -> agent.machine().hasFile(path, text)).count());
  }

  @Override
  public void close() {
    network.close();
  }

  private JoinFile invite(Fleet fleet, SiteNode node) {
    return JoinFiles.decode(Provisioning.invite(fleet, site, node.name()), node.name());
  }

  private void listen(SimulatedAgent agent, SiteNode node) throws IOException {
    network.listen(
        HostAndPort.fromParts(node.settings().getAddress(), node.settings().getPort()),
        agent,
        new SessionsGrpc.SessionsImplBase() {
          @Override
          public StreamObserver<Envelope> open(StreamObserver<Envelope> controller) {
            return new SimulatedSession(agent, () -> {}).greet(controller);
          }
        });
  }
}
