package dev.drover.agent.handler;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Knows one kind of resource, for the length of one run. The engine does the rest: it compares
 * settings, records what they were, verifies, reports, and undoes what leaves the manifest.
 *
 * @param <R> the resource's message
 * @param <O> what observing it finds
 * @param <A> the aspects that name its settings; the ledger stores them by name
 */
public interface Handler<R, O, A extends Enum<A>> {
  /**
   * Renews a cache that {@link #observe} reads, if this run would renew it later anyway. Nothing is
   * recorded. A plan skips it, and so does a run that no operator asked for.
   */
  default void freshen(R resource) {}

  /**
   * Looks at the machine, and changes nothing. The resource may be one that has left the manifest.
   * What an earlier resource has yet to bring (a user, a unit, a tool) is absent, not a failure.
   */
  O observe(R resource);

  /**
   * Lists all of the resource's settings, whether they hold or not, in the order to apply them. It
   * is a pure function. A setting that is no longer listed is undone.
   */
  List<Setting<A>> plan(R resource, O observed);

  /** What a plan should expect to observe once {@code undoing} is done. It is a pure function. */
  default O foresee(O observed, Work<R, O, A> undoing) {
    return observed;
  }

  /**
   * Makes the changes in their order, and carries out the reactions. It obeys {@link Change#after},
   * not the resource: undoing is a change to the prior value.
   */
  void apply(Work<R, O, A> work);

  /**
   * Which of the owed reactions have a point, given the work: a stopped service needs no restart.
   * The others are dropped. It is a pure function.
   */
  default Set<Reaction> due(Work<R, O, A> work) {
    return work.reactions();
  }

  /**
   * What the work would do that only an operator may ask for, such as "format a disk". It is a pure
   * function.
   *
   * @param drift whether the resource had been reached before
   */
  default Optional<String> disruption(Work<R, O, A> work, boolean drift) {
    return Optional.empty();
  }

  /**
   * Whether this resource goes through the stages along with those before it in the order of a run:
   * all reach {@link #apply}, then all {@link #activate}, then all {@link #confirm}. They so share
   * what is slow, but it is observed before the others are active.
   */
  default boolean sharesStages(R resource) {
    return false;
  }

  /** Puts into effect what {@link #apply} left ready. */
  default void activate(Work<R, O, A> work) {}

  /** Waits until the work has lasted, and fails if it has not. */
  default void confirm(Work<R, O, A> work) {}

  /** Whether neighbours in the order of a run should reach {@link #applyAll} together. */
  default boolean batches() {
    return false;
  }

  /** Does the work of several resources. If it fails, the engine tries each alone. */
  default void applyAll(List<Work<R, O, A>> batch) {
    batch.forEach(this::apply);
  }
}
