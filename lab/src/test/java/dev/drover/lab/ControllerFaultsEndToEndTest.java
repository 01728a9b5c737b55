package dev.drover.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.fault.FullDisk;
import dev.drover.lab.fault.Point;
import dev.drover.lab.fault.Victim;
import dev.drover.lab.fault.Workload;
import dev.drover.lab.fault.Workload.Stage;
import dev.drover.lab.rig.Container;
import dev.drover.lab.rig.Job;
import dev.drover.lab.rig.Site;
import dev.drover.lab.rig.Steps;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Faults of one controller, each of which is over before the next. */
@Tag("container")
@Tag("faults")
final class ControllerFaultsEndToEndTest {
  @RegisterExtension final Site site = new Site();
  private final Workload workload = new Workload(site);
  private final FullDisk disk = new FullDisk(".drover");
  private Container node;

  @TestFactory
  Stream<DynamicTest> aControllersBadDay() {
    Steps step = new Steps(site::transcript);
    return Stream.of(
        step.of("the node converges", this::start),
        step.of(
            "a full disk harms no state",
            () -> Point.of(getClass(), 1, 20).forEach(point -> point.check(() -> fill(point)))),
        step.of("on a read-only root nothing is changed", this::makeReadOnly),
        step.of("a second operator is turned away, with the state or a copy", this::compete),
        step.of("a damaged state gives way to an old copy, which must take over", this::damage));
  }

  private void start() {
    site.shell(disk.mount());
    node = new Victim(site.addNode("n1")).node();
    site.describe(workload.next());
    workload.assertNextApplyConverges(node);
  }

  private void fill(Point point) {
    site.shell(disk.fillBut(point.random().nextInt(Workload.LARGE_KIB)));
    site.describe(workload.next());

    assertThat(site.tryApply().exitsWith(1).printed()).containsAnyOf("free space", "has room");
    assertThat(workload.assertNothingTorn(node)).isEqualTo(Stage.UNTOUCHED);

    site.shell("rm " + disk.filler());
    workload.assertNextApplyConverges(node);
  }

  private void makeReadOnly() {
    site.describe(workload.next());
    site.write(
        "read-only",
        """
        for path in "$@"; do mount -o remount,bind,ro "$(findmnt -nfo TARGET -T "$path")"; done
        ! drover apply --yes 2>&1
        """);

    assertThat(site.shell("unshare --mount sh -e read-only / /tmp .drover"))
        .contains("Read-only file system", "writable");
    assertThat(site.shell("unshare --mount sh -e read-only / /tmp"))
        .contains("cannot unpack SQLite into /tmp");
    assertThat(workload.assertNothingTorn(node)).isEqualTo(Stage.UNTOUCHED);
  }

  private void compete() {
    site.shell("cp -a .drover copy");
    node.shell(
        "echo 'while [ -e %s ]; do sleep 0.1; done' >%s".formatted(Workload.HOOK, Workload.HOOK));
    Job first = site.start("apply", "--yes");
    assertThat(first.awaitProgress(line -> line.endsWith("command:note"))).isPresent();

    Job withACopy = site.start("apply", "--yes", "--state", "copy");
    assertThat(site.tryApply().exitsWith(1).printed())
        .contains("another drover is changing this site (process");
    node.shell("rm " + Workload.HOOK);

    first.finish().succeeds();
    assertThat(withACopy.finish().exitsWith(1).printed()).contains("old or second copy");
    workload.assertConverged(node);
  }

  private void damage() {
    site.describe(workload.next());
    site.shell("for file in .drover/*.db; do truncate -s 6000 $file; done");

    assertThat(site.tryApply().exitsWith(1).printed()).contains("malformed", "restore it");
    assertThat(workload.assertNothingTorn(node)).isEqualTo(Stage.UNTOUCHED);

    site.shell("rm .drover/*; cp copy/* .drover");
    assertThat(site.tryApply().exitsWith(1).printed()).contains("--take-over");
    workload.assertNextApplyConverges(node, "--take-over");
  }
}
