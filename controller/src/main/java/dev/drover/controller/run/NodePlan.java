package dev.drover.controller.run;

import dev.drover.proto.Hello;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.RevisionRef;
import java.util.Optional;

/** What the plan knows of one node, and so what an apply has to do about it. */
sealed interface NodePlan {
  NodeResult result();

  default String name() {
    return result().node();
  }

  default boolean isPaused() {
    return false;
  }

  /** A node whose next target is known. */
  sealed interface Drafted extends NodePlan {
    KeptDraft draft();
  }

  /**
   * The agent compared {@code draft} with its machine, in the session that it began so.
   *
   * @param upgrade the line of the new agent that it gets first
   */
  record Observed(NodeResult found, Optional<ResourceReport> upgrade, KeptDraft draft, Hello hello)
      implements Drafted {
    @Override
    public NodeResult result() {
      return upgrade.map(found::startingWith).orElse(found);
    }

    RevisionRef held() {
      return hello.getRevision();
    }

    @Override
    public boolean isPaused() {
      return hello.getStanding().hasPause();
    }
  }

  /** It does not answer, and {@code draft} is made from the facts that it last gave. */
  record Absent(NodeResult result, KeptDraft draft) implements Drafted {}

  /**
   * The machine is not there, not running, not enrolled or not upgraded yet, so an apply waits for
   * it.
   */
  record Blind(NodeResult result) implements NodePlan {}

  /** It is meant to be off, or nothing can be planned for it: an apply does nothing. */
  record Left(NodeResult result) implements NodePlan {}
}
