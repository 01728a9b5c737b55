package dev.drover.controller.run;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.drover.common.Failure;
import dev.drover.common.report.Tally;
import dev.drover.common.session.SessionLost;
import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import java.util.Locale;
import java.util.Optional;

/**
 * What a plan or an apply found on one node.
 *
 * @param failure why the node as a whole got no further
 * @param note something else that the user should know, or nothing
 */
public record NodeResult(String node, Report report, Optional<Failure> failure, String note) {
  /** The nodes of a fleet have most lines in common, and a run holds the reports of all. */
  private static final Interner<ResourceReport> LINES = Interners.newWeakInterner();

  /** The worst that can be said of a node. */
  public enum Status {
    UNCHANGED,
    CHANGED,
    PENDING,
    DEFERRED,
    FAILED,
    UNREACHABLE;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static NodeResult of(String node, Report report) {
    Optional<Failure> failure =
        Optional.of(report.getError())
            .filter(error -> !error.isEmpty())
            .map(error -> new Failure(error, "see `journalctl -u drover-agent` on the node"));
    Report.Builder shared = report.toBuilder().clearResources();
    report.getResourcesList().forEach(line -> shared.addResources(LINES.intern(line)));
    return new NodeResult(node, shared.build(), failure, "");
  }

  static NodeResult failed(String node, Failure failure) {
    return new NodeResult(node, Report.getDefaultInstance(), Optional.of(failure), "");
  }

  NodeResult followedBy(NodeResult later) {
    return new NodeResult(
        node, report.toBuilder().mergeFrom(later.report).build(), later.failure, later.note);
  }

  NodeResult startingWith(ResourceReport line) {
    return new NodeResult(node, report.toBuilder().addResources(0, line).build(), failure, note);
  }

  NodeResult noting(String note) {
    return new NodeResult(node, report, failure, note);
  }

  public boolean hasFailed() {
    return status() == Status.FAILED || status() == Status.UNREACHABLE;
  }

  public Status status() {
    if (failure.isPresent()) {
      return failure.get() instanceof SessionLost ? Status.UNREACHABLE : Status.FAILED;
    }
    Tally tally = Tally.of(report);
    if (tally.has(Result.RESULT_FAILED) || tally.has(Result.RESULT_SKIPPED)) {
      return Status.FAILED;
    }
    if (tally.has(Result.RESULT_PENDING)) {
      return Status.PENDING;
    }
    if (tally.has(Result.RESULT_DEFERRED)) {
      return Status.DEFERRED;
    }
    return tally.has(Result.RESULT_CHANGED) ? Status.CHANGED : Status.UNCHANGED;
  }
}
