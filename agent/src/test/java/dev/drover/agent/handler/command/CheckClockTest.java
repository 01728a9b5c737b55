package dev.drover.agent.handler.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.agent.contract.Sandbox;
import dev.drover.agent.contract.States;
import dev.drover.agent.engine.Engine;
import dev.drover.agent.host.ForwardingHost;
import dev.drover.agent.host.Host;
import dev.drover.proto.Mode;
import dev.drover.proto.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckClockTest {
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private int sleeps;

  @Test
  void aClockThatIsSetBackAYearProlongsNoWait(@TempDir Path directory) throws IOException {
    Sandbox sandbox = new Sandbox(directory);
    Host host =
        new ForwardingHost(sandbox.host()) {
          @Override
          protected void change(String subject, Runnable action) {
            action.run();
          }

          @Override
          public Instant now() {
            return now;
          }

          @Override
          public void sleep(Duration duration) {
            assertThat(++sleeps).isLessThan(100);
            now = now.plus(sleeps == 1 ? Duration.ofDays(-365) : duration);
          }
        };

    Report report =
        new Engine(host, sandbox.ledger(), sandbox.chunks())
            .run(
                States.of("check { name: 'never' path: '/never' }"), Mode.MODE_APPLY, unused -> {});

    assertThat(report.getResources(0).getMessage()).startsWith("after 30s");
  }
}
