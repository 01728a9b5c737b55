package dev.drover.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * When an undisturbed apply made and deleted files. A fault is timed from one of those events, so
 * it finds much the same place in the apply however busy the machine is.
 */
public final class Timeline {
  private final List<Long> nanos = new ArrayList<>();

  private Timeline() {}

  public static Timeline rehearse(List<Path> folders, Runnable apply) {
    Timeline timeline = new Timeline();
    try (Listener unused = new Listener(folders, event -> timeline.nanos.add(System.nanoTime()))) {
      apply.run();
    }
    assertThat(timeline.nanos).hasSizeGreaterThan(10);
    return timeline;
  }

  /** Half of the points are spread evenly over the time, and half over the events. */
  public Moment momentOf(Point point) {
    RandomGenerator random = point.random();
    int gaps = nanos.size() - 1;
    double place = random.nextDouble();
    int event = (int) (place * gaps);
    if (random.nextBoolean()) {
      long time = (long) (place * (nanos.get(gaps) - nanos.get(0)));
      event = (int) nanos.stream().skip(1).filter(at -> at - nanos.get(0) <= time).count();
    }
    return new Moment(
        point, event, (long) (random.nextDouble() * (nanos.get(event + 1) - nanos.get(event))));
  }
}
