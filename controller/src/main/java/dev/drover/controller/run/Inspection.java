package dev.drover.controller.run;

import com.google.common.net.HostAndPort;
import dev.drover.common.session.SessionLost;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.state.NodeRecord;
import dev.drover.controller.state.Stamp;
import dev.drover.controller.state.State;
import dev.drover.proto.Facts;
import dev.drover.proto.Probe;
import dev.drover.proto.Report;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Looks at nodes as they are now. It needs no provider, and changes no resource. */
public final class Inspection {
  private final Controller controller;
  private final State state;

  public Inspection(Controller controller) {
    this.controller = controller;
    this.state = controller.state();
  }

  /** The node's facts, with its answers to the probes that its other facts lead to. */
  public Facts facts(SiteNode node, Function<Facts, Map<String, Probe>> probes) {
    requireAgent(node);
    try (AgentLink link = controller.fleet().visit(node.name(), endpoint(node))) {
      Facts own = link.hello().getFacts();
      return link.isEnrolled() ? link.facts(probes.apply(own)) : own;
    }
  }

  /**
   * Collects a node's news, and then how it differs from its target; empty unless it holds that.
   */
  public Optional<Report> observe(SiteNode node) {
    try (AgentLink link = controller.fleet().connect(node.name(), endpoint(node))) {
      return state
          .revisions()
          .target(node.name())
          .filter(target -> target.stamp().equals(Stamp.of(link.hello())))
          .map(target -> link.plan(target.target().getState()));
    }
  }

  /** A session with a node that has an agent. */
  public AgentLink connect(SiteNode node) {
    requireAgent(node);
    return controller.fleet().connect(node.name(), endpoint(node));
  }

  private void requireAgent(SiteNode node) {
    if (state.nodes().find(node.name()).isEmpty()) {
      throw new SessionLost(node.name() + " has no agent yet", "run drover apply", null);
    }
  }

  private Optional<HostAndPort> endpoint(SiteNode node) {
    return node.settings().hasAddress()
        ? Optional.of(
            HostAndPort.fromParts(node.settings().getAddress(), node.settings().getPort()))
        : state.nodes().find(node.name()).flatMap(NodeRecord::endpoint);
  }
}
