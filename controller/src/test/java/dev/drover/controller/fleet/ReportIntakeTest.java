package dev.drover.controller.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.controller.state.PackedTarget;
import dev.drover.controller.state.State;
import dev.drover.proto.InputRecord;
import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportIntakeTest {
  @Test
  void aReportThatWaitedOnItsNodeIsStoredWithItsLinesAndWithNoSecret(@TempDir Path folder)
      throws IOException {
    InputRecord.Builder inputs = InputRecord.newBuilder();
    inputs.addEntriesBuilder().getAnswerBuilder().setSecret("correct-horse");
    try (State state = State.openToChange(folder)) {
      RevisionRef revision =
          state.revisions().add(Instant.EPOCH, "me", "apply", inputs.build().toByteString());
      Target target = Target.newBuilder().putSources("service:a", "drover.yaml:7").build();
      state.revisions().assign("n1", revision, PackedTarget.of(target));
      Report.Builder report = Report.newBuilder().setRunId("r").setRevision(revision.getNumber());
      report.addResourcesBuilder().setId("service:a").setMessage("bad key correct-horse");

      new ReportIntake(state).store("n1", report.build());

      ResourceReport stored = state.reports().last("n1").orElseThrow().getResources(0);
      assertThat(stored.getMessage()).isEqualTo("bad key (secret)");
      assertThat(stored.getSource()).isEqualTo("drover.yaml:7");
    }
  }
}
