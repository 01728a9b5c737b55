package dev.drover.lab;

import dev.drover.lab.fault.Moment;
import dev.drover.lab.fault.Point;
import dev.drover.lab.fault.Score;
import dev.drover.lab.fault.Timeline;
import dev.drover.lab.fault.Victim;
import dev.drover.lab.fault.Workload;
import dev.drover.lab.fault.Workload.Stage;
import dev.drover.lab.rig.Site;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("container")
@Tag("faults")
final class KilledControllerEndToEndTest {
  @RegisterExtension final Site site = new Site();
  private final Workload workload = new Workload(site);

  @Test
  void nothingIsTornOrLostAndTheNextApplyConverges() {
    Victim victim = new Victim(site.addNode("n1"));
    site.describe(workload.next());
    site.apply();
    List<Path> folders = new ArrayList<>(victim.folders());
    folders.add(site.path(".drover"));
    site.describe(workload.next());
    Score score = new Score(Point.of(getClass(), 3, 200), Timeline.rehearse(folders, site::apply));

    while (!score.isComplete()) {
      Moment moment = score.next();
      moment
          .point()
          .check(
              () -> {
                site.describe(workload.next());
                boolean landed = moment.killApply(site, folders);
                score.note(
                    moment, landed, workload.assertNothingTorn(victim.node()) == Stage.HALF_DONE);
                workload.assertNextApplyConverges(victim.node());
              });
    }

    site.apply().assertUnchanged();
    System.out.println("controller: " + score);
  }
}
