package dev.drover.agent.handler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.agent.host.Attributes;
import dev.drover.agent.host.Host;
import dev.drover.agent.host.LinuxHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SurveyTest {
  @Test
  void itIsTakenAgainAfterAChangeOrAWait(@TempDir Path root) throws IOException {
    Host host = new LinuxHost(root);
    Survey<List<String>> names = new Survey<>(host, () -> host.list("/"));
    assertThat(names.get()).isEmpty();

    Files.createDirectory(root.resolve("awaited"));
    assertThat(names.get()).isEmpty();
    host.sleep(Duration.ofMillis(1));
    assertThat(names.get()).containsExactly("awaited");

    host.makeDirectory("/made", Attributes.UNCHANGED);
    assertThat(names.get()).containsExactly("awaited", "made");
  }
}
