package dev.drover.agent.run;

import com.google.protobuf.ByteString;
import dev.drover.agent.engine.Leash;
import dev.drover.agent.host.Host;
import dev.drover.agent.store.PauseFile;
import dev.drover.agent.store.Paused;
import dev.drover.agent.store.ReportSpool;
import dev.drover.common.Failure;
import dev.drover.common.content.ChunkDirectory;
import dev.drover.common.content.Contents;
import dev.drover.common.content.Sha256;
import dev.drover.common.file.AtomicFiles;
import dev.drover.common.resource.ResourceId;
import dev.drover.common.session.Pauses;
import dev.drover.common.session.States;
import dev.drover.proto.Mode;
import dev.drover.proto.NodeState;
import dev.drover.proto.Report;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.RunRequest;
import dev.drover.proto.Standing;
import dev.drover.proto.StoredTarget;
import dev.drover.proto.Trigger;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Makes runs one at a time, in the order in which they were asked for. */
public final class RunQueue {
  private final Lock turn = new ReentrantLock(true);
  private final AtomicLong applies = new AtomicLong();
  private final AtomicLong turnsEnded = new AtomicLong();
  private final News news = new News();
  private final Host host;
  private final Target target;
  private final ReportSpool reports;
  private final PauseFile pause;
  private final ChunkDirectory chunks;
  private final Runner runner;
  private volatile Optional<Check> lastCheck = Optional.empty();

  private record Check(Instant ended, long durationMillis) {}

  /** What is done in one turn. */
  @FunctionalInterface
  public interface Action<T, E extends Exception> {
    T perform() throws E;
  }

  public RunQueue(Host host, Path stateDirectory) {
    this.host = host;
    target = new Target(host, stateDirectory);
    reports = new ReportSpool(stateDirectory);
    pause = new PauseFile(stateDirectory);
    chunks = new ChunkDirectory(stateDirectory.resolve("chunks"));
    runner = new Runner(host, stateDirectory, chunks);
    AtomicFiles.clearAbandoned(stateDirectory);
    AtomicFiles.clearAbandoned(stateDirectory.resolve("reports"));
  }

  public Target target() {
    return target;
  }

  public ReportSpool reports() {
    return reports;
  }

  public PauseFile pause() {
    return pause;
  }

  public News news() {
    return news;
  }

  /** Grows with each run that may have had a new target. */
  public long applies() {
    return applies.get();
  }

  public long turnsEnded() {
    return turnsEnded.get();
  }

  /** The command that was under way, or had just ended, when an earlier agent died. */
  public Optional<ResourceId> commandCutShort() throws IOException {
    return betweenRuns(runner::commandCutShort);
  }

  /** All of the standing but its interval. It never waits for a run. */
  public Standing.Builder standing() throws IOException {
    Instant now = host.now();
    Standing.Builder standing =
        Standing.newBuilder().setWaitingReports(reports.waitingNumbers().size());
    target.describe(standing);
    pause.current(now).ifPresent(paused -> standing.setPause(paused.asOf(now)));
    lastCheck.ifPresent(
        check ->
            standing
                .setCheckedMillisAgo(Math.max(0, Duration.between(check.ended(), now).toMillis()))
                .setCheckDurationMillis(check.durationMillis()));
    return standing;
  }

  /** Does something that must neither cut a run short nor see half of one. */
  public <T, E extends Exception> T betweenRuns(Action<T, E> action) throws E {
    turn.lock();
    try {
      return action.perform();
    } finally {
      turnsEnded.incrementAndGet();
      turn.unlock();
    }
  }

  /** Makes the run that a controller asks for. */
  public Report run(RunRequest request, Requester requester) throws IOException {
    return betweenRuns(
        () -> {
          Optional<StoredTarget> held = target.readIfIntact();
          ByteString bytes = stateOf(request, held);
          return switch (request.getMode()) {
            case MODE_PLAN ->
                runner
                    .run(
                        States.decode(bytes), Mode.MODE_PLAN, Optional.empty(), requester::progress)
                    .build();
            case MODE_APPLY -> apply(request, bytes, held, requester);
            case MODE_UNSPECIFIED, UNRECOGNIZED ->
                throw new Failure("the agent does not know this kind of run", "upgrade the agent");
          };
        });
  }

  /** Plans some resources by themselves. It leaves no trace. */
  public Report glance(NodeState part) throws IOException {
    return betweenRuns(
        () -> runner.run(part, Mode.MODE_PLAN, Optional.empty(), progress -> {}).build());
  }

  /** A run of the agent's own. Whether its report is worth keeping is for the caller to say. */
  public Report.Builder check(NodeState state, Mode mode, Leash leash) throws IOException {
    return betweenRuns(() -> noted(runner.run(state, mode, Optional.of(leash), progress -> {})));
  }

  /**
   * Goes back from an overdue target. The target changes last, so after a crash the trial is still
   * overdue, and this is done again.
   */
  public Report revert() throws IOException {
    return betweenRuns(
        () -> {
          StoredTarget given = target.read().filter(StoredTarget::hasTrial).orElseThrow();
          StoredTarget previous = Target.previous(given.getTrial());
          NodeState state = States.decode(previous.getState());
          Leash unattended = new Leash(Set.of(), Map.of());
          Report report =
              noted(runner.run(state, Mode.MODE_APPLY, Optional.of(unattended), progress -> {}))
                  .setTrigger(Trigger.TRIGGER_UNCONFIRMED)
                  .setRevision(previous.getRevision().getNumber())
                  .setRevertedRevision(given.getRevision().getNumber())
                  .build();
          reports.add(report);
          target.replace(previous);
          applies.incrementAndGet();
          news.announce();
          retainChunksOf(state);
          return report;
        });
  }

  private Report apply(
      RunRequest request, ByteString bytes, Optional<StoredTarget> held, Requester requester)
      throws IOException {
    NodeState state = States.decode(bytes);
    requireUnpaused();
    RevisionRef current =
        held.map(StoredTarget::getRevision).orElse(RevisionRef.getDefaultInstance());
    if (!current.equals(request.getReplaces())) {
      throw new Failure(
          "the node took revision %d from someone else meanwhile".formatted(current.getNumber()),
          "plan again");
    }
    requester.fetch(
        Contents.chunksIn(state).stream().filter(chunk -> !chunks.has(chunk)).toList(), chunks);
    target.take(request.getRevision(), bytes, request.getConfirmWithinMillis());
    applies.incrementAndGet();
    Report report;
    try {
      report =
          noted(runner.run(state, Mode.MODE_APPLY, Optional.empty(), requester::progress))
              .setRevision(request.getRevision().getNumber())
              .build();
      keepInCaseNobodyHears(report);
    } finally {
      target.openWindow();
    }
    news.announce();
    retainChunksOf(state);
    return report;
  }

  public void requireUnpaused() throws IOException {
    Instant now = host.now();
    Optional<Paused> paused = pause.current(now);
    if (paused.isPresent()) {
      throw Pauses.refusal(paused.get().asOf(now));
    }
  }

  private void keepInCaseNobodyHears(Report report) {
    try {
      reports.add(report);
    } catch (IOException e) {
      // With a full disk the requester needs the report most, as it tells what was done and what
      // not.
    }
  }

  private Report.Builder noted(Report.Builder report) {
    lastCheck = Optional.of(new Check(host.now(), report.getDurationMillis()));
    return report;
  }

  /** The way back from a trial needs its content too. */
  private void retainChunksOf(NodeState state) throws IOException {
    Set<ByteString> needed = new HashSet<>(Contents.chunksIn(state));
    StoredTarget held = target.read().orElseThrow();
    needed.addAll(Contents.chunksIn(States.decode(held.getTrial().getPreviousState())));
    chunks.retain(needed);
  }

  private static ByteString stateOf(RunRequest request, Optional<StoredTarget> held) {
    return (request.hasState() ? Optional.of(request.getState()) : held.map(StoredTarget::getState))
        .filter(state -> Sha256.of(state).equals(request.getStateSha256()))
        .orElseThrow(
            () -> new Failure("the node does not have the state that was named", "plan again"));
  }
}
