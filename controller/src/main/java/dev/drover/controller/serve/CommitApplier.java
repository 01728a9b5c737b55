package dev.drover.controller.serve;

import com.google.common.base.Ascii;
import dev.drover.controller.input.OperatorFiles;
import dev.drover.controller.rollout.Course;
import dev.drover.controller.state.Revision;
import dev.drover.controller.terminal.Output;
import dev.drover.controller.terminal.Terminal;
import dev.drover.proto.FollowedCommit;
import dev.drover.proto.RolloutRecord;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies a branch's checkout as an operator would who never allows destruction, and records how
 * that went.
 */
final class CommitApplier {
  private static final int LONGEST_PROBLEM = 4000;

  private final Hub hub;
  private final Commands commands;
  private final Branch branch;
  private volatile @Nullable ServedSeat seat;

  CommitApplier(Hub hub, Commands commands, Branch branch) {
    this.hub = hub;
    this.commands = commands;
    this.branch = branch;
  }

  /** With no nodes, it applies the whole site. One that is cut short is not recorded. */
  void apply(Branch.Commit commit, Set<String> nodes) throws InterruptedException {
    String author = "%s, in commit %s".formatted(commit.author(), commit.shortId());
    hub.pen().awaitAndTake(author);
    try (ServedSeat own = new ServedSeat(hub, author, ServedSeat.Rank.PEN_HOLDER)) {
      seat = own;
      FollowedCommit.Builder record = recordOf(commit);
      // An operator may have had the pen meanwhile, and gone back from this very commit.
      if (record.getRevisionAfter() == newestRevision()) {
        Optional<RolloutRecord> earlier = hub.state().rollouts().latest();
        String problem = run(commit, nodes, own);
        if (nodes.isEmpty() || !problem.isEmpty()) {
          record.setProblem(problem);
        }
        record.setRejected(
            hub.state()
                .rollouts()
                .latest()
                .filter(now -> !earlier.equals(Optional.of(now)))
                .flatMap(now -> new Course(now).reasonToHalt())
                .isPresent());
        hub.state().followed().save(record.setRevisionAfter(newestRevision()).build());
      }
    } finally {
      hub.pen().putDown();
    }
  }

  /** Stops an apply that is under way at its next step. */
  void stop() {
    ServedSeat applying = seat;
    if (applying != null) {
      applying.close();
    }
  }

  long newestRevision() {
    return hub.state().revisions().newest().map(Revision::number).orElse(0L);
  }

  private FollowedCommit.Builder recordOf(Branch.Commit commit) {
    return hub.state()
        .followed()
        .last()
        .filter(last -> last.getId().equals(commit.id()))
        .map(FollowedCommit::toBuilder)
        .orElseGet(
            () ->
                FollowedCommit.newBuilder()
                    .setId(commit.id())
                    .setSubject(commit.subject())
                    .setRevisionBefore(newestRevision())
                    .setRevisionAfter(newestRevision()));
  }

  /** Returns what went wrong, apart from what nodes have told in their reports. */
  private String run(Branch.Commit commit, Set<String> nodes, ServedSeat own)
      throws InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("apply", "--yes"));
    if (!nodes.isEmpty()) {
      arguments.add("--limit=" + String.join(",", nodes));
    }
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new BufferedReader(Reader.nullReader()),
            false,
            output(Writer.nullWriter()),
            output(err));
    hub.log().accept("applying commit %s: %s".formatted(commit.shortId(), commit.subject()));
    commands.run(
        new Commands.Caller(terminal, branch.manifest(), OperatorFiles.here(), own), arguments);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    String said =
        own.result()
            .map(result -> String.join("\n", result.unreportedFailures()))
            .orElseGet(err::toString);
    String problem =
        Ascii.truncate(
            said.replace(branch.checkout().toAbsolutePath() + "/", "").strip(),
            LONGEST_PROBLEM,
            "...");
    hub.log()
        .accept(
            "commit %s %s"
                .formatted(commit.shortId(), problem.isEmpty() ? "is applied" : "has failed:"));
    problem.lines().forEach(hub.log());
    return problem;
  }

  private static Output output(Writer text) {
    return new Output(new PrintWriter(text), /* isTerminal= */ false, /* colour= */ false);
  }
}
