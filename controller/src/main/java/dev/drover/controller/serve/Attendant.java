package dev.drover.controller.serve;

import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.drover.common.Failure;
import dev.drover.common.report.Tally;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.controller.fleet.Fleet;
import dev.drover.controller.fleet.Line;
import dev.drover.controller.state.Revisions.Assignment;
import dev.drover.controller.state.Stamp;
import dev.drover.proto.Hello;
import dev.drover.proto.Report;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Sees to each node when it dials in or knocks: enrols it, collects its reports, and gives it its
 * target if it has missed that. It grants no reboot.
 */
final class Attendant implements AutoCloseable {
  private static final int NODES_AT_ONCE = 64;

  private final Hub hub;
  private final Fleet fleet;

  /** Apart from the visits, which may all be waiting for a line to be admitted. */
  private final ThreadPoolExecutor admissions = threads("admit", 1);

  private final ThreadPoolExecutor visits = threads("visit", NODES_AT_ONCE);

  /** Each node that is being seen to, and whether it has knocked again meanwhile. */
  private final Map<String, Boolean> busy = new ConcurrentHashMap<>();

  private final Map<String, String> lastProblems = new ConcurrentHashMap<>();

  Attendant(Hub hub) {
    this.hub = hub;
    fleet = hub.newFleet(Fleet.Addresses.GIVEN);
  }

  /** Does not block. */
  void answer(Line line) {
    line.onKnock(() -> callOn(line.node()));
    admissions.execute(() -> admit(line));
  }

  /** A run that is under way goes on without the server, and its report waits on the node. */
  @Override
  public void close() {
    admissions.shutdownNow();
    visits.shutdownNow();
    fleet.close();
  }

  private void admit(Line line) {
    try {
      hub.switchboard().admit(line);
      callOn(line.node());
    } catch (Failure failure) {
      complain(line.node(), failure.problem());
      line.refuse(failure);
    }
  }

  private void callOn(String node) {
    if (!busy.merge(node, false, (was, unused) -> true)) {
      visits.execute(() -> visitOnce(node));
    }
  }

  private void visitOnce(String node) {
    busy.put(node, false);
    try {
      if (hub.switchboard().isConnected(node)) {
        visit(node);
        lastProblems.remove(node);
      }
    } catch (IOException | RuntimeException e) {
      complain(node, e instanceof Failure failure ? failure.problem() : e.toString());
    } finally {
      if (!busy.remove(node, false)) {
        visits.execute(() -> visitOnce(node));
      }
    }
  }

  private void visit(String node) throws IOException {
    try (AgentLink link = fleet.connect(node, Optional.empty())) {
      // A command that changes the site stores a target before it sends it.
      if (hasMissedTarget(link) && !hub.pen().defers(() -> callOn(node))) {
        Optional<Assignment> missed =
            hub.state().revisions().target(node).filter(it -> hasMissed(link, it.stamp()));
        if (missed.isPresent()) {
          deliver(link, missed.get());
        }
      }
    }
  }

  private boolean hasMissedTarget(AgentLink link) {
    return hub.state()
        .revisions()
        .ofTarget(link.node())
        .filter(it -> hasMissed(link, it))
        .isPresent();
  }

  private boolean hasMissed(AgentLink link, Stamp target) {
    Hello hello = link.hello();
    if (target.equals(Stamp.of(hello))) {
      return false;
    }
    boolean isForeign =
        !hello.getRevision().getId().isEmpty()
            && !hub.state().revisions().issued(hello.getRevision());
    if (isForeign
        || hello.getStanding().hasPause()
        || hello.getStanding().hasConfirmWithinMillis()) {
      return false;
    }
    // A blank machine may have taken the name of one for which a target was made, from its facts.
    long madeForAnother = hello.hasRevision() ? 0 : hub.state().nodes().enrolledAfter(link.node());
    return target.revision().getNumber() > madeForAnother;
  }

  private void deliver(AgentLink link, Assignment target) throws IOException {
    Report report =
        link.apply(
            target.target().getState(),
            target.revision(),
            link.hello().getRevision(),
            hub.state().chunks(),
            AgentLink.Watcher.NONE);
    fleet.keep(link, report);
    hub.state().vitals().holds(link.node(), target.stamp());
    hub.log()
        .accept(
            "%s has caught up with revision %d: %s"
                .formatted(link.node(), report.getRevision(), Tally.of(report)));
  }

  /** A node that is turned away comes back every minute, and need not fill the journal. */
  private void complain(String node, String problem) {
    if (!problem.equals(lastProblems.put(node, problem))) {
      hub.log().accept(node + ": " + problem);
    }
  }

  /** After it is closed, it drops what it is given. */
  private static ThreadPoolExecutor threads(String name, int count) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            count,
            count,
            1,
            MINUTES,
            new LinkedBlockingQueue<>(),
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name + "-%d").build(),
            new ThreadPoolExecutor.DiscardPolicy());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
