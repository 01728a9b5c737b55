package dev.drover.controller.cli;

import com.google.common.net.HostAndPort;
import dev.drover.agent.store.CommandFile;
import dev.drover.agent.store.Identity;
import dev.drover.common.identity.Credentials;
import dev.drover.common.resource.ResourceId;
import dev.drover.common.session.Dialer;
import dev.drover.common.session.Session;
import dev.drover.common.session.SessionServer;
import dev.drover.compatibility.Dialogue;
import dev.drover.compatibility.Frozen;
import dev.drover.compatibility.FrozenNode;
import dev.drover.compatibility.Listing;
import dev.drover.compatibility.Transcript;
import dev.drover.controller.cluster.lifecycle.Care;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.controller.fleet.Fleet;
import dev.drover.controller.input.OperatorFiles;
import dev.drover.controller.operator.OperatorFile;
import dev.drover.controller.pki.Authority;
import dev.drover.controller.state.FrozenState;
import dev.drover.controller.state.Operators;
import dev.drover.controller.state.State;
import dev.drover.controller.state.TestPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has today's Drover run a site, and keeps all that it stores and says. */
class SiteRecorder {
  private static final Path SOURCES = Path.of("src/test/compatibility/site");

  /** Certificates are valid from 1970, so those that this clock issues hold for two centuries. */
  private static final Clock LATER = Clock.offset(Clock.systemUTC(), Duration.ofDays(200 * 365));

  @TempDir Path directory;
  private Frozen frozen;
  private FrozenSite site;

  @Test
  void record() throws Exception {
    frozen = Frozen.underWay();
    Frozen.copy(SOURCES, frozen.file("site"));
    try (FrozenSite live = new FrozenSite(SOURCES, directory.resolve("site"))) {
      site = live;
      enrol();
      site.drover("apply -l n1 --yes -e greeting=first").ok();
      site.drover("apply -l n1 --yes").ok();
      site.drover("exec n1 -- true").ok();
      site.drover("plan -l n1 -e " + site.port() + " -e greeting=planned -o {saved.plan}").ok();
      Frozen.copy(site.file("saved.plan"), frozen.file("saved.plan"));
      recordSession();
      recordAgents();
      recordState();
    }
    new SnapshotTokens(frozen.file("snapshot"), OperatorFiles.here())
        .write(new Care.Tokens("a server's token", "a worker's token"));
    frozen.record("commands.txt", Surface.commands());
    frozen.record("manifest.txt", Surface.meaning(site.file("")));
    try (FrozenSite thawed = FrozenSite.thaw(frozen, directory.resolve("thawed"))) {
      frozen.record("outputs.txt", Surface.outputs(thawed));
    }
  }

  /** As the commands do, which take no other clock. */
  private void enrol() throws IOException {
    try (State state = site.open();
        Fleet fleet = new Fleet(state, LATER)) {
      fleet.establish("frozen");
      for (String name : List.of("n1", "n2")) {
        Path joinFile =
            Files.write(
                site.file("join.pem"),
                fleet.invite(name, 7443, List.of(), Authority.JOIN_LIFETIME));
        FrozenNode node = site.add(name, FrozenNode.joining(joinFile, site.file(name)));
        fleet.connect(name, node.endpoint()).close();
      }
      Files.write(
          frozen.file("n3-join.pem"), fleet.invite("n3", 7443, List.of(), Authority.JOIN_LIFETIME));
      Credentials dana = fleet.authority().operatorCredentials("dana");
      Files.write(frozen.file("operator.pem"), OperatorFile.encode(dana));
      Instant expiry = dana.certificate().getNotAfter().toInstant();
      state
          .operators()
          .save(new Operators.Operator("dana", dana.holder().publicKey(), false, expiry));
    }
  }

  private void recordSession() throws IOException {
    FrozenNode node = site.node("n2");
    Transcript transcript = new Transcript(new CopyOnWriteArrayList<>());
    try (State state = site.open();
        Fleet fleet = new Fleet(state, Clock.systemUTC());
        Dialer dialer = new Dialer(fleet.authority().controllerCredentials());
        SessionServer tap =
            new SessionServer(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                Identity.read(node.state()).orElseThrow().credentials(),
                controller -> {
                  Session agent = dialer.dial(node.endpoint());
                  new Thread(() -> transcript.relay(agent, controller)).start();
                  transcript.relay(controller, agent);
                });
        AgentLink link =
            fleet.visit("n2", Optional.of(HostAndPort.fromParts("127.0.0.1", tap.start())))) {
      Dialogue.hold(link, state.revisions().newest().orElseThrow().ref());
    }
    transcript.freeze(frozen);
  }

  private void recordAgents() throws IOException {
    new CommandFile(site.node("n2").state())
        .write(ResourceId.parse("command:reboot").orElseThrow());
    Listing listing = new Listing();
    for (String name : List.of("n1", "n2")) {
      site.node(name).freeze(frozen, name);
      site.node(name).list(name, listing);
    }
    frozen.record("agents.txt", listing);
  }

  private void recordState() throws Exception {
    try (State state = site.open()) {
      FrozenState.furnish(state);
      frozen.record("state.txt", FrozenState.list(state));
    }
    FrozenState.freeze(site.location(), frozen);
    site.drover("state export {state.export}").ok();
    Frozen.copy(site.file("state.export"), frozen.file("state.export"));
    try (TestPostgres postgres = new TestPostgres()) {
      site.keepStateIn(postgres);
      site.drover("state import {state.export}").ok();
      FrozenState.freeze(postgres, frozen);
    }
  }
}
