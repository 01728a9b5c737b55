package dev.drover.agent.store;

import dev.drover.common.session.Pauses;
import dev.drover.proto.PauseRequest;
import dev.drover.proto.StoredPause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The agent's pause. Being a file, it can be set while the agent is down, and outlasts it. */
public final class PauseFile {
  private static final Duration LONGEST = Duration.ofDays(30);

  private final VersionedFile<StoredPause> file;

  public PauseFile(Path stateDirectory) {
    file =
        new VersionedFile<>(
            stateDirectory.resolve("pause"), StoredPause.parser(), 1, "resume the node");
  }

  public Optional<Paused> current(Instant now) throws IOException {
    return read().filter(paused -> !paused.span().isOver(now));
  }

  public Paused begin(PauseRequest request, Instant now) throws IOException {
    Pauses.requireValid(request);
    StoredPause.Builder stored =
        StoredPause.newBuilder().setStartedEpochMillis(now.toEpochMilli()).setRequest(request);
    file.write(stored);
    return paused(stored.build());
  }

  public void end() throws IOException {
    file.delete();
  }

  /** Someone wanted the node left alone, and nothing tells for how long. */
  private Optional<Paused> read() throws IOException {
    try {
      return file.read().map(PauseFile::paused);
    } catch (DamagedFile e) {
      Span longest = new Span(Files.getLastModifiedTime(file.path()).toInstant(), LONGEST);
      return Optional.of(new Paused(longest, "", e.problem()));
    }
  }

  private static Paused paused(StoredPause stored) {
    PauseRequest request = stored.getRequest();
    Instant start = Instant.ofEpochMilli(stored.getStartedEpochMillis());
    return new Paused(
        new Span(start, Duration.ofMillis(request.getDurationMillis())),
        request.getBy(),
        request.getReason());
  }
}
