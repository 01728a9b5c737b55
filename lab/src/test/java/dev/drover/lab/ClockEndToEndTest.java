package dev.drover.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.fault.Point;
import dev.drover.lab.fault.Victim;
import dev.drover.lab.fault.Workload;
import dev.drover.lab.fault.WrongClock;
import dev.drover.lab.rig.Container;
import dev.drover.lab.rig.Lab;
import dev.drover.lab.rig.Site;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("container")
@Tag("faults")
final class ClockEndToEndTest {
  @RegisterExtension final Site site = new Site();
  private final Workload workload = new Workload(site);
  private Victim victim;

  /** Each pair of clocks leaves its certificates and reports to the next. */
  @Test
  void eitherSideMayBeAYearAheadOrBehind() {
    victim = new Victim(site.addNode("n1", "--bind-ro=" + WrongClock.library()));

    if (Point.isLongSet()) {
      applyWithClocksOffBy(-365, 0);
      applyWithClocksOffBy(0, -365);
    }
    applyWithClocksOffBy(0, 365);
    // Last, as to a controller that is ahead, a join file from before has expired.
    applyWithClocksOffBy(365, 0);
    victim.restartAgentWith();

    assertThat(site.drover("status").succeeds().out()).contains("converged");
  }

  private void applyWithClocksOffBy(int controllerDays, int nodeDays) {
    Container node = victim.node();
    WrongClock.environment(controllerDays).forEach(site::setEnvironment);
    victim.restartAgentWith(
        WrongClock.environment(nodeDays).entrySet().stream()
            .map(each -> "Environment=" + each)
            .toArray(String[]::new));
    site.describe(workload.next());

    workload.assertNextApplyConverges(node, "--confirm-within", "1m");

    node.shell("echo drift >" + Workload.FOLDER + "/a");
    Lab.await("it is repaired", () -> !node.read(Workload.FOLDER + "/a").equals("drift"));
    assertIsOffBy(nodeDays, node.shell("drover-agent status"));
    assertIsOffBy(controllerDays, site.drover("history", "--json").succeeds().out());
  }

  private static void assertIsOffBy(int days, String printed) {
    Instant then = Instant.now().plus(Duration.ofDays(days));
    assertThat(printed).containsAnyOf(dateOf(then), dateOf(then.minus(Duration.ofHours(1))));
  }

  private static String dateOf(Instant time) {
    return time.atOffset(ZoneOffset.UTC).toLocalDate().toString();
  }
}
