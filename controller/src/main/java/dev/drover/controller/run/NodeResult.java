package dev.drover.controller.run;

import dev.drover.common.Failure;
import dev.drover.common.report.Tally;
import dev.drover.common.session.SessionLost;
import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import java.util.Locale;
import java.util.Optional;

/** What a plan or an apply found on one node. */
public final class NodeResult {
  private final String node;
  private final KeptReport report;
  private final Optional<Failure> failure;
  private final String note;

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

  NodeResult(String node, Report report, Optional<Failure> failure, String note) {
    this(node, KeptReport.of(report), failure, note);
  }

  private NodeResult(String node, KeptReport report, Optional<Failure> failure, String note) {
    this.node = node;
    this.report = report;
    this.failure = failure;
    this.note = note;
  }

  public static NodeResult of(String node, Report report) {
    Optional<Failure> failure =
        Optional.of(report.getError())
            .filter(error -> !error.isEmpty())
            .map(error -> new Failure(error, "see `journalctl -u drover-agent` on the node"));
    return new NodeResult(node, report, failure, "");
  }

  static NodeResult failed(String node, Failure failure) {
    return new NodeResult(node, Report.getDefaultInstance(), Optional.of(failure), "");
  }

  public String node() {
    return node;
  }

  /** Its diffs are inflated anew for each call. */
  public Report report() {
    return report.whole();
  }

  /** The report, for a reader who needs no values from before or after. */
  public Report outline() {
    return report.outline();
  }

  /** Why the node as a whole got no further. */
  public Optional<Failure> failure() {
    return failure;
  }

  /** Something else that the user should know, or nothing. */
  public String note() {
    return note;
  }

  /** What was done so far is still told. */
  NodeResult stoppedBy(Failure setback) {
    return new NodeResult(node, report, Optional.of(setback), "");
  }

  NodeResult followedBy(NodeResult later) {
    return new NodeResult(
        node, report().toBuilder().mergeFrom(later.report()).build(), later.failure, later.note);
  }

  NodeResult startingWith(ResourceReport line) {
    return new NodeResult(node, report().toBuilder().addResources(0, line).build(), failure, note);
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
    Tally tally = Tally.of(outline());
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
