package dev.drover.lab;

import static dev.drover.lab.LibvirtSite.everything;
import static dev.drover.lab.LibvirtSite.virsh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.fault.Moment;
import dev.drover.lab.fault.Point;
import dev.drover.lab.fault.Score;
import dev.drover.lab.fault.Timeline;
import dev.drover.lab.rig.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("vm")
@Tag("faults")
final class KilledWhileMakingVmsEndToEndTest {
  @RegisterExtension final LibvirtSite vms = new LibvirtSite();
  private final Site site = vms.site;

  @Test
  void theNextApplyLeavesOneOfEachMachineAndDisk() {
    vms.describe("'n[1:3]': {roles: [stopped], vm: {data_disks: {a: 1GiB}}}");
    site.apply();
    List<String> whole = inventory();
    assertThat(virsh("list --all --name").lines()).hasSize(3);
    vms.destroy();
    List<Path> folders =
        Stream.of(
                LibvirtSite.FOLDER,
                "/etc/libvirt/qemu",
                "/etc/libvirt/qemu/networks",
                "/etc/libvirt/storage")
            .map(Path::of)
            .toList();
    Score score = new Score(Point.of(getClass(), 2, 40), Timeline.rehearse(folders, site::apply));

    while (!score.isComplete()) {
      vms.destroy();
      assertThat(everything()).isEmpty();
      Moment moment = score.next();
      moment
          .point()
          .check(
              () -> {
                score.note(moment, moment.killApply(site, folders), !inventory().equals(whole));
                site.apply();
                assertThat(inventory()).isEqualTo(whole);
                assertThat(site.plan().infrastructure("pending")).isEmpty();
              });
    }
    System.out.println("controller, making VMs: " + score);
  }

  /** Names, less the part that tells a machine from an earlier one of its name. */
  private static List<String> inventory() {
    return everything().stream()
        .map(name -> name.replaceAll("\\p{XDigit}{8,}", ""))
        .sorted()
        .toList();
  }
}
