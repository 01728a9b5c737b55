package dev.drover.controller.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import dev.drover.agent.store.Identity;
import dev.drover.common.identity.JoinFiles;
import dev.drover.common.session.Dialer;
import dev.drover.common.session.Duplex;
import dev.drover.common.session.SessionServer;
import dev.drover.compatibility.Frozen;
import dev.drover.controller.TestPorts;
import dev.drover.controller.cli.TestSite.Ran;
import dev.drover.controller.input.OperatorFiles;
import dev.drover.controller.operator.OperatorFile;
import dev.drover.controller.state.FrozenState;
import dev.drover.controller.state.State;
import dev.drover.controller.state.TestPostgres;
import dev.drover.proto.Envelope;
import dev.drover.proto.FromOperator;
import dev.drover.proto.Hello;
import dev.drover.proto.Invocation;
import dev.drover.proto.OperationsGrpc;
import dev.drover.proto.ToOperator;
import dev.drover.proto.Tree;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a later Drover wrote is refused with the advice to upgrade, and stays byte for byte. */
class NewerFormatTest {
  private static final int LATER = 99;

  /** A message's field 1 once more, as the last value wins. */
  private static final byte[] LATER_VERSION = {0x08, LATER};

  @TempDir Path directory;
  @AutoClose FrozenSite site;
  private Frozen frozen;

  @BeforeEach
  void thaw() throws IOException {
    frozen = Frozen.all().get(0);
    site = FrozenSite.thaw(frozen, directory);
  }

  @Test
  void aManifest() throws IOException {
    edit("drover.yaml", "version: 1", "version: 99\nnovelty: true");

    assertRefused("drover.yaml", "apply -l n1 --yes");
  }

  @Test
  void aDatabaseInSqlite() throws Exception {
    try (Connection database =
            DriverManager.getConnection("jdbc:sqlite:" + site.location().file());
        Statement statement = database.createStatement()) {
      statement.execute("UPDATE header SET version = " + LATER);
    }
    Frozen.copy(frozen.file("state.export"), site.file("old"));

    assertRefused(
        ".drover/state.db",
        "apply --yes",
        "plan",
        "history",
        "state export {new}",
        "state import {old}");
  }

  @Test
  void aDatabaseInPostgresql() throws Exception {
    try (TestPostgres postgres = new TestPostgres()) {
      FrozenState.thaw(frozen, site.file(".drover"), postgres);
      FrozenState.execute(postgres, "UPDATE drover_state.header SET version = " + LATER);
      site.keepStateIn(postgres);
      String before = FrozenState.dump(postgres);

      assertRefused(".drover/key", "apply --yes", "plan", "history");
      assertThat(FrozenState.dump(postgres)).isEqualTo(before);
    }
  }

  @Test
  void anExportOrTheTablesInIt() throws IOException {
    Frozen.copy(frozen.file("state.export"), site.file("export"));
    edit("export", "export\n\0\0\0\1", "export\n\0\0\0c");
    assertRefused("export", "state import {export} --state {elsewhere}");

    FrozenState.exportNewerTables(site.file("export"), FrozenSite.PASSPHRASE);
    assertRefused("export", "state import {export} --state {elsewhere}");
    assertThat(site.file("elsewhere")).doesNotExist();
  }

  @Test
  void aSavedPlan() throws IOException {
    try (State state = site.open()) {
      ByteString sealed = state.seal("plan file", ByteString.copyFrom(LATER_VERSION));
      Files.write(
          site.file("plan"), ByteString.copyFromUtf8("drover plan\n").concat(sealed).toByteArray());
    }

    assertRefused("plan", "apply {plan}");
  }

  @Test
  void anOperatorFile() throws IOException {
    Frozen.copy(frozen.file("operator.pem"), site.file("dana"));
    edit("dana", "version 1", "version 99");

    assertRefused(
        "dana",
        "--controller 127.0.0.1:%d --operator {dana} status".formatted(TestPorts.reserve()));
  }

  @Test
  void aLedger() throws IOException {
    edit("n1/ledger/journal", "drover-ledger 1", "drover-ledger 99");

    assertRefused("n1/ledger/journal", "apply -l n1 --yes -e greeting=other");
  }

  @ParameterizedTest
  @ValueSource(strings = {"target", "pause", "reports/1"})
  void aFileOfARunningAgent(String name) throws IOException {
    raiseAgentsFile(Frozen.copy(frozen.file("n2/" + name), site.file("n1/" + name)));

    assertRefused("n1/" + name, "apply -l n1 --yes -e greeting=other");
  }

  @Test
  void anIdentityEvenForANewJoinFile() throws IOException {
    raiseAgentsFile(site.file("n1/identity"));

    assertRefused(
        "n1/identity", () -> Identity.takeIn(frozen.file("n3-join.pem"), site.file("n1")));
  }

  @Test
  void aJoinFile() throws IOException {
    String body = Base64.getEncoder().encodeToString(LATER_VERSION);
    Path file =
        Files.writeString(
            site.file("join"), JoinFiles.BEGIN + body + "-----END DROVER JOIN FILE-----");

    assertRefused("n1/identity", () -> Identity.takeIn(file, site.file("n1")));
  }

  @Test
  void aSnapshotsTokens() throws IOException {
    Files.writeString(site.file("snapshot.token"), "{\"version\": 99}");

    assertRefused(
        "snapshot.token",
        () ->
            new SnapshotTokens(site.file("snapshot"), OperatorFiles.here())
                .readOr(Optional.empty()));
  }

  @Test
  void anAgentsProtocol() throws IOException {
    site.node("n1").close();
    Envelope.Builder hello = Envelope.newBuilder().setHello(Hello.newBuilder().setProtocol(LATER));
    try (SessionServer agent =
        new SessionServer(
            new InetSocketAddress(
                InetAddress.getLoopbackAddress(), site.node("n1").endpoint().getPort()),
            Identity.read(site.file("n1")).orElseThrow().credentials(),
            session -> session.send(hello))) {
      agent.start();

      assertRefused("n1/target", "apply -l n1 --yes");
    }
  }

  @Test
  void anOperatorsProtocol() throws IOException {
    HostAndPort address = HostAndPort.fromParts("127.0.0.1", TestPorts.reserve());
    try (TestCommand server = site.command("serve --no-web --listen " + address).start();
        Dialer dialer = new Dialer(OperatorFile.read(frozen.file("operator.pem")))) {
      server.awaitOutput("serving on port");
      Duplex<ToOperator, FromOperator> call =
          dialer.connect(address).open(OperationsGrpc.getRunMethod());

      call.send(
          FromOperator.newBuilder()
              .setInvocation(Invocation.newBuilder().setProtocol(LATER))
              .build());

      assertThat(call.receive(Duration.ofMinutes(1)).getRefusal().getNextStep())
          .isEqualTo("upgrade the server");
    }
  }

  /** The last value of a field wins. The checksum in front is the 4 bytes after its tag. */
  private static void raiseAgentsFile(Path file) throws IOException {
    byte[] bytes = Bytes.concat(Files.readAllBytes(file), LATER_VERSION);
    Hashing.crc32().hashBytes(bytes, 5, bytes.length - 5).writeBytesTo(bytes, 1, 4);
    Files.write(file, bytes);
  }

  private void edit(String name, String from, String to) throws IOException {
    String text = Files.readString(site.file(name), ISO_8859_1);
    assertThat(text).contains(from);
    Files.writeString(site.file(name), text.replace(from, to), ISO_8859_1);
  }

  private void assertRefused(String file, String... lines) throws IOException {
    byte[] before = Files.readAllBytes(site.file(file));
    Tree machine = site.node("n1").host().toTree();
    for (String line : lines) {
      Ran ran = site.drover(line);

      assertThat(ran.out() + ran.err())
          .as(line)
          .containsPattern("upgrade (Drover|this node's agent)");
      assertThat(ran.exitCode()).as(line).isNotZero();
    }
    assertThat(site.file(file)).hasBinaryContent(before);
    assertThat(site.node("n1").host().toTree()).isEqualTo(machine);
  }

  private void assertRefused(String file, ThrowingCallable use) throws IOException {
    byte[] before = Files.readAllBytes(site.file(file));

    assertThatThrownBy(use).hasMessageContainingAll("format version " + LATER, "upgrade Drover");
    assertThat(site.file(file)).hasBinaryContent(before);
  }
}
