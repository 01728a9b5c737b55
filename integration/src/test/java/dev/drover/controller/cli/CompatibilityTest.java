package dev.drover.controller.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import dev.drover.agent.store.Identity;
import dev.drover.common.session.Dialer;
import dev.drover.common.session.Session;
import dev.drover.common.session.SessionServer;
import dev.drover.compatibility.Dialogue;
import dev.drover.compatibility.Frozen;
import dev.drover.compatibility.FrozenNode;
import dev.drover.compatibility.Listing;
import dev.drover.compatibility.Transcript;
import dev.drover.controller.TestPorts;
import dev.drover.controller.cluster.lifecycle.Care;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.controller.fleet.Fleet;
import dev.drover.controller.input.OperatorFiles;
import dev.drover.controller.state.FrozenState;
import dev.drover.controller.state.State;
import dev.drover.controller.state.TestPostgres;
import dev.drover.fuzz.MemoryHost;
import dev.drover.proto.PlanFile;
import dev.drover.proto.Tree;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Today's Drover takes over a site from each version, itself included. */
@ParameterizedClass
@MethodSource(Frozen.ALL)
class CompatibilityTest {
  @Parameter Frozen frozen;
  @TempDir Path directory;
  @AutoClose FrozenSite site;

  @BeforeEach
  void copySite() throws IOException {
    site = new FrozenSite(frozen.file("site"), directory);
  }

  @Test
  void noCommandOptionOrExitCodeIsGone() throws IOException {
    frozen.assertKept("commands.txt", Surface.commands());
  }

  @Test
  void noJsonKeyRouteOrMetricIsGone() throws IOException {
    frozen.assertKept("outputs.txt", Surface.outputs(thaw()));
  }

  @Test
  void theManifestsMeanWhatTheyDid() throws IOException {
    frozen.assertKept("manifest.txt", Surface.meaning(thaw().file("")));
  }

  @Test
  void theStateInSqliteIsWholeAndWorks() throws IOException {
    FrozenState.thaw(frozen, site.file(".drover"));

    assertWholeAndWorking();
  }

  @Test
  void theStateInPostgresqlIsWholeAndWorks() throws Exception {
    try (TestPostgres postgres = new TestPostgres()) {
      FrozenState.thaw(frozen, site.file(".drover"), postgres);
      site.keepStateIn(postgres);

      assertWholeAndWorking();
    }
  }

  @Test
  void theExportIsWholeAndWorks() throws IOException {
    Frozen.copy(frozen.file("state.export"), site.file("state.export"));
    site.drover("state import {state.export}").ok();

    assertWholeAndWorking();
  }

  @Test
  void theSavedPlanIsCarriedOut() throws IOException {
    ByteString saved = ByteString.copyFrom(Files.readAllBytes(frozen.file("saved.plan")));
    ByteString heading = ByteString.copyFromUtf8("drover plan\n");
    // The one thing in it that cannot stay is the port at which the node listened.
    try (State state = thaw().open()) {
      ByteString plain = state.unseal("plan file", saved.substring(heading.size())).orElseThrow();
      PlanFile moved = PlanFile.parseFrom(plain).toBuilder().setExtraVars(0, site.port()).build();
      ByteString sealed = state.seal("plan file", moved.toByteString());
      Files.write(
          site.file("saved.plan"), saved.substring(0, heading.size()).concat(sealed).toByteArray());
    }

    site.drover("apply {saved.plan}").ok();

    assertThat(site.node("n1").host().readText("/etc/motd")).contains("planned");
  }

  @Test
  void theAgentsFilesAreWholeAndAWaitingReportIsHandedIn() throws IOException {
    Listing listing = new Listing();
    thaw().node("n1").list("n1", listing);
    site.node("n2").list("n2", listing);
    frozen.assertKept("agents.txt", listing);

    try (State state = site.open();
        Fleet fleet = new Fleet(state, Clock.systemUTC());
        AgentLink link = fleet.connect("n2", site.node("n2").endpoint())) {
      assertThat(state.reports().last("n2").orElseThrow().getResources(0).getId())
          .isEqualTo("file:/etc/motd");
      assertThat(link.standing().getPause().getBy()).isEqualTo("ann");
      assertThat(link.standing().hasConfirmWithinMillis()).isTrue();
      link.confirm(link.hello().getRevision());
      assertThat(link.standing().hasConfirmWithinMillis()).isFalse();
    }
  }

  @Test
  void theLedgerUndoesAllThatWasDone() throws IOException {
    Tree untouched = new MemoryHost().toTree();
    assertThat(thaw().node("n1").host().toTree()).isNotEqualTo(untouched);
    Path manifest = site.file("drover.yaml");
    Files.writeString(manifest, Files.readString(manifest).replace("roles: [web]", "roles: []"));

    site.drover("apply -l n1 --yes").ok();

    assertThat(filesOf(site.node("n1").host().toTree())).isEqualTo(filesOf(untouched));
  }

  @Test
  void theJoinFileEnrolsANode() throws IOException {
    FrozenNode node =
        thaw().add("n3", FrozenNode.joining(frozen.file("n3-join.pem"), site.file("n3")));

    try (State state = site.open();
        Fleet fleet = new Fleet(state, Clock.systemUTC());
        AgentLink link = fleet.connect("n3", node.endpoint())) {
      assertThat(link.isEnrolled()).isTrue();
    }
  }

  @Test
  void theOperatorFileLetsItsOwnerIn() throws IOException {
    String address = "127.0.0.1:" + TestPorts.reserve();
    Frozen.copy(frozen.file("operator.pem"), thaw().file("operator.pem"));

    try (TestCommand server = site.command("serve --no-web --listen " + address).start()) {
      server.awaitOutput("serving on port");
      assertThat(
              site.drover("--controller " + address + " --operator {operator.pem} operator list")
                  .ok()
                  .out())
          .containsPattern("dana +change");
    }
  }

  @Test
  void theSnapshotsTokensAreRead() throws IOException {
    assertThat(
            new SnapshotTokens(frozen.file("snapshot"), OperatorFiles.here())
                .readOr(Optional.empty()))
        .isEqualTo(new Care.Tokens("a server's token", "a worker's token"));
  }

  @Test
  void todaysAgentAnswersThatController() throws IOException {
    Frozen.copy(frozen.file("n2/identity"), thaw().file("fresh/identity"));
    FrozenNode node = site.add("fresh", new FrozenNode(new MemoryHost(), site.file("fresh")));

    try (State state = site.open();
        Fleet fleet = new Fleet(state, Clock.systemUTC());
        Dialer dialer = new Dialer(fleet.authority().controllerCredentials());
        Session session = dialer.dial(node.endpoint())) {
      Transcript.of(frozen).replayTo(session);
    }

    assertThat(node.host().toTree()).isEqualTo(site.node("n2").host().toTree());
  }

  @Test
  void todaysControllerUnderstandsThatAgent() throws IOException {
    Transcript transcript = Transcript.of(frozen);

    try (State state = thaw().open();
        Fleet fleet = new Fleet(state, Clock.systemUTC());
        SessionServer agent =
            new SessionServer(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                Identity.read(site.file("n2")).orElseThrow().credentials(),
                transcript::replayTo);
        AgentLink link =
            fleet.visit("n2", Optional.of(HostAndPort.fromParts("127.0.0.1", agent.start())))) {
      Dialogue.hold(link, state.revisions().newest().orElseThrow().ref());
    }
  }

  private FrozenSite thaw() throws IOException {
    FrozenState.thaw(frozen, site.file(".drover"));
    return site.wake(frozen);
  }

  private void assertWholeAndWorking() throws IOException {
    try (State state = site.open()) {
      frozen.assertKept("state.txt", FrozenState.list(state));
    }
    MemoryHost machine = site.wake(frozen).node("n1").host();
    site.drover("plan -l n1 --exit-code").ok();

    machine.delete("/srv/www/index.html");
    site.drover("rollback 1 -l n1 --yes").ok();

    assertThat(machine.readText("/etc/motd")).contains("first");
    assertThat(machine.readText("/srv/www/index.html")).contains("<p>Hello\n");
  }

  /** Folders that were made on the way to a file may stay. */
  private static List<Tree.Entry> filesOf(Tree tree) {
    return tree.getEntriesList().stream().filter(it -> it.hasFile() || it.hasLink()).toList();
  }
}
