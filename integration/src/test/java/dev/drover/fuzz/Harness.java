package dev.drover.fuzz;

import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/** Runs one {@link FuzzTarget}. */
record Harness(FuzzTarget target, Method method) {
  static List<Harness> all() {
    return ReflectionSupport.streamAllClassesInPackage(
            "dev.drover", any -> true, name -> name.endsWith("Fuzzing"))
        .flatMap(holder -> Stream.of(holder.getDeclaredMethods()))
        .filter(method -> method.isAnnotationPresent(FuzzTarget.class))
        .map(method -> new Harness(method.getAnnotation(FuzzTarget.class), method))
        .sorted(Comparator.comparing(Harness::toString))
        .toList();
  }

  /** Whether the product took the input. A finding is thrown. */
  boolean accepts(Input input) {
    try {
      ReflectionSupport.invokeMethod(method, null, input);
      return true;
    } catch (Exception thrown) {
      if (Stream.of(target.refusals()).noneMatch(refusal -> refusal.isInstance(thrown))) {
        throw thrown;
      }
      return false;
    }
  }

  @Override
  public String toString() {
    return target.name();
  }
}
