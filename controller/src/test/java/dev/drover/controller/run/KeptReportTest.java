package dev.drover.controller.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import org.junit.jupiter.api.Test;

class KeptReportTest {
  private static final String TEXT = "option = value\n".repeat(100);

  @Test
  void aDiffOfOneNodeIsDeflatedAndOneOfSeveralIsShared() {
    Report first = reportOf("n1");
    Report second = reportOf("n2");

    KeptReport keptFirst = KeptReport.of(first);
    KeptReport keptSecond = KeptReport.of(second);

    assertThat(keptSecond.outline().getResources(0).getAfterMap()).containsValue("n2");
    assertThat(keptSecond.outline().getResources(1)).isSameAs(first.getResources(1));
    assertThat(keptSecond.outline().getResources(2))
        .isEqualTo(second.getResources(2).toBuilder().putAfter("content", "").build());
    assertThat(keptSecond.longLines().orElseThrow().bytes().size()).isLessThan(TEXT.length() / 10);
    assertThat(keptFirst.whole()).isEqualTo(first);
    assertThat(keptSecond.whole()).isEqualTo(second);
  }

  @Test
  void aLongChangeDoesNotPassForAnAddition() {
    Report report =
        Report.newBuilder()
            .addResources(line("file:/old", "hi").putBefore("content", TEXT))
            .build();

    assertThat(KeptReport.of(report).outline().getResources(0).getBeforeMap())
        .containsOnlyKeys("content")
        .containsValue("");
  }

  private static Report reportOf(String node) {
    return Report.newBuilder()
        .addRebootReasons("a kernel")
        .addResources(line("file:/short", node))
        .addResources(line("file:/common", TEXT))
        .addResources(line("file:/own", node + TEXT))
        .build();
  }

  private static ResourceReport.Builder line(String id, String text) {
    return ResourceReport.newBuilder()
        .setId(id)
        .setResult(Result.RESULT_PENDING)
        .putAfter("content", text);
  }
}
