package dev.drover.controller.run;

import dev.drover.controller.state.PackedTarget;
import dev.drover.controller.state.Stamp;
import dev.drover.controller.state.State;
import java.util.Optional;

/**
 * A draft between the plan and its node's turn. A plan holds one for each node of a fleet.
 *
 * @param current present if the node has this very target already
 */
record KeptDraft(PackedTarget target, boolean isComplete, Optional<Stamp> current) {
  static KeptDraft of(State state, String node, Draft draft) {
    return new KeptDraft(draft.packed(), draft.isComplete(), Revising.current(state, node, draft));
  }

  /** Whether it is another target than the node's present one. */
  boolean retargets() {
    return current.isEmpty();
  }

  /** Without its fields, which only a plan shows. */
  Draft open() {
    return new Draft(target);
  }
}
