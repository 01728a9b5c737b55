package dev.drover.lab;

import static dev.drover.lab.LibvirtSite.virsh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.fault.Point;
import dev.drover.lab.fault.Workload;
import dev.drover.lab.fault.Workload.Stage;
import dev.drover.lab.rig.Guest;
import dev.drover.lab.rig.Job;
import dev.drover.lab.rig.Lab;
import dev.drover.lab.rig.Site;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The cut is a {@code kill -9} of QEMU. It loses the guest's page cache and QEMU's own, which
 * {@code virsh destroy} would let it write out.
 */
@Tag("faults")
final class PowerCutEndToEndTest {
  private static final String MANIFEST =
      """
      version: 1
      name: test
      images: {lab: {source: ../image.qcow2}}
      networks: {cut-net: {mode: nat, cidr: 10.79.0.0/24, dhcp: false}}
      nodes:
        n1:
          address: 10.79.0.11
          vm: {image: lab, cpus: 1, memory: 1GiB, disk: 4GiB, networks: [cut-net]}
      %s
      """;

  @RegisterExtension final LibvirtSite vms = new LibvirtSite();
  private final Site site = vms.site;
  private final Guest guest = new Guest("10.79.0.11");
  private final Workload workload = new Workload(site);
  private int halfDone;
  private int lossy;

  @Test
  void nothingIsTornOrLostAndTheNextApplyConverges() {
    describe("");
    site.apply();
    Workload.prepare(guest);
    // The agent stays down after a boot, until the test has seen what is on the disk.
    guest.shell("systemctl disable drover-agent; sync");
    describe(workload.next());
    workload.assertNextApplyConverges(guest);

    List<Point> points = Point.of(getClass(), 0, 10);
    points.forEach(point -> point.check(() -> cutAt(point)));

    site.apply().assertUnchanged();
    System.out.printf(
        "power: %d cuts inside applies, %d of them with the work half done; %d lost an unsynced write%n",
        points.size(), halfDone, lossy);
    assertThat(lossy).as("cuts that lost what was never synced").isPositive();
  }

  private void cutAt(Point point) {
    RandomGenerator random = point.random();
    String step = Workload.ids().get(random.nextInt(Workload.ids().size()));
    String unsynced = "/srv/unsynced-" + point.number();
    guest.shell(
        "sysctl vm.dirty_writeback_centisecs=0 vm.dirty_expire_centisecs=8640000; sync; sleep 1;"
            + (" echo written >" + unsynced));
    ProcessHandle qemu =
        ProcessHandle.of(Long.parseLong(site.shell("cat /run/libvirt/qemu/n1.pid"))).orElseThrow();
    describe(workload.next());

    Job apply = site.start("apply", "--yes");
    assertThat(apply.awaitProgress(line -> line.endsWith(step))).as(step).isPresent();
    LockSupport.parkNanos(random.nextLong(Duration.ofMillis(40).toNanos()));
    qemu.destroyForcibly();
    assertThat(apply.stop().out())
        .as("the apply, which cannot have ended")
        .doesNotContain("changed");

    boot();
    lossy += guest.attempt("cat " + unsynced).out().isEmpty() ? 1 : 0;
    halfDone += workload.assertNothingTorn(guest) == Stage.HALF_DONE ? 1 : 0;
    guest.shell("systemctl start drover-agent");
    guest.awaitAgent();
    workload.assertNextApplyConverges(guest);
  }

  private void boot() {
    Lab.await("libvirt has noticed", () -> virsh("domstate n1").equals("shut off"));
    virsh("start n1");
    Lab.await(
        "it has booted",
        () -> guest.attempt("systemctl is-active multi-user.target").exitCode() == 0);
  }

  private void describe(String nodeKeys) {
    site.write("drover.yaml", MANIFEST.formatted(nodeKeys.indent(4)));
  }
}
