package dev.drover.fuzz;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A static method of a class named {@code *Fuzzing} that takes an {@link Input}, hands it to the
 * product, and asserts what must hold for any input.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface FuzzTarget {
  /** What {@code lab/fuzz} calls it, and the name of its folder of seeds. */
  String name();

  /** What the product may throw for bad input. Anything else is a finding. */
  Class<? extends Exception>[] refusals() default {};
}
