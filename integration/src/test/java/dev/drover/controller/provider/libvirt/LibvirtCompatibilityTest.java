package dev.drover.controller.provider.libvirt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.compatibility.Frozen;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LibvirtCompatibilityTest {
  @ParameterizedTest
  @MethodSource(Frozen.ALL)
  void whatWasMarkedNeedsNoChangeAndIsDestroyedWhole(Frozen frozen, @TempDir Path folder)
      throws IOException {
    Bench bench = FrozenVms.make(folder);
    FakeHypervisor hypervisor = bench.hypervisor;
    frozen.assertKept(FrozenVms.VOLUMES, FrozenVms.volumesOf(bench));
    Xml vm = Xml.parse(Files.readString(frozen.file(FrozenVms.VM)));
    Xml network = Xml.parse(Files.readString(frozen.file(FrozenVms.NETWORK)));
    hypervisor.domains.replaceAll(
        (name, today) -> new Domain(vm, Optional.of(vm), today.state(), today.autostart()));
    hypervisor.networks.replaceAll(
        (name, today) -> new VirtualNetwork(network, Optional.of(network)));

    assertThat(Mark.read(vm, "lab").orElseThrow().notes())
        .containsAllEntriesOf(Map.of("node", "n1", "phase", "started", "address", "10.7.0.5"));
    assertThat(Bench.edits(bench.plan())).isEmpty();

    bench.apply(bench.planDestroy("all"));

    assertThat(hypervisor.domains).isEmpty();
    assertThat(hypervisor.networks).isEmpty();
    assertThat(hypervisor.volumes).isEmpty();
  }
}
