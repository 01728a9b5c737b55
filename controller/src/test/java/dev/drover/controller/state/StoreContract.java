package dev.drover.controller.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import dev.drover.common.content.Sha256;
import dev.drover.controller.fleet.SideBySide;
import dev.drover.controller.state.Revisions.Assignment;
import dev.drover.controller.state.Strangers.Stranger;
import dev.drover.proto.BootOffer;
import dev.drover.proto.ClusterRecord;
import dev.drover.proto.Facts;
import dev.drover.proto.KeyAndCertificate;
import dev.drover.proto.Report;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.RolloutRecord;
import dev.drover.proto.RolloutRecord.Phase;
import dev.drover.proto.StoredAuthority;
import dev.drover.proto.Target;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds for a state, whichever database it is in. */
abstract class StoreContract implements HistoryContract, InstallsContract {
  static final String SECRET = "correct-horse-battery";

  private static final ByteString CHUNK = ByteString.copyFromUtf8("chunk of " + SECRET);
  private static final ByteString DIGEST = Sha256.of(CHUNK);
  private static final HostAndPort ENDPOINT = HostAndPort.fromParts("10.0.0.1", 7443);

  @TempDir Path directory;
  Path folder;

  /** The URL of this test's database, which is empty at first; nothing for SQLite. */
  abstract Optional<String> url();

  @BeforeEach
  void chooseFolder() {
    folder = directory.resolve("odd ?name#%20");
  }

  @Override
  public final StateLocation location() {
    return location(Map.of());
  }

  /** Puts a row in each table. */
  static void fill(StateLocation location) throws IOException {
    try (State state = State.openToChange(location)) {
      KeyAndCertificate key = KeyAndCertificate.newBuilder().setPrivateKey(CHUNK).build();
      state.site().save("home", StoredAuthority.newBuilder().setAuthority(key).build());
      state.site().saveProviders(Set.of("qemu:///system"));
      state.inputs().computeIfAbsent("password", () -> SECRET);
      state.inputs().pin("https://example.test/" + SECRET, "sha256:0");
      state.nodes().invite("n1", DIGEST);
      state.nodes().saw("n1", Optional.of(ENDPOINT), facts(SECRET), Instant.ofEpochMilli(1L << 41));
      RevisionRef revision = state.revisions().add(Instant.EPOCH, "ops", SECRET, CHUNK);
      state.revisions().assign("n1", revision, PackedTarget.of(target(SECRET)));
      state.reports().add("n1", report("a").toBuilder().setError(SECRET).build());
      state.chunks().keep(List.of(DIGEST), sha256 -> CHUNK);
      state.clusters().save("k", ClusterRecord.newBuilder().setServerToken(SECRET).build());
      state.rollouts().begin(RolloutRecord.newBuilder().setCommand(SECRET).build());
      state.rollouts().saveHeldBack(Set.of("n2"));
      state.installs().arm("n1", MAC, BootOffer.newBuilder().putSeed("a", SECRET).build(), false);
      state.strangers().note(new Stranger("another", "10.0.0.2", LAPSE));
    }
  }

  /** All that {@link #fill} put in, as it reads now. */
  static List<Object> contents(StateLocation location) throws IOException {
    try (State state = State.openToRead(location)) {
      return List.of(
          state.installs().all(),
          state.strangers().recent(LAPSE),
          state.site().authority().orElseThrow(),
          state.site().providers(),
          state.inputs().computeIfAbsent("password", () -> "new"),
          state.inputs().find("https://example.test/" + SECRET).orElseThrow(),
          state.nodes().all(),
          state.nodes().facts("n1").orElseThrow(),
          state.revisions().all(),
          state.revisions().inputs(1).orElseThrow(),
          state.revisions().target("n1").orElseThrow(),
          state.reports().last("n1").orElseThrow(),
          state.chunks().read(DIGEST),
          state.clusters().find("k").orElseThrow(),
          state.rollouts().latest().orElseThrow(),
          state.rollouts().heldBack());
    }
  }

  static Report report(String runId) {
    return Report.newBuilder().setRunId(runId).build();
  }

  @Test
  void whatIsStoredReadsBackAndNoSecretIsInTheClear() throws IOException {
    fill(location());

    assertThat(contents(location())).contains(SECRET, CHUNK, facts(SECRET), Set.of("n2"));
    try (State state = State.openToRead(location())) {
      assertThat(everyValueIn(state.database()))
          .contains("home")
          .noneMatch(value -> value.contains(SECRET));
      assertThatThrownBy(() -> state.site().requireName("work")).hasMessageContaining("'home'");
    }
  }

  @Test
  void theKeyIsPrivateAndItsFolderIgnoresItselfInGit() throws IOException {
    State.openToPlan(location()).close();

    assertThat(Files.getPosixFilePermissions(folder.resolve(StateKey.FILE)))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(folder.resolve(".gitignore")).hasContent("*");
  }

  @Test
  void readingWhereThereIsNoStateMakesNone() throws IOException {
    try (State state = State.openToRead(location())) {
      assertThat(state.nodes().all()).isEmpty();
    }
    assertThat(folder).doesNotExist();
  }

  @Test
  void onlyItsOwnKeyOpensAStateFromTheFileOrTheVariable() throws IOException {
    fill(location());
    List<Object> contents = contents(location());
    Path file = folder.resolve(StateKey.FILE);
    String key = Files.readString(file);
    Files.delete(file);

    assertThatThrownBy(() -> State.openToChange(location())).hasMessageContaining("is missing");
    assertThatThrownBy(
            () -> State.openToChange(location(Map.of(StateKey.VARIABLE, "ab".repeat(32)))))
        .hasMessageContaining("DROVER_STATE_KEY, does not open")
        .hasMessageNotContaining("abab");
    State.openToChange(location(Map.of(StateKey.VARIABLE, key))).close();
    assertThat(contents(location(Map.of(StateKey.VARIABLE, key)))).isEqualTo(contents);
    assertThat(file).doesNotExist();
  }

  @Test
  void aNewerSchemaIsRefused() throws IOException {
    try (State state = State.openToChange(location())) {
      state.database().update("UPDATE header SET version = ?", Migrations.NEWEST + 1);
    }

    assertThatThrownBy(() -> State.openToChange(location())).hasMessageContaining("upgrade Drover");
    assertThatThrownBy(() -> State.openToRead(location())).hasMessageContaining("upgrade Drover");
  }

  @Test
  void aJoinCertificateIsTradedForOneKeyOnly() throws IOException {
    try (State state = State.openToChange(location())) {
      NodeRecords nodes = state.nodes();
      nodes.invite("n1", DIGEST);

      assertThat(nodes.trade("n1", DIGEST, CHUNK)).isTrue();
      assertThat(nodes.trade("n1", DIGEST, CHUNK)).isTrue();
      assertThat(nodes.trade("n1", DIGEST, DIGEST)).isFalse();
      nodes.retireTradedJoin("n1");
      assertThat(nodes.trade("n1", DIGEST, CHUNK)).isFalse();
      nodes.revoke("n1");
      assertThat(nodes.find("n1").orElseThrow().publicKey()).isEmpty();
      nodes.forget("n1");
      assertThat(nodes.all()).isEmpty();
    }
  }

  @Test
  void aNodeKeepsItsTargetThroughRevisionsThatLeaveItOut() throws IOException {
    try (State state = State.openToChange(location())) {
      Revisions revisions = state.revisions();
      Assignment first = new Assignment(revisions.add(Instant.EPOCH, "", "", CHUNK), target("1"));
      revisions.add(Instant.EPOCH, "", "", CHUNK);
      Assignment third = new Assignment(revisions.add(Instant.EPOCH, "", "", CHUNK), target("3"));
      revisions.assign("n1", first.revision(), PackedTarget.of(first.target()));
      revisions.assign("n1", third.revision(), PackedTarget.of(target("an earlier round")));
      revisions.assign("n1", third.revision(), PackedTarget.of(third.target()));
      revisions.completeInputs(third.revision(), DIGEST);

      assertThat(revisions.targetAsOf("n1", 2)).contains(first);
      assertThat(revisions.target("n1")).contains(third);
      assertThat(revisions.ofTarget("n1")).contains(third.stamp());
      assertThat(revisions.nodesOf(2)).isEmpty();
      assertThat(revisions.issued(first.revision())).isTrue();
      assertThat(revisions.inputs(3)).contains(DIGEST);
    }
  }

  @Test
  void aReportThatComesTwiceIsKeptOnce() throws IOException {
    try (State state = State.openToChange(location())) {
      List.of("b", "a", "b").forEach(id -> state.reports().add("n1", report(id)));

      assertThat(state.reports().last("n1", 9)).containsExactly(report("a"), report("b"));
      assertThat(state.reports().nodes()).containsExactly("n1");
    }
  }

  @Test
  void aTransactionThatFailsLeavesNothing() throws IOException {
    try (State state = State.openToChange(location())) {
      Runnable work =
          () -> {
            state.site().saveProviders(Set.of("a"));
            state.database().update("INSERT INTO providers VALUES ('a')");
          };

      assertThatThrownBy(() -> state.database().transaction(work)).isInstanceOf(Failure.class);
      assertThat(state.site().providers()).isEmpty();
    }
  }

  @Test
  void firstCommandsThatRaceAgreeOnTheKeyAndOnSecrets() {
    List<String> secrets =
        SideBySide.map(
            List.of("a", "b", "c"),
            own -> {
              try (State state = State.openToPlan(location())) {
                return state.inputs().computeIfAbsent("password", () -> own);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });

    assertThat(Set.copyOf(secrets)).hasSize(1);
  }

  @Test
  void aSecondWriterIsToldWhoHoldsTheLockWhichDiesWithItsHolder() throws Exception {
    Process holder = startHolder();
    try {
      assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("holding");
      assertThatThrownBy(() -> State.openToChange(location()))
          .isInstanceOf(SiteLocked.class)
          .hasMessageContaining(
              "(process %d of %s".formatted(holder.pid(), System.getProperty("user.name")));
      try (State reader = State.openToPlan(location())) {
        assertThat(reader.rollouts().latest().orElseThrow().getPhase())
            .isEqualTo(Phase.PHASE_RUNNING);
      }
    } finally {
      holder.destroyForcibly().waitFor();
    }

    try (State next = State.openToChange(location())) {
      assertThat(next.rollouts().latest().orElseThrow().getPhase())
          .isEqualTo(Phase.PHASE_INTERRUPTED);
    }
  }

  /** A controller in the middle of a rollout, until it is killed or its input ends. */
  static final class Holder {
    public static void main(String[] arguments) throws IOException {
      Optional<PostgresUrl> url =
          Optional.of(arguments[1]).filter(text -> !text.isEmpty()).map(PostgresUrl::parse);
      try (State state =
          State.openToChange(new StateLocation(Path.of(arguments[0]), url, Map.of()))) {
        state.rollouts().begin(RolloutRecord.newBuilder().setPhase(Phase.PHASE_RUNNING).build());
        System.out.println("holding");
        System.in.readAllBytes();
      }
    }

    private Holder() {}
  }

  private Process startHolder() throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Holder.class.getName(),
            folder.toString(),
            url().orElse(""))
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private StateLocation location(Map<String, String> environment) {
    return new StateLocation(folder, url().map(PostgresUrl::parse), environment);
  }

  private static List<String> everyValueIn(Database database) {
    List<String> values = new ArrayList<>();
    for (String table : database.tables()) {
      database.forEach(
          row -> {
            for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
              Object value = row.getObject(column);
              values.add(
                  value instanceof byte[] bytes
                      ? new String(bytes, ISO_8859_1)
                      : String.valueOf(value));
            }
          },
          "SELECT * FROM " + table);
    }
    return values;
  }

  private static Facts facts(String hostname) {
    return Facts.newBuilder().setHostname(hostname).build();
  }

  private static Target target(String source) {
    return Target.newBuilder().putSources("file:/a", source).build();
  }
}
