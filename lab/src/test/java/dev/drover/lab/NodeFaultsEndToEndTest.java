package dev.drover.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.fault.FullDisk;
import dev.drover.lab.fault.Point;
import dev.drover.lab.fault.Victim;
import dev.drover.lab.fault.Workload;
import dev.drover.lab.fault.Workload.Stage;
import dev.drover.lab.fault.WrongClock;
import dev.drover.lab.rig.Container;
import dev.drover.lab.rig.Job;
import dev.drover.lab.rig.Lab;
import dev.drover.lab.rig.Outcome;
import dev.drover.lab.rig.Site;
import dev.drover.lab.rig.Steps;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Faults of one node, each of which is over before the next. */
@Tag("container")
@Tag("faults")
final class NodeFaultsEndToEndTest {
  @RegisterExtension final Site site = new Site();
  private final Workload workload = new Workload(site);
  private final FullDisk disk = new FullDisk("/disk");
  private Container node;
  private Victim victim;

  @TestFactory
  Stream<DynamicTest> aNodesBadDay() {
    Steps step = new Steps(() -> node.attempt("journalctl -n 20 -u drover-agent").printed());
    return Stream.of(
        step.of("the node converges", this::start),
        step.of(
            "a full disk tears nothing",
            () -> Point.of(getClass(), 2, 20).forEach(point -> point.check(() -> fill(point)))),
        step.of("an agent starts and answers on a read-only root", this::makeReadOnly),
        step.of("a command that outlives its agent has its time, and no twin", this::orphan),
        step.of("a mount that hangs stops only what is on it", this::hangMount));
  }

  private void start() {
    node = site.boot("n1", "--bind=/dev/fuse");
    node.shell(disk.mount());
    for (String folder : List.of(Victim.STATE, Workload.FOLDER)) {
      node.shell(
          "mkdir -p %s; mount --bind $(mktemp -d -p %s) %s"
              .formatted(folder, disk.folder(), folder));
    }
    victim = new Victim(node);
    site.describe(workload.next());
    site.shell("lab-enrol n1");
    workload.assertNextApplyConverges(node);
  }

  /** The room runs out among the chunks, or soon after them. */
  private void fill(Point point) {
    node.shell(disk.fillBut(point.number() % 2 * Workload.LARGE_KIB + point.random().nextInt(160)));
    site.describe(workload.next());

    assertThat(site.tryApply().exitsWith(1).out()).contains("No space left on device");
    workload.assertNothingTorn(node);

    victim.restartAgentWith();
    site.drover("exec", "n1", "--", "rm", disk.filler()).succeeds();
    workload.assertNextApplyConverges(node);
  }

  private void makeReadOnly() {
    node.shell("echo drift >" + Workload.FOLDER + "/a");
    Lab.await("a report waits", () -> !node.shell("ls " + Victim.STATE + "/reports").isEmpty());
    victim.restartAgentWith("ReadOnlyPaths=/");
    site.describe(workload.next());

    assertThat(site.tryApply().exitsWith(1).out()).contains("Read-only file system", "writable");
    assertThat(workload.assertNothingTorn(node)).isEqualTo(Stage.UNTOUCHED);
    // By then its certificate is due, and cannot be saved.
    WrongClock.environment(40).forEach(site::setEnvironment);
    assertThat(site.drover("exec", "n1", "--", "hostname").succeeds().out()).contains("n1");
    WrongClock.environment(0).forEach(site::setEnvironment);

    victim.restartAgentWith();
    workload.assertNextApplyConverges(node);
  }

  private void orphan() {
    node.shell("echo 'touch /run/started; sleep 3; touch /run/lived; sleep infinity' >/run/job");
    site.describe(
        "commands: {job: {run: 'flock -w 1 /run/one sh /run/job', creates: /run/done, timeout: 6s}}");
    Job apply = site.start("apply", "--yes");
    Lab.await("the command has started", () -> node.has("/run/started"));

    node.shell("echo 'touch /run/done' >/run/next; mv /run/next /run/job");
    victim.agent().destroyForcibly();
    apply.finish().exitsWith(1);
    victim.restartAgentWith();

    site.apply();
    assertThat(node.shell("ls /run")).contains("lived", "done");
  }

  /** The daemon of this FUSE mount holds its device open, and never reads from it. */
  private void hangMount() {
    site.describe("files: {/mnt/silent/file: {content: x}, /etc/beside: {content: one}}");
    site.apply();
    node.shell(
        """
        systemd-run --unit silent sh -c 'exec 3<>/dev/fuse; mount -cin -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0 silent /mnt/silent; sleep infinity'
        sleep 1
        grep /mnt/silent /proc/mounts
        """);
    site.describe("files: {/mnt/silent/file: {content: x}, /etc/beside: {content: two}}");

    Outcome outcome = site.tryApply().exitsWith(1).outcome();

    assertThat(outcome.ids("n1", "changed")).containsExactly("file:/etc/beside");
    assertThat(outcome.json().toString()).contains("does not answer", "umount -l /mnt/silent");
    node.shell("echo drift >/etc/beside");
    Lab.await("the agent still repairs", () -> node.read("/etc/beside").equals("two"));

    node.shell("timeout 20 umount -l /mnt/silent; sleep 1");
    site.apply().assertUnchanged();
  }
}
