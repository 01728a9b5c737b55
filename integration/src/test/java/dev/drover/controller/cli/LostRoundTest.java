package dev.drover.controller.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.controller.cli.TestSite.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The first round of an apply arrives. The second, under the same revision, is too large to. */
class LostRoundTest extends ServedSite {
  private final byte[] large = new byte[1 << 20];

  @AutoClose LossyRoute route;

  @BeforeEach
  void declareTwoRounds() throws IOException {
    declare(Map.of(), "n1");
    new Random(1).nextBytes(large);
    Files.write(site.file("large"), large);
    site.declare(
        """
        probes: {made: {path: /made, required: true}}
        directories: [/made]
        files: {/later: {source: large, when: facts.probes.made.type == 'directory'}}
        """);
    route = new LossyRoute(site.node("n1").endpoint(), large.length / 2);
    Path manifest = site.file("drover.yaml");
    Files.writeString(
        manifest,
        Files.readString(manifest)
            .replaceFirst("port: \\d+", "address: 127.0.0.1, port: " + route.port()));
  }

  @Test
  void theNodeIsBehindUntilAServerDeliversIt() throws IOException {
    assertThat(site.apply().status("n1")).isEqualTo("unreachable");
    assertThat(site.node("n1").file("/made")).isDirectory();
    assertThat(site.node("n1").file("/later")).doesNotExist();
    assertThat(site.drover("status").out()).contains("it holds only a part of revision 1");

    site.node("n1").close();
    server = site.serve();
    site.node("n1").start();

    server.awaitOutput("n1 has caught up with revision 1");
    assertThat(site.node("n1").file("/later")).hasBinaryContent(large);
    site.awaitStatus("n1", "converged", "");
  }

  @Test
  void onTrialItIsNeitherConfirmedNorMadeTheTarget() {
    Ran apply = site.apply("--confirm-within", "1m");

    assertThat(apply.status("n1")).isEqualTo("failed");
    assertThat(apply.out()).contains("has gone back to an earlier round of revision 1");
    assertThat(site.node("n1").file("/made")).isDirectory();
    assertThat(site.node("n1").file("/later")).doesNotExist();
    assertThat(site.drover("status").out()).doesNotContain("only a part");
  }
}
