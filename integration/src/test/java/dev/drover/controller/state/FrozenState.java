package dev.drover.controller.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import dev.drover.common.content.Contents;
import dev.drover.compatibility.Frozen;
import dev.drover.compatibility.Listing;
import dev.drover.proto.BootOffer;
import dev.drover.proto.Cluster;
import dev.drover.proto.ClusterRecord;
import dev.drover.proto.ExportFrame;
import dev.drover.proto.FollowedCommit;
import dev.drover.proto.Report;
import dev.drover.proto.Target;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The controller's database in a {@link Frozen} set. */
public final class FrozenState {
  private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");
  private static final String URL = "https://example.org/a";
  private static final String MAC = "52:54:00:00:00:01";

  private FrozenState() {}

  /** Fills the tables that only providers, clusters, git and webhooks would. */
  public static void furnish(State state) {
    state.site().saveProviders(Set.of("test:///default"));
    state.inputs().pin(URL, "sha256:" + "ab".repeat(32));
    state.alerts().save(URL, Map.of("n1", "silent"));
    state.rollouts().saveHeldBack(Set.of("n3"));
    state.strangers().note(new Strangers.Stranger(MAC, "192.0.2.9", THEN));
    state.followed().save(FollowedCommit.newBuilder().setId("0123abc").setSubject("Greet").build());
    BootOffer offer =
        BootOffer.newBuilder()
            .setAddress("192.0.2.1:80")
            .setIpxeScript("#!ipxe")
            .putSeed("a", "b")
            .build();
    state.installs().arm("n4", "52:54:00:00:00:03", offer, /* approved= */ true);
    ClusterRecord.Builder cluster =
        ClusterRecord.newBuilder()
            .setFounded(true)
            .setServerToken("a server's token")
            .setWorkerToken("a worker's token")
            .putFixed("cluster-cidr", "10.42.0.0/16")
            .putMembers(
                "n1", ClusterRecord.Member.newBuilder().setServer(true).addLabels("a").build())
            .putJournal("n1", ClusterRecord.Journal.newBuilder().addDone("drain").build());
    cluster.getDefinitionBuilder().setDistribution(Cluster.Distribution.DISTRIBUTION_K3S);
    state.clusters().save("dev", cluster.build());

    Database database = state.database();
    assertThat(Migrations.tables(database))
        .filteredOn(table -> database.list(row -> true, "SELECT 1 FROM " + table).isEmpty())
        .as("the tables that still need a row from FrozenState")
        .isEmpty();
  }

  /** Takes out what would send a plan to a provider or a cluster. */
  public static void unfurnish(State state) {
    state.site().saveProviders(Set.of());
    state.installs().forget("n4");
    state.clusters().forget("dev");
    state.followed().forget();
  }

  /** What every table holds, as the product reads it. */
  public static Listing list(State state) throws IOException {
    Listing all = new Listing();
    all.addValues("site", state.site().name());
    all.addValues("authority", state.site().authority());
    all.addValues("providers", state.site().providers());
    all.addValues("settings", state.settings().read());
    all.addValues("secret", state.inputs().computeIfAbsent("password:token", () -> "lost"));
    all.addValues("pin", state.inputs().find(URL));
    all.addValues("alerts", state.alerts().told(URL));
    all.addValues("execs", state.execs().all());
    all.addValues("rollout", state.rollouts().latest());
    all.addValues("held back", state.rollouts().heldBack());
    all.addValues("followed", state.followed().last());
    all.addValues("cluster", state.clusters().find("dev"));
    state
        .strangers()
        .recent(THEN)
        .forEach(it -> all.addValues("stranger", List.of(it.mac(), it.address(), it.seen())));
    state
        .installs()
        .all()
        .forEach(
            it ->
                all.addValues("install", List.of(it.node(), it.mac(), it.approved(), it.offer())));
    state
        .operators()
        .all()
        .forEach(
            it ->
                all.addValues(
                    "operator", List.of(it.name(), it.publicKey(), it.isReadOnly(), it.expires())));
    state.nodes().all().forEach(node -> listNode(state, node, all));
    for (Revision revision : state.revisions().all()) {
      listRevision(state, revision, all);
    }
    return all;
  }

  public static void freeze(StateLocation state, Frozen frozen) throws IOException {
    frozen.pack("state.db", Files.readAllBytes(state.file()));
    Frozen.copy(state.directory().resolve(StateKey.FILE), frozen.file("state.key"));
  }

  public static void thaw(Frozen frozen, Path directory) throws IOException {
    thawKey(frozen, directory);
    Files.write(StateLocation.of(directory).file(), frozen.unpack("state.db"));
  }

  public static void freeze(TestPostgres postgres, Frozen frozen)
      throws IOException, InterruptedException {
    frozen.pack("postgresql.sql", dump(postgres).getBytes(UTF_8));
  }

  /** As pg_dump has it, less who last held the lock, and settings that other versions may lack. */
  public static String dump(TestPostgres postgres) throws IOException, InterruptedException {
    Process dump =
        new ProcessBuilder(
                "pg_dump",
                "--inserts",
                "--no-owner",
                "--exclude-table-data=*.writer",
                postgres.url())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String script = new String(dump.getInputStream().readAllBytes(), UTF_8);
    assertThat(dump.waitFor()).isZero();
    return script.replaceAll("(?m)^(--|\\\\|SET |SELECT ).*\n", "");
  }

  public static void thaw(Frozen frozen, Path directory, TestPostgres postgres)
      throws IOException, SQLException {
    thawKey(frozen, directory);
    execute(postgres, new String(frozen.unpack("postgresql.sql"), UTF_8));
  }

  public static void execute(TestPostgres postgres, String script) throws SQLException {
    PostgresUrl url = PostgresUrl.parse(postgres.url());
    try (Connection connection = DriverManager.getConnection(url.jdbcUrl(), url.properties());
        Statement statement = connection.createStatement()) {
      statement.execute(script);
    }
  }

  /** An export in today's wrapping, whose tables are of a later version. */
  public static void exportNewerTables(Path file, String passphrase) throws IOException {
    try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(file))) {
      ExportFrame.Builder start = ExportFrame.newBuilder();
      start.getStartBuilder().setSchemaVersion(Migrations.NEWEST + 1);
      new ExportFrames.Writer(out, passphrase.toCharArray()).write(start);
    }
  }

  private static void thawKey(Frozen frozen, Path directory) throws IOException {
    Frozen.copy(frozen.file("state.key"), directory.resolve(StateKey.FILE));
  }

  private static void listNode(State state, NodeRecord node, Listing all) {
    String name = node.name();
    all.addValues(name, List.of(node.publicKey(), node.joinSha256(), node.endpoint(), node.seen()));
    all.addValues(name + " facts", state.nodes().facts(name));
    all.addValues(name + " standing", state.vitals().find(name).map(Vitals::standing));
    List<Report> reports = state.reports().last(name, Integer.MAX_VALUE);
    all.addValues(name + " reports", Lists.transform(reports, FrozenState::withoutFolders));
  }

  private static Report withoutFolders(Report report) {
    Report.Builder shorter = report.toBuilder();
    shorter
        .getResourcesBuilderList()
        .forEach(it -> it.setSource(it.getSource().replaceAll(".*/", "")));
    return shorter.build();
  }

  private static void listRevision(State state, Revision revision, Listing all) throws IOException {
    String name = "revision " + revision.number();
    all.addValues(name, List.of(revision.ref(), revision.author()));
    all.addValues(name + " inputs", state.revisions().inputs(revision.number()));
    all.addValues(name + " secrets", state.revisions().secrets(revision.number()));
    Target target = state.revisions().targetAsOf("n1", revision.number()).orElseThrow().target();
    all.addValues(name + " target", target.getState());
    for (ByteString sha256 : Contents.chunksIn(target)) {
      all.addValues(name + " chunk", state.chunks().read(sha256));
    }
  }
}
