package dev.drover.lab.fault;

import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** One fault of a series. All that is random in it follows from the seed and its number. */
public record Point(String test, long seed, int number) {
  /** Whether this is {@code lab/test faults}, rather than a tier. */
  public static boolean isLongSet() {
    return System.getenv("FAULT_SEED") != null;
  }

  /** The points that a test is to try: a few in a tier, or those that were asked for. */
  public static List<Point> of(Class<?> test, int inATier, int inTheLongSet) {
    int first = (int) setting("FAULT_FIRST", 1);
    int count = (int) setting("FAULT_COUNT", isLongSet() ? inTheLongSet : inATier);
    return IntStream.range(first, first + count)
        .mapToObj(number -> new Point(test.getSimpleName(), setting("FAULT_SEED", 1), number))
        .toList();
  }

  public RandomGenerator random() {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() + number);
  }

  /** Runs a step, and has its failure say how to get here again. */
  public void check(Runnable step) {
    try {
      step.run();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(this + ": " + e.getMessage(), e);
    }
  }

  @Override
  public String toString() {
    return "point %d of seed %d (sudo lab/test faults %d %d 1 %s)"
        .formatted(number, seed, seed, number, test);
  }

  private static long setting(String name, long otherwise) {
    String value = System.getenv().getOrDefault(name, "");
    return value.isEmpty() ? otherwise : Long.parseLong(value);
  }
}
