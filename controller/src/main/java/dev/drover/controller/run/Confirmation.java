package dev.drover.controller.run;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.drover.common.Failure;
import dev.drover.common.session.SessionLost;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.controller.state.Stamp;
import dev.drover.proto.Hello;
import dev.drover.proto.RevisionRef;
import java.time.Duration;
import java.time.Instant;

/**
 * The controller's half of {@code --confirm-within}. Only a new connection proves anything, as a
 * firewall usually lets an established one through.
 */
record Confirmation(Controller controller, Arrival arrival, Duration window) {
  private static final Duration RETRY = Duration.ofSeconds(1);

  /** The time that a node gets to go back, so that the user hears that it did. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  private static final String NEXT_STEP =
      "find what in the change cuts it off, or give a longer --confirm-within";

  /** Tells the node to keep what it was sent, and returns the link over which it was told. */
  AgentLink confirm(String node, Stamp sent) {
    controller.monitor().step(node, "reaching it afresh");
    Instant deadline = afterGrace(window);
    while (true) {
      AgentLink link;
      try {
        link = arrival.connectAfresh(node);
      } catch (SessionLost lost) {
        pauseUnlessPast(deadline, node, lost);
        continue;
      }
      Hello hello = link.hello();
      if (!Stamp.of(hello).equals(sent)) {
        link.close();
        throw wentBack(node, hello.getRevision(), sent.revision());
      }
      try {
        link.confirm(sent.revision());
        return link;
      } catch (Failure stillRunningOrLate) {
        link.close();
        // A run can outlive its session, and the window opens only at its end.
        if (hello.getStanding().hasConfirmWithinMillis()) {
          deadline = Comparators.max(deadline, afterGrace(Duration.ZERO));
        }
        pauseUnlessPast(deadline, node, stillRunningOrLate);
      }
    }
  }

  private Instant afterGrace(Duration from) {
    return controller.clock().instant().plus(from).plus(GRACE);
  }

  private void pauseUnlessPast(Instant deadline, String node, Failure reason) {
    if (controller.clock().instant().isAfter(deadline)) {
      throw new SessionLost(
          "%s, and has not been seen to go back: %s".formatted(missed(node), reason.problem()),
          "see drover status; it keeps its old target, and goes back to that by itself",
          reason);
    }
    Uninterruptibles.sleepUninterruptibly(RETRY);
  }

  private Failure wentBack(String node, RevisionRef held, RevisionRef sent) {
    String state = held.getNumber() == 0 ? "how it was" : "revision " + held.getNumber();
    String round = held.equals(sent) ? "an earlier round of " : "";
    return new Failure(missed(node) + ", and has gone back to " + round + state, NEXT_STEP);
  }

  private String missed(String node) {
    return "%s was not reached afresh within %d s of the change"
        .formatted(node, window.toSeconds());
  }
}
