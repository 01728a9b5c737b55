package dev.drover.controller.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.TextFormat;
import dev.drover.common.content.Contents;
import dev.drover.common.content.Sha256;
import dev.drover.controller.state.Revisions.Assignment;
import dev.drover.proto.ExecRecord;
import dev.drover.proto.Report;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.Standing;
import dev.drover.proto.StoredSettings;
import dev.drover.proto.Target;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What holds for reports and their retention, whichever database they are in. */
interface HistoryContract {
  Instant NOON = Instant.parse("2030-01-01T12:00:00Z");

  StateLocation location();

  @Test
  default void anExecIsKeptOnceWithHowItEnded() throws IOException {
    try (State state = open("", "n1")) {
      ExecRecord first = ExecRecord.newBuilder().setId("b").setStartedEpochMillis(1).build();
      ExecRecord second = ExecRecord.newBuilder().setId("a").setStartedEpochMillis(2).build();
      ExecRecord ended = first.toBuilder().setFailedNodes(0).build();
      List.of(first, second, ended).forEach(state.execs()::save);

      assertThat(state.execs().all()).containsExactly(ended, second);
    }
  }

  @Test
  default void onlyANodesLastReportsAreKeptAndItsRepairsAreCountedOnce() throws IOException {
    try (State state = open("keep_reports: 2", "n1", "n2")) {
      String repair = "resources {id: 'a' result: RESULT_CHANGED cause: CAUSE_DRIFT}";
      add(state, "n2", "other", 0, "");
      for (String id : List.of("a", "b", "c", "c")) {
        add(state, "n1", id, 0, repair);
      }

      assertThat(runs(state, "n1")).containsExactly("c", "b");
      assertThat(runs(state, "n2")).containsExactly("other");
      assertThat(state.vitals().all()).extracting(Vitals::repairs).containsExactly(3L, 0L);
    }
  }

  @Test
  default void aReportThatAnApplyOvertookStaysBehindItButAClockPutBackHidesNone()
      throws IOException {
    try (State state = open("", "n1")) {
      add(state, "n1", "apply", 0, "");
      add(state, "n1", "overtaken", -1, "trigger: TRIGGER_INTERVAL error: 'old'");
      assertThat(state.vitals().find("n1").flatMap(Vitals::gist).map(Report::getRunId))
          .contains("apply");

      add(state, "n1", "put back", -86_400, "trigger: TRIGGER_CHANGE");
      assertThat(runs(state, "n1")).containsExactly("put back", "apply", "overtaken");
    }
  }

  @Test
  default void activitySumsEachPeriodWithDriftApartFromIntendedChange() throws IOException {
    try (State state = open("", "n1", "n2")) {
      String drift = "resources {result: RESULT_PENDING cause: CAUSE_DRIFT} duration_millis: 10";
      add(state, "n1", "a", -1800, "resources {result: RESULT_CHANGED cause: CAUSE_MANIFEST}");
      add(state, "n1", "b", 0, drift);
      add(state, "n2", "c", 1, "error: 'no' duration_millis: 30");
      for (String id : List.of("from a clock", "that is ahead")) {
        add(state, "n2", id, 86_400, "duration_millis: " + Long.MAX_VALUE);
      }

      Activity all = state.reports().activity(Optional.empty(), NOON);
      assertThat(all.step()).isEqualTo(Duration.ofMinutes(1));
      assertThat(all.periods().get(17).counts()).isEqualTo(new RunCounts(0, 1, 0));
      assertThat(all.periods())
          .endsWith(
              new Activity.Period(
                  2, new RunCounts(1, 0, 1), Duration.ofMillis(20), Duration.ofMillis(30)));
      assertThat(state.reports().activity(Optional.of("n2"), NOON).periods())
          .filteredOn(period -> period.runs() > 0)
          .extracting(Activity.Period::counts)
          .containsExactly(new RunCounts(0, 0, 1));
    }
  }

  @Test
  default void revisionsExpireWithTheirContentButNeverWhatANodeOrARollbackNeeds()
      throws IOException {
    try (State state = open("keep_revisions: 2", "busy", "idle", "off", "gone")) {
      RevisionRef first = revise(state, Map.of("busy", "one", "off", "shared", "gone", "left"));
      add(state, "gone", "a", 0, "revision: 1");
      state.nodes().forget("gone");
      RevisionRef held = revise(state, Map.of("busy", "two", "off", "held"));
      state
          .vitals()
          .heard("off", new Stamp(held, ByteString.EMPTY), Standing.getDefaultInstance(), NOON);
      revise(state, Map.of("busy", "three", "idle", "shared"));
      revise(state, Map.of("busy", "four"));
      revise(state, Map.of("busy", "five"));
      revise(state, Map.of("off", "six"));
      revise(state, Map.of("busy", "seven"));

      assertThat(state.revisions().all())
          .extracting(Revision::number)
          .containsExactly(2L, 3L, 6L, 7L);
      assertThat(state.revisions().inputs(5)).isEmpty();
      assertThat(state.revisions().targetAsOf("busy", 6).map(Assignment::target))
          .contains(target("five"));
      assertThat(state.revisions().issued(first)).isTrue();
      assertThat(state.reports().nodes()).isEmpty();
      assertThat(
              state
                  .database()
                  .list(row -> ByteString.copyFrom(row.getBytes(1)), "SELECT * FROM chunks"))
          .containsExactlyInAnyOrderElementsOf(
              Stream.of("two", "held", "three", "shared", "five", "six", "seven")
                  .map(HistoryContract::digest)
                  .toList());
    }
  }

  private State open(String controller, String... nodes) throws IOException {
    State state = State.openToChange(location());
    state
        .settings()
        .save(TextFormat.parse("controller {" + controller + "}", StoredSettings.class));
    for (String node : nodes) {
      state.nodes().invite(node, digest(node));
    }
    return state;
  }

  private static void add(State state, String node, String id, int seconds, String fields)
      throws IOException {
    Report.Builder report = TextFormat.parse(fields, Report.class).toBuilder().setRunId(id);
    report.setStartedEpochMillis(NOON.plusSeconds(seconds).toEpochMilli());
    state.reports().add(node, report.build());
  }

  private static List<String> runs(State state, String node) {
    return state.reports().last(node, 9).stream().map(Report::getRunId).toList();
  }

  /** Gives each node a target with one chunk, as an apply does. */
  private static RevisionRef revise(State state, Map<String, String> contents) throws IOException {
    RevisionRef revision = state.revisions().add(NOON, "ops", "apply", ByteString.EMPTY);
    for (Map.Entry<String, String> node : contents.entrySet()) {
      Target target = target(node.getValue());
      state.chunks().keep(Contents.chunksIn(target), sha256 -> sha256);
      state.revisions().assign(node.getKey(), revision, PackedTarget.of(target));
    }
    state.revisions().expire();
    return revision;
  }

  private static Target target(String content) {
    Target.Builder target = Target.newBuilder();
    target
        .getStateBuilder()
        .addResourcesBuilder()
        .getFileBuilder()
        .getDataBuilder()
        .addChunks(digest(content));
    return target.build();
  }

  private static ByteString digest(String text) {
    return Sha256.of(ByteString.copyFromUtf8(text));
  }
}
