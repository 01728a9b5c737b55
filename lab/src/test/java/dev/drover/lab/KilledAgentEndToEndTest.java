package dev.drover.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.fault.Listener;
import dev.drover.lab.fault.Moment;
import dev.drover.lab.fault.Point;
import dev.drover.lab.fault.Score;
import dev.drover.lab.fault.Timeline;
import dev.drover.lab.fault.Victim;
import dev.drover.lab.fault.Workload;
import dev.drover.lab.fault.Workload.Stage;
import dev.drover.lab.rig.Container;
import dev.drover.lab.rig.Outcome;
import dev.drover.lab.rig.Site;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Several nodes take each apply, and the agent of each is killed at a point of its own. */
@Tag("container")
@Tag("faults")
final class KilledAgentEndToEndTest {
  private static final int MOST_NODES = 4;

  @RegisterExtension final Site site = new Site();
  private final Workload workload = new Workload(site);
  private final List<Victim> victims = new ArrayList<>();

  @Test
  void nothingIsTornOrLostAndTheNextApplyConverges() {
    List<Point> points = Point.of(getClass(), 4, 200);
    for (int number = 1; number <= Math.min(MOST_NODES, (points.size() + 1) / 2); number++) {
      victims.add(new Victim(site.addNode("n" + number)));
    }
    // It stays down until the test has seen what it left.
    victims.forEach(victim -> victim.restartAgentWith("Restart=no"));
    site.describe(workload.next());
    site.apply();
    site.describe(workload.next());
    Score score = new Score(points, Timeline.rehearse(victims.get(0).folders(), site::apply));

    while (!score.isComplete()) {
      killAt(score.next(victims.size()), score);
    }

    site.apply().assertUnchanged();
    System.out.println("agent: " + score);
  }

  private void killAt(List<Moment> moments, Score score) {
    site.describe(workload.next());
    List<Listener> traps = new ArrayList<>();
    for (int i = 0; i < moments.size(); i++) {
      Victim victim = victims.get(i);
      traps.add(moments.get(i).arm(victim.folders(), victim.agent()::destroyForcibly));
    }
    Outcome cut = site.tryApply().outcome();
    traps.forEach(Listener::close);

    for (int i = 0; i < moments.size(); i++) {
      Container node = victims.get(i).node();
      Moment moment = moments.get(i);
      boolean lost = cut.status(node.name()).equals("unreachable");
      moment
          .point()
          .check(
              () -> score.note(moment, lost, workload.assertNothingTorn(node) == Stage.HALF_DONE));
      node.shell("systemctl restart drover-agent");
    }
    victims.forEach(victim -> victim.node().awaitAgent());

    Outcome next = site.tryApply().outcome();
    for (int i = 0; i < moments.size(); i++) {
      Container node = victims.get(i).node();
      moments
          .get(i)
          .point()
          .check(
              () -> {
                assertThat(next.status(node.name()))
                    .as("%s", next)
                    .isNotIn("failed", "unreachable");
                workload.assertConverged(node);
              });
    }
  }
}
