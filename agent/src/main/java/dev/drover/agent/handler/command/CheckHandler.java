package dev.drover.agent.handler.command;

import com.google.common.collect.Comparators;
import dev.drover.agent.handler.Handler;
import dev.drover.agent.handler.Setting;
import dev.drover.agent.handler.Value;
import dev.drover.agent.handler.Work;
import dev.drover.agent.host.Host;
import dev.drover.agent.store.Span;
import dev.drover.common.Failure;
import dev.drover.proto.CheckResource;
import dev.drover.proto.Presence;
import java.time.Duration;
import java.util.List;

/** Checks. To observe one is to look once; to apply it is to wait. */
public final class CheckHandler implements Handler<CheckResource, Probe, CheckHandler.Aspect> {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration CONNECTION_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration SHORTEST_LOOK = Duration.ofSeconds(1);
  private static final Duration PAUSE = Duration.ofMillis(500);

  /** The parts of a check. */
  public enum Aspect {
    TRUTH
  }

  private final Host host;

  public CheckHandler(Host host) {
    this.host = host;
  }

  @Override
  public Probe observe(CheckResource check) {
    return look(check, timeout(check));
  }

  @Override
  public List<Setting<Aspect>> plan(CheckResource check, Probe probe) {
    return List.of(
        Setting.of(Aspect.TRUTH, truth(probe.holds()), truth(awaited(check))).forgotten().quiet());
  }

  @Override
  public void apply(Work<CheckResource, Probe, Aspect> work) {
    CheckResource check = work.resource();
    Span patience = new Span(host.now(), timeout(check));
    Probe probe = work.observed();
    while (probe.holds() != awaited(check)) {
      if (patience.isOver(host.now())) {
        throw new Failure(
            "after " + timeout(check).toSeconds() + "s, " + probe.finding(),
            "see to what it waits for, or raise its `timeout`");
      }
      host.sleep(PAUSE);
      probe = look(check, patience.remaining(host.now()));
    }
  }

  private Probe look(CheckResource check, Duration left) {
    Duration limit = Comparators.max(left, SHORTEST_LOOK);
    if (check.hasPath()) {
      return Probe.path(host, check.getPath());
    } else if (check.hasTcp()) {
      return Probe.tcp(check.getTcp(), Comparators.min(limit, CONNECTION_TIMEOUT));
    } else if (check.hasHttp()) {
      return Probe.http(check.getHttp(), Comparators.min(limit, CONNECTION_TIMEOUT));
    }
    return Probe.run(host, check.getRunList(), limit);
  }

  private static boolean awaited(CheckResource check) {
    return check.getState() != Presence.PRESENCE_ABSENT;
  }

  private static Duration timeout(CheckResource check) {
    return check.hasTimeout() ? Duration.ofMillis(check.getTimeout()) : DEFAULT_TIMEOUT;
  }

  private static Value truth(boolean holds) {
    return Value.of("true", holds ? "yes" : "no");
  }
}
