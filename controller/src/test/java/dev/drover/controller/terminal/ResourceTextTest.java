package dev.drover.controller.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.proto.ResourceReport;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

final class ResourceTextTest {
  @Test
  void anEmptyValueCanBeToldFromNone() {
    StringWriter printed = new StringWriter();

    new ResourceText(new Output(new PrintWriter(printed), false, false))
        .values(
            ResourceReport.newBuilder()
                .putBefore("a", "")
                .putAfter("a", "x")
                .putAfter("b", "")
                .putBefore("c", "x")
                .build());

    assertThat(printed.toString().lines().map(String::strip))
        .containsExactly("a: (empty) -> x", "b: (empty)", "c: x -> (none)");
  }
}
