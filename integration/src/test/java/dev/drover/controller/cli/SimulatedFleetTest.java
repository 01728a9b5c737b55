package dev.drover.controller.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import dev.drover.controller.TestPorts;
import dev.drover.controller.cli.TestSite.Ran;
import dev.drover.simulator.SimulatedFleet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The simulator of the benchmarks, at a small size. */
class SimulatedFleetTest {
  private static final int NODES = 20;
  private static final String FILES =
      "files: {/etc/motd: {content: hello}, /etc/round: {content: '{{ round | default(0) }}'}}";

  @TempDir Path directory;

  @Test
  void aServedFleetEnrolsComesBackAfterARestartAndTakesAChange() throws IOException {
    String address = "127.0.0.1:" + TestPorts.reserve();
    Path manifest =
        declare(
            "controller: {addresses: ['%s']}\nnodes: {'n[1:%d]': {%s}}"
                .formatted(address, NODES, FILES));
    try (SimulatedFleet fleet = new SimulatedFleet(manifest)) {
      try (TestCommand unused = serve(address)) {
        fleet.start();
        TestCommand.await(() -> assertThat(fleet.served()).isEqualTo(NODES));
        assertThat(drover("apply", "--yes").out()).endsWith("Revision 1: 40 unchanged.\n");
      }
      TestCommand.await(() -> assertThat(fleet.served()).isZero());
      try (TestCommand unused = serve(address)) {
        TestCommand.await(() -> assertThat(fleet.served()).isEqualTo(NODES));
        assertThat(drover("apply", "--yes", "-e", "round=1").out())
            .endsWith("Revision 2: 20 changed, 20 unchanged.\n");
        assertThat(fleet.holding("/etc/round", "1")).isEqualTo(NODES);
        TestCommand.await(() -> assertThat(drover("status").out()).endsWith("20 converged.\n"));
      }
    }
  }

  @Test
  void aPushedAgentTellsOfAChangedFileAsARealOneDoes() throws IOException {
    JsonElement real;
    try (TestSite site = new TestSite(directory.resolve("real"), "n1")) {
      site.declare(FILES);
      site.apply().ok();
      real = site.apply("-e", "round=1").ok().node("n1");
    }
    Path manifest =
        declare(
            "roles:\n  same:\n    %s\nnodes: {n1: {address: 127.0.0.1, port: %d, roles: [same]}}"
                .formatted(FILES, TestPorts.reserve()));
    try (SimulatedFleet fleet = new SimulatedFleet(manifest).start()) {
      drover("apply", "--yes");
      Ran changed = drover("apply", "--yes", "--json", "-e", "round=1");

      assertThat(changed.node("n1").toString())
          .isEqualTo(real.toString().replace("/real/site/", "/"));
      assertThat(fleet.runs()).isEqualTo(4);
    }
  }

  private Path declare(String site) throws IOException {
    return Files.writeString(directory.resolve("drover.yaml"), "version: 1\nname: many\n" + site);
  }

  private TestCommand serve(String address) {
    return command("serve", "--no-web", "--listen", address).start().awaitOutput("serving on port");
  }

  private Ran drover(String... arguments) {
    return command(arguments).run().ok();
  }

  private TestCommand command(String... arguments) {
    List<String> all = new ArrayList<>(List.of("-f", directory.toString()));
    all.addAll(List.of(arguments));
    return new TestCommand(false, () -> null, Map.of("HOME", directory.toString()), all);
  }
}
