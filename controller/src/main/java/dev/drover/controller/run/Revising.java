package dev.drover.controller.run;

import dev.drover.common.Failure;
import dev.drover.common.content.Contents;
import dev.drover.controller.state.PackedTarget;
import dev.drover.controller.state.Stamp;
import dev.drover.controller.state.State;
import dev.drover.proto.RevisionRef;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The revision of one apply. It is made only when some node's target changes. */
final class Revising {
  private final Controller controller;
  private final State state;
  private final Intent intent;
  private final Set<String> advanced = ConcurrentHashMap.newKeySet();
  private @Nullable RevisionRef revision;

  Revising(Controller controller, Intent intent) {
    this.controller = controller;
    this.state = controller.state();
    this.intent = intent;
  }

  /** Whether a node got this revision from a state that this one knows nothing of. */
  static boolean isForeign(State state, RevisionRef held) {
    return !held.getId().isEmpty() && !state.revisions().issued(held);
  }

  static Failure foreign(List<String> nodes) {
    return new Failure(
        "%s got a revision that this state never issued, so the state is an old or second copy"
            .formatted(String.join(", ", nodes)),
        "use the newer state, or add --take-over to carry on from this one");
  }

  /** Present if the draft is the node's target already. */
  static Optional<Stamp> current(State state, String node, Draft draft) {
    return state
        .revisions()
        .ofTarget(node)
        .filter(last -> last.stateSha256().equals(draft.packed().stateSha256()));
  }

  /** Records a target, with all of its content, before the node is sent it. */
  RevisionRef advance(String node, Draft draft, RevisionRef held) throws IOException {
    RevisionRef next = propose(node, draft, held);
    adopt(node, draft, next);
    return next;
  }

  /** The revision to send a target under. Its content is stored, but it is not the target yet. */
  RevisionRef propose(String node, Draft draft, RevisionRef held) throws IOException {
    state.chunks().keep(Contents.chunksIn(draft.state()), intent.inputs());
    return current(state, node, draft)
        .map(Stamp::revision)
        .filter(unused -> !isForeign(state, held))
        .orElseGet(this::revision);
  }

  /** Makes what was proposed the node's target, unless it is that already. */
  void adopt(String node, Draft draft, RevisionRef proposed) {
    if (number().equals(OptionalLong.of(proposed.getNumber()))) {
      PackedTarget target = draft.packed();
      state.atomically(
          () -> {
            state.revisions().assign(node, proposed, target);
            state.rollouts().release(node);
          });
      advanced.add(node);
    }
  }

  /** Whether this apply has given the node a new target. */
  boolean hasAdvanced(String node) {
    return advanced.contains(node);
  }

  /** Empty until some node has been proposed a new target. */
  synchronized OptionalLong number() {
    return revision == null ? OptionalLong.empty() : OptionalLong.of(revision.getNumber());
  }

  /** Freezes what the revision was made from, and returns its number if there is one. */
  synchronized OptionalLong finish() {
    if (revision != null) {
      state.revisions().completeInputs(revision, intent.inputs().toRecord().toByteString());
      state.revisions().expire();
    }
    return number();
  }

  private synchronized RevisionRef revision() {
    if (revision == null) {
      revision =
          state
              .revisions()
              .add(
                  controller.clock().instant(),
                  controller.author(),
                  intent.description(),
                  intent.inputs().toRecord().toByteString());
    }
    return revision;
  }
}
