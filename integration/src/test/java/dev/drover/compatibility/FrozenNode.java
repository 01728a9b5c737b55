package dev.drover.compatibility;

import com.google.common.net.HostAndPort;
import dev.drover.agent.facts.OsRelease;
import dev.drover.agent.ledger.Ledger;
import dev.drover.agent.session.Agent;
import dev.drover.agent.store.CommandFile;
import dev.drover.agent.store.Identity;
import dev.drover.agent.store.PauseFile;
import dev.drover.agent.store.ReportSpool;
import dev.drover.agent.store.TargetFile;
import dev.drover.common.identity.Keys;
import dev.drover.controller.TestPorts;
import dev.drover.fuzz.MemoryHost;
import dev.drover.proto.Facts;
import dev.drover.proto.Tree;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/** The real agent on loopback, with a {@link MemoryHost}: the same on any machine, for any user. */
public final class FrozenNode implements AutoCloseable {
  private final MemoryHost host;
  private final Path state;
  private final Agent agent;
  private final int port;

  public FrozenNode(MemoryHost host, Path state) throws IOException {
    this.host = host;
    this.state = state;
    agent =
        new Agent(
            host,
            state,
            Identity.read(state).orElseThrow(),
            () ->
                Facts.newBuilder()
                    .setHostname("node")
                    .setCpus(4)
                    .setOs(OsRelease.read(host))
                    .build(),
            new InetSocketAddress(InetAddress.getLoopbackAddress(), TestPorts.reserve()),
            line -> {});
    port = agent.start();
  }

  public static FrozenNode joining(Path joinFile, Path state) throws IOException {
    Identity.takeIn(joinFile, state);
    return new FrozenNode(new MemoryHost(), state);
  }

  public static FrozenNode thaw(Frozen frozen, String name, Path state) throws IOException {
    return new FrozenNode(
        new MemoryHost(Tree.parseFrom(frozen.unpack(name + "-machine"))),
        Frozen.copy(frozen.file(name), state));
  }

  public void freeze(Frozen frozen, String name) throws IOException {
    Frozen.copy(state, frozen.file(name));
    frozen.pack(name + "-machine", host.toTree().toByteArray());
  }

  public MemoryHost host() {
    return host;
  }

  public Path state() {
    return state;
  }

  public HostAndPort endpoint() {
    return HostAndPort.fromParts("127.0.0.1", port);
  }

  /** What the agent's files hold, as its own classes read them. */
  public void list(String name, Listing listing) throws IOException {
    Identity identity = Identity.read(state).orElseThrow();
    listing.addValues(name + " certificate", Keys.der(identity.credentials().certificate()));
    listing.addValues(name + " authorities", identity.authorityFingerprints());
    listing.addValues(name + " target", new TargetFile(state).read());
    listing.addValues(name + " ledger", Ledger.open(state.resolve("ledger")).entries());
    listing.addValues(name + " command", new CommandFile(state).read());
    listing.addValues(
        name + " pause", new PauseFile(state).current(host.now()).map(it -> it.asOf(host.now())));
    ReportSpool reports = new ReportSpool(state);
    listing.addValues(name + " last report", reports.last());
    for (long number : reports.waitingNumbers()) {
      listing.addValues(name + " report " + number, reports.read(number));
    }
  }

  @Override
  public void close() {
    agent.close();
  }
}
