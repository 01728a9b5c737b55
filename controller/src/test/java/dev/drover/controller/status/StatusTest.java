package dev.drover.controller.status;

import static dev.drover.controller.status.TestFleet.FAILURE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.TextFormat;
import dev.drover.controller.state.Stamp;
import dev.drover.controller.terminal.Output;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.RolloutRecord;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusTest {
  @AutoClose TestFleet fleet;

  private final StringWriter printed = new StringWriter();
  private final Output out = new Output(new PrintWriter(printed), false, false);

  @BeforeEach
  void addNode() throws IOException {
    fleet = new TestFleet();
    fleet.add("n1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          resources {id: "a" result: RESULT_CHANGED cause: CAUSE_MANIFEST} | converged
          resources {id: "a" result: RESULT_CHANGED cause: CAUSE_DRIFT}    | converged repaired a
          resources {id: "a" result: RESULT_PENDING cause: CAUSE_DRIFT}    | drifted a
          resources {id: "a" result: RESULT_FAILED message: "no\\nmore"}   | failed a: no
          error: "the disk is full"                                        | failed the disk is full
          reboot_reasons: ["a", "b", "c", "d", "e"]                        | reboot-owed a, b, c and 2 more
          error: "full" reboot_reasons: "a"                                | failed full; reboot-owed: a
          """)
  void theNewestReportSaysWhatIsWrong(String report, String expected) throws IOException {
    fleet.report("n1", FAILURE);
    fleet.report("n1", report);

    assertThat(n1()).isEqualTo(expected);
  }

  @Test
  void aPauseComesBeforeAFailureAndEndsByItself() throws IOException {
    fleet.report("n1", FAILURE);
    fleet.hear("n1", "pause {remaining_millis: 600000 by: 'ann' reason: 'debugging'}");
    fleet.pass(Duration.ofMinutes(1));
    assertThat(n1())
        .isEqualTo("paused for another 9m, by ann: debugging; failed: service:app: exit 1");
    assertThat(fleet.status().isFailing()).isFalse();

    fleet.pass(Duration.ofMinutes(9));
    assertThat(n1()).isEqualTo("failed service:app: exit 1");
    assertThat(fleet.status().isFailing()).isTrue();
  }

  @Test
  void aNodeIsSilentWithoutItsLineButOnlyIfItIsMeantToDialIn() throws IOException {
    fleet.connected.clear();
    fleet.pass(Duration.ofMinutes(3));
    assertThat(n1()).isEqualTo("silent last heard 3m ago");

    fleet.configure("");
    assertThat(n1()).isEqualTo("converged");
  }

  @Test
  void aConnectedNodeFallsSilentWhenItsChecksStopUnlessItIsPaused() throws IOException {
    fleet.hear("n1", "interval_millis: 300000");
    fleet.pass(Duration.ofMinutes(20));
    assertThat(n1()).isEqualTo("converged");
    fleet.pass(Duration.ofMinutes(1));
    assertThat(n1()).isEqualTo("silent connected, but its last word was 21m ago");

    fleet.hear("n1", "interval_millis: 300000 pause {remaining_millis: 3600000}");
    fleet.pass(Duration.ofMinutes(61));
    assertThat(n1()).isEqualTo("converged");
  }

  @Test
  void aNodeIsBehindItsTargetOrARolloutAndFailsWithAStrangersRevision() {
    RevisionRef second = fleet.revise("n1");
    assertThat(n1()).isEqualTo("behind its target is revision 2");

    fleet.state.vitals().holds("n1", TestFleet.TARGET.under(second));
    assertThat(n1()).isEqualTo("converged");

    fleet.state.rollouts().saveHeldBack(Set.of("n1"));
    assertThat(n1()).isEqualTo("behind the last apply has not reached it");

    fleet
        .state
        .vitals()
        .holds("n1", TestFleet.TARGET.under(second.toBuilder().setId("another state's").build()));
    assertThat(n1()).isEqualTo("failed it holds a revision from another state");
  }

  @Test
  void aNodeIsBehindWhileItsRevisionIsRightAndItsStateIsNot() throws IOException {
    Stamp otherRound = new Stamp(fleet.revise("n1"), ByteString.copyFromUtf8("another state"));
    fleet.state.vitals().holds("n1", otherRound);
    assertThat(n1()).isEqualTo("behind it holds only a part of revision 2");

    fleet.hear("n1", "confirm_within_millis: 1000");
    fleet.state.vitals().holds("n1", otherRound);
    assertThat(n1()).isEqualTo("behind revision 2 waits to be confirmed");
  }

  @Test
  void anAgentThatCannotCheckOrHasNotReportedOnItsRevisionIsNotConverged() throws IOException {
    fleet.report("n1", "");
    fleet.hear("n1", "problem: 'No space left on device'");
    assertThat(n1()).isEqualTo("failed it cannot check itself: No space left on device");

    fleet.hear("n1", "");
    fleet.state.vitals().holds("n1", TestFleet.TARGET.under(fleet.revise("n1")));
    assertThat(n1()).isEqualTo("behind it has not reported on revision 2 yet");
  }

  @Test
  void nodesThatAreNotExpectedToSpeakAreNotSilent() throws IOException {
    fleet.add("off", "revoked");
    fleet.configure("controller {addresses: 'c:1'} stopped: 'off'");
    fleet.state.nodes().revoke("revoked");
    fleet.state.nodes().invite("invited", ByteString.copyFromUtf8("join"));
    fleet.connected.retainAll(Set.of("n1"));

    assertThat(fleet.status().nodes())
        .extracting(node -> node.node() + " " + node.condition().label())
        .containsExactly("invited new", "n1 converged", "off stopped");
  }

  @Test
  void absurdNumbersAndTextsFromANodeSpoilNothing() throws IOException {
    String most = Long.toUnsignedString(Long.MAX_VALUE);
    fleet.hear(
        "n1",
        "interval_millis: %s checked_millis_ago: %<s pause {remaining_millis: %<s reason: '%s'}"
            .formatted(most, "\\033[2J".repeat(10_000)));
    fleet.report("n1", "started_epoch_millis: " + Long.MIN_VALUE + " duration_millis: " + most);

    new StatusText(out).print(fleet.status());

    assertThat(printed.toString())
        .contains("\\u001b[2J")
        .doesNotContain("\033")
        .hasSizeLessThan(2000);
    assertThat(StatusJson.of(fleet.status()).toString()).contains("paused_until\":\"2039");
  }

  @Test
  void theTextEndsWithWhatIsWrongAndAHaltedRollout() throws IOException {
    fleet.add("a", "n2");
    fleet.report("a", FAILURE);
    fleet.hear("n1", "checked_millis_ago: 5000");
    String rollout =
        """
        author: 'ann' command: 'apply' phase: PHASE_HALTED halt_reason: 'a failed'
        batches {nodes {name: 'a' stage: STAGE_FAILED}} batches {nodes {name: 'n2' stage: STAGE_WAITING}}
        """;
    fleet.state.rollouts().begin(TextFormat.parse(rollout, RolloutRecord.class));
    fleet.state.rollouts().saveHeldBack(Set.of("n2"));

    new StatusText(out).print(fleet.status());

    assertThat(printed.toString())
        .isEqualTo(
            """
            NODE  STATUS     ADDRESS   REVISION  LAST RUN  LAST CHECK
            n1    converged  10.0.0.1  1         -         5s ago
            n2    behind     10.0.0.1  1         -         -           the last apply has not reached it
            a     failed     10.0.0.1  1         0ms ago   -           service:app: exit 1

            Rollout halted (apply, by ann): 1 failed, 1 waiting; a failed.
            1 failed, 1 behind, 1 converged.
            """);
  }

  @Test
  void aWatchIntoAPipeShowsOnlyNewsAndEndsWhenInterrupted() {
    List<FleetStatus> looks = new ArrayList<>(List.of(fleet.status()));
    fleet.connected.clear();
    for (int i = 0; i < 3; i++) {
      fleet.pass(Duration.ofSeconds(2));
      looks.add(fleet.status());
    }
    Iterator<FleetStatus> next = looks.iterator();
    List<FleetStatus> shown = new ArrayList<>();

    new StatusWatch(out, false, Duration.ZERO)
        .run(
            () -> {
              FleetStatus look = next.next();
              if (!next.hasNext()) {
                Thread.currentThread().interrupt();
              }
              return look;
            },
            shown::add);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(shown).isEqualTo(looks.subList(0, 2));
    assertThat(printed.toString()).isEmpty();
  }

  private String n1() {
    NodeStatus node = fleet.status().nodes().get(0);
    return (node.condition().label() + " " + node.detail()).strip();
  }
}
