package dev.drover.agent.run;

import com.google.protobuf.ByteString;
import dev.drover.agent.host.Host;
import dev.drover.agent.store.Span;
import dev.drover.agent.store.TargetFile;
import dev.drover.common.Failure;
import dev.drover.common.content.Sha256;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.Standing;
import dev.drover.proto.StoredTarget;
import dev.drover.proto.StoredTrial;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The state that the node is to be in, and the trial of one that has yet to be confirmed. Both are
 * in one file, so no crash leaves a revision without its way back. States stay on disk between
 * runs.
 */
public final class Target {
  private final Host host;
  private final TargetFile file;

  /** The time left to confirm; empty without a trial, and while its run is under way. */
  private Optional<Span> window = Optional.empty();

  private long windowsOpened;
  private boolean recovered;

  Target(Host host, Path stateDirectory) {
    this.host = host;
    file = new TargetFile(stateDirectory);
  }

  public synchronized Optional<StoredTarget> read() throws IOException {
    recover();
    return file.read();
  }

  /** Takes a damaged target for none, so that the node can still be reached and given another. */
  synchronized Optional<StoredTarget> readIfIntact() throws IOException {
    recover();
    return file.readIfIntact();
  }

  /** A session takes this as it begins, to show later that it is younger than a trial's run. */
  public synchronized long epoch() {
    return windowsOpened;
  }

  public synchronized boolean isOverdue() throws IOException {
    recover();
    return window.filter(span -> span.isOver(host.now())).isPresent();
  }

  public synchronized void describe(Standing.Builder standing) throws IOException {
    Optional<StoredTarget> held = readIfIntact();
    if (held.isPresent()) {
      standing.setRevision(held.get().getRevision());
      standing.setStateSha256(Sha256.of(held.get().getState()));
      if (held.get().hasTrial()) {
        standing.setConfirmWithinMillis(
            window
                .map(span -> span.remaining(host.now()).toMillis())
                .orElse(held.get().getTrial().getWindowMillis()));
      }
    }
  }

  public synchronized void confirm(RevisionRef revision, long sessionEpoch) throws IOException {
    StoredTarget held = read().orElse(StoredTarget.getDefaultInstance());
    if (!held.getRevision().equals(revision) || isOverdue()) {
      throw new Failure(
          "it is too late to confirm revision %d: the node has given it up"
              .formatted(revision.getNumber()),
          "see drover report, and apply again with a longer --confirm-within");
    }
    if (!held.hasTrial()) {
      return;
    }
    if (window.isEmpty() || sessionEpoch != windowsOpened) {
      throw new Failure(
          "this session is older than the change, so it does not show that the node can be reached",
          "confirm over a new connection");
    }
    replace(held.toBuilder().clearTrial().build());
  }

  /** Starts the time anew, and leaves it to the next agent to do so again. */
  public synchronized void allowForReboot() throws IOException {
    Optional<StoredTarget> onTrial = readIfIntact().filter(StoredTarget::hasTrial);
    if (onTrial.isPresent() && !isOverdue()) {
      StoredTarget.Builder held = onTrial.get().toBuilder();
      held.getTrialBuilder().clearOpenedEpochMillis();
      file.write(held);
      window = Optional.of(windowOf(held.getTrial(), host.now()));
    }
  }

  /** Takes a new target, on trial unless {@code windowMillis} is 0. */
  synchronized void take(RevisionRef revision, ByteString state, long windowMillis)
      throws IOException {
    // Going back to nothing, for want of the damaged state, would undo all that Drover has done.
    StoredTarget held =
        (windowMillis == 0 ? readIfIntact() : read()).orElse(StoredTarget.getDefaultInstance());
    StoredTarget.Builder next = StoredTarget.newBuilder().setRevision(revision).setState(state);
    if (windowMillis != 0) {
      StoredTarget proven = held.hasTrial() ? previous(held.getTrial()) : held;
      next.getTrialBuilder()
          .setPreviousRevision(proven.getRevision())
          .setPreviousState(proven.getState())
          .setWindowMillis(windowMillis);
    }
    if (!next.build().equals(held.toBuilder().clearVersion().build())) {
      replace(next.build());
    }
  }

  /** Starts the time to confirm, if the target is on trial. It runs even if it cannot be saved. */
  synchronized void openWindow() throws IOException {
    Optional<StoredTarget> onTrial = read().filter(StoredTarget::hasTrial);
    if (onTrial.isPresent()) {
      windowsOpened++;
      open(onTrial.get().toBuilder());
    }
  }

  synchronized void replace(StoredTarget next) throws IOException {
    file.write(next.toBuilder());
    window = Optional.empty();
  }

  static StoredTarget previous(StoredTrial trial) {
    return StoredTarget.newBuilder()
        .setRevision(trial.getPreviousRevision())
        .setState(trial.getPreviousState())
        .build();
  }

  /** Takes up the trial that an earlier agent left, if any. */
  private void recover() throws IOException {
    if (recovered) {
      return;
    }
    StoredTarget held = file.readIfIntact().orElse(StoredTarget.getDefaultInstance());
    recovered = true;
    StoredTrial trial = held.getTrial();
    if (trial.hasOpenedEpochMillis()) {
      window = Optional.of(windowOf(trial, Instant.ofEpochMilli(trial.getOpenedEpochMillis())));
    } else if (held.hasTrial()) {
      open(held.toBuilder());
    }
  }

  private void open(StoredTarget.Builder onTrial) throws IOException {
    Instant now = host.now();
    window = Optional.of(windowOf(onTrial.getTrial(), now));
    onTrial.getTrialBuilder().setOpenedEpochMillis(now.toEpochMilli());
    file.write(onTrial);
  }

  private static Span windowOf(StoredTrial trial, Instant opened) {
    return new Span(opened, Duration.ofMillis(trial.getWindowMillis()));
  }
}
