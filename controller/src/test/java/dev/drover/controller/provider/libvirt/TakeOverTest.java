package dev.drover.controller.provider.libvirt;

import static dev.drover.controller.provider.libvirt.Bench.edits;
import static dev.drover.controller.provider.libvirt.Bench.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.provider.Owner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TakeOverTest {
  private static final String DISK = "/srv/vms/web.qcow2";
  private static final String THEIRS =
      """
      <domain type='kvm'><name>web</name><uuid>%s</uuid><memory>8388608</memory><vcpu>6</vcpu>
        <metadata><os xmlns='http://libosinfo.test/'/></metadata>
        <devices>
          <disk device='disk'><source file='%s'/><target dev='vda'/></disk>
          <interface type='bridge'><mac address='52:54:00:00:00:07'/><source bridge='br0'/></interface>
          <graphics type='vnc'/>
        </devices>
      </domain>
      """;

  private Bench bench;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    bench = new Bench(folder);
    FakeHypervisor hypervisor = bench.hypervisor;
    hypervisor.startPool(Pool.definitionOf("theirs", UUID.randomUUID(), "/srv/vms"));
    hypervisor.createVolume("theirs", Volume.definitionOf("web.qcow2", 1L << 30));
    hypervisor.defineDomain(Xml.parse(THEIRS.formatted(UUID.randomUUID(), DISK)));
    hypervisor.setState("web", Domain.State.RUNNING);
    hypervisor.leases.put("52:54:00:00:00:07", "10.7.0.7");
    hypervisor.writes.clear();
    describe("");
  }

  @Test
  void aVmIsTakenOverOnlyWhenAskedAndThenAsItStands() {
    assertThat(failure(bench.plan())).contains("drover node adopt web");
    assertThat(bench.provider().addressToAdopt(bench.node("web"))).contains("10.7.0.7");
    assertThat(bench.hypervisor.writes).isEmpty();

    takeOver();
    takeOver();

    assertThat(bench.hypervisor.writes).containsExactly("mark");
    assertThat(edits(bench.plan())).isEmpty();
    assertThat(bench.definition("web").toString()).contains("libosinfo");
    assertThat(bench.provider().address(bench.node("web"))).contains("10.7.0.7");
  }

  @Test
  void onlyTheKeysThatAreWrittenAreEdited() {
    takeOver();

    describe("cpus: 2, disk: 3GiB, data_disks: {a: 1GiB}").apply();
    bench.restart("web");

    assertThat(edits(bench.plan())).isEmpty();
    assertThat(bench.definition("web").toString())
        .contains("<vcpu>2<", "8388608", "vnc", "drover-a");
    assertThat(bench.volume("web.qcow2").capacity()).isEqualTo(3L << 30);
  }

  @Test
  void aDataDiskThatItBroughtStaysWhileOneThatTheSiteAddedLeaves() {
    Domain vm = bench.hypervisor.domains.get("web");
    for (Xml shape : List.of(vm.definition(), vm.live().orElseThrow())) {
      Disks.addData(shape.child("devices"), "old", "/srv/vms/old.qcow2", "vdb");
    }
    takeOver();
    assertThat(edits(bench.plan())).isEmpty();

    describe("data_disks: {old: 1GiB, a: 1GiB}").apply();
    describe("").apply();

    assertThat(Disks.dataOf(bench.definition("web"))).containsOnlyKeys("old");
  }

  @Test
  void itsDisksOutliveIt() {
    takeOver();

    MachinePlan plan = bench.planDestroy("all");
    bench.apply(plan);

    assertThat(plan.notices()).singleElement().asString().contains(DISK, "is kept");
    assertThat(plan.changes())
        .extracting(MachineChange::loss)
        .contains("its definition will be lost");
    assertThat(bench.hypervisor.domains).isEmpty();
    assertThat(bench.hypervisor.volumes).containsOnlyKeys(DISK);
  }

  @Test
  void aVmThatIsOffMissingOrAnotherSitesIsRefused() {
    UUID uuid = bench.hypervisor.domains.get("web").uuid();
    bench.hypervisor.stopDomain(uuid);
    assertThatThrownBy(this::takeOver).hasMessageContaining("web is stopped");

    bench.hypervisor.setMark(Mark.of(new Owner("other", () -> Optional.of("CA")), uuid));
    assertThatThrownBy(this::takeOver).hasMessageContaining("of the site other");

    bench.hypervisor.undefineDomain(uuid);
    assertThatThrownBy(this::takeOver).hasMessageContaining("no VM named web");
  }

  private Bench describe(String vmKeys) {
    return bench.describe("web: {vm: {image: base, " + vmKeys + "}}");
  }

  private void takeOver() {
    bench.provider().takeOver(bench.node("web"));
  }
}
