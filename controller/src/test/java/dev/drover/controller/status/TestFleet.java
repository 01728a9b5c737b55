package dev.drover.controller.status;

import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import com.google.protobuf.TextFormat;
import dev.drover.controller.state.PackedTarget;
import dev.drover.controller.state.State;
import dev.drover.proto.Facts;
import dev.drover.proto.Report;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.Standing;
import dev.drover.proto.StoredAuthority;
import dev.drover.proto.StoredSettings;
import dev.drover.proto.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** A server's state in memory, with a clock that a test moves. Messages are in protobuf's text. */
public final class TestFleet extends Clock implements AutoCloseable {
  static final PackedTarget TARGET = PackedTarget.of(Target.getDefaultInstance());

  public static final String FAILURE =
      "resources {id: 'service:app' result: RESULT_FAILED message: 'exit 1\\nmore'}";

  public final State state;
  public final Set<String> connected = ConcurrentHashMap.newKeySet();

  private final RevisionRef first;
  private volatile Instant now = Instant.parse("2030-01-01T12:00:00Z");

  public TestFleet() throws IOException {
    state = State.openToRead(Path.of("no state is here"));
    state.site().save("home", StoredAuthority.getDefaultInstance());
    configure("controller {addresses: 'controller:7444'}");
    first = revise();
  }

  /** Enrols nodes that are connected, and hold their target. */
  public void add(String... nodes) throws IOException {
    for (String node : nodes) {
      ByteString key = ByteString.copyFromUtf8(node);
      state.nodes().invite(node, key);
      state.nodes().trade(node, key, key);
      state
          .nodes()
          .saw(
              node, Optional.of(HostAndPort.fromHost("10.0.0.1")), Facts.getDefaultInstance(), now);
      state.revisions().assign(node, first, TARGET);
      hear(node, "");
      connected.add(node);
    }
  }

  /** Makes a revision that is the new target of these nodes. */
  public RevisionRef revise(String... nodes) {
    RevisionRef revision = state.revisions().add(now, "ops", "apply", ByteString.EMPTY);
    for (String node : nodes) {
      state.revisions().assign(node, revision, TARGET);
    }
    return revision;
  }

  public void configure(String settings) throws IOException {
    state.settings().save(TextFormat.parse(settings, StoredSettings.class));
  }

  public void hear(String node, String standing) throws IOException {
    state
        .vitals()
        .heard(node, TARGET.under(first), TextFormat.parse(standing, Standing.class), now);
  }

  public void report(String node, String report) throws IOException {
    Report.Builder run =
        Report.newBuilder()
            .setRunId(UUID.randomUUID().toString())
            .setRevision(1)
            .setStartedEpochMillis(millis());
    state.reports().add(node, run.mergeFrom(TextFormat.parse(report, Report.class)).build());
  }

  public FleetStatus status() {
    return new Overview(state, this).served(connected::contains);
  }

  public void pass(Duration time) {
    now = now.plus(time);
  }

  @Override
  public Instant instant() {
    return now;
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() throws IOException {
    state.close();
  }
}
