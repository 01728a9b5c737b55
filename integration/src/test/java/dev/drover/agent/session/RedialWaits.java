package dev.drover.agent.session;

import java.time.Duration;
import java.util.Random;

/** The agent's own waits between two tries at a server, for those who simulate an agent. */
public final class RedialWaits {
  private final Backoff backoff = new Backoff(new Random());

  public Duration next() {
    return backoff.next();
  }

  public void reset() {
    backoff.reset();
  }
}
