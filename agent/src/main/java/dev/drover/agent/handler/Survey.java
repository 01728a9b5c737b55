package dev.drover.agent.handler;

import dev.drover.agent.host.Host;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A costly look at the machine, taken when first needed and again only after a change or a wait.
 */
public final class Survey<T> {
  private final Host host;
  private final Supplier<T> look;
  private @Nullable T result;
  private long takenAt;

  public Survey(Host host, Supplier<T> look) {
    this.host = host;
    this.look = look;
  }

  public T get() {
    if (result == null || takenAt != host.changeCount()) {
      result = look.get();
      takenAt = host.changeCount();
    }
    return result;
  }
}
