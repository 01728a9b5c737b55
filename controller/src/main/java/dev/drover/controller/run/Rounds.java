package dev.drover.controller.run;

import dev.drover.common.Failure;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.proto.Report;
import dev.drover.proto.Result;
import dev.drover.proto.RevisionRef;
import java.io.IOException;

/** A run may bring what a required probe needs, such as the program whose version it asks. */
record Rounds(Intent intent, Arrival arrival, Change change) {
  /** Brings a node to a draft. */
  interface Change {
    NodeResult make(AgentLink link, Draft draft, RevisionRef held) throws IOException;
  }

  /** Asks and applies again while that makes more known, which may be what a failure lacked. */
  NodeResult finish(Inquiry last, NodeResult sofar) {
    if (!last.waitsForAnswers() || sofar.failure().isPresent()) {
      return sofar;
    }
    Inquiry next;
    NodeResult result;
    try (AgentLink link = arrival.connect(sofar.node())) {
      next = Inquiry.of(link, intent);
      if (next.waitsForAnswers() && !next.hasMoreAnswersThan(last)) {
        throw next.unanswered();
      }
      result = change.make(link, next.draft(), link.hello().getRevision());
    } catch (Failure | IOException | ManifestException e) {
      return sofar.stoppedBy(Setbacks.explain(e));
    }
    return finish(next, joined(sofar, result));
  }

  /** Two runs, told as one. What the first left pending, the second has told. */
  private static NodeResult joined(NodeResult first, NodeResult second) {
    Report.Builder known = first.report().toBuilder().clearResources();
    first.report().getResourcesList().stream()
        .filter(line -> line.getResult() != Result.RESULT_PENDING)
        .forEach(known::addResources);
    Report report = Reboots.merged(known.build(), second.report());
    return new NodeResult(first.node(), report, second.failure(), second.note());
  }
}
