package dev.drover.controller.provider.libvirt;

import dev.drover.compatibility.Listing;
import java.io.IOException;
import java.nio.file.Path;

/** A marked VM and its network, as Drover defines them on a {@link FakeHypervisor}. */
final class FrozenVms {
  static final String VM = "libvirt-vm.xml";
  static final String NETWORK = "libvirt-network.xml";
  static final String VOLUMES = "libvirt-volumes.txt";

  private FrozenVms() {}

  static Bench make(Path folder) throws IOException {
    Bench bench = new Bench(folder);
    bench.describe("n1: {roles: [vm], address: 10.7.0.5, vm: {data_disks: {data: 1GiB}}}").apply();
    return bench;
  }

  /** A volume has no mark but its name. */
  static Listing volumesOf(Bench bench) {
    Listing names = new Listing();
    bench.hypervisor.volumes.values().forEach(volume -> names.add("%s", volume.name()));
    return names;
  }
}
