package dev.drover.controller.provider.libvirt;

import com.google.common.collect.Iterables;
import dev.drover.compatibility.Frozen;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibvirtRecorder {
  @Test
  void record(@TempDir Path folder) throws IOException {
    Frozen frozen = Frozen.underWay();
    Bench bench = FrozenVms.make(folder);
    VirtualNetwork network = Iterables.getOnlyElement(bench.hypervisor.networks.values());

    Files.writeString(frozen.file(FrozenVms.VM), bench.definition("n1") + "\n");
    Files.writeString(frozen.file(FrozenVms.NETWORK), network.definition() + "\n");
    frozen.record(FrozenVms.VOLUMES, FrozenVms.volumesOf(bench));
  }
}
