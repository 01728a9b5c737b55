package dev.drover.lab.fault;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The kills that are still to land. One that comes after its apply is over is tried again. */
public final class Score {
  private final Deque<Moment> open = new ArrayDeque<>();
  private int inside;
  private int halfDone;
  private int late;

  public Score(List<Point> points, Timeline timeline) {
    points.stream().map(timeline::momentOf).forEach(open::add);
  }

  public boolean isComplete() {
    return open.isEmpty();
  }

  public Moment next() {
    return open.remove();
  }

  public List<Moment> next(int most) {
    List<Moment> moments = new ArrayList<>();
    while (!isComplete() && moments.size() < most) {
      moments.add(next());
    }
    return moments;
  }

  public void note(Moment moment, boolean landedInside, boolean leftHalfDone) {
    if (landedInside) {
      inside++;
      halfDone += leftHalfDone ? 1 : 0;
    } else {
      late++;
      open.addFirst(moment.earlier());
    }
  }

  @Override
  public String toString() {
    return "%d kills inside applies, %d of them with the work half done; %d more came too late"
        .formatted(inside, halfDone, late);
  }
}
