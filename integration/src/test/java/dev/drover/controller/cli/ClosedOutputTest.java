package dev.drover.controller.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.controller.terminal.Output;
import dev.drover.controller.terminal.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Commands that a server runs for someone who has stopped reading, as after {@code | head}. */
@Timeout(60)
class ClosedOutputTest extends ServedSite {
  @Test
  void anApplyGoesOnAndAWatchEnds() throws IOException {
    serve("n1");

    assertThat(runUnread("apply", "--yes")).isZero();
    assertThat(site.node("n1").file("/etc/motd")).hasContent("hello");
    assertThat(runUnread("status", "--watch")).isOne();
  }

  private int runUnread(String... command) {
    PrintWriter closed = new PrintWriter(Writer.nullWriter());
    closed.close();
    Output output = new Output(closed, false, false);
    Terminal terminal =
        new Terminal(new BufferedReader(Reader.nullReader()), false, output, output);
    List<String> arguments = new ArrayList<>(List.of(command));
    arguments.add("--file=" + site.file("drover.yaml"));
    return Main.run(terminal, site.environment, arguments.toArray(String[]::new));
  }
}
