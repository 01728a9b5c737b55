package dev.drover.controller.boot;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import dev.drover.common.Failure;
import dev.drover.controller.state.State;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Keeps a server at each boot address of the last applied manifest. */
public final class BootService implements AutoCloseable {
  private final State state;
  private final Shelf shelf;
  private final Clock clock;
  private final Consumer<String> log;
  private final Map<String, BootServer> servers = new HashMap<>();
  private final Map<String, String> lastProblems = new HashMap<>();

  public BootService(State state, Shelf shelf, Clock clock, Consumer<String> log) {
    this.state = state;
    this.shelf = shelf;
    this.clock = clock;
    this.log = log;
  }

  /** Returns once this address answers, or fails with the reason why it cannot. */
  public synchronized void listenAt(String address) {
    // One that is on its way out may hold the same port.
    closeAllBut(wanted());
    open(address);
  }

  /** Follows the state. An address may come only with its network, so each round tries again. */
  public synchronized void keepUp() {
    Set<String> wanted = wanted();
    closeAllBut(wanted);
    for (String address : wanted) {
      try {
        open(address);
        lastProblems.remove(address);
      } catch (Failure failure) {
        if (!failure.problem().equals(lastProblems.put(address, failure.problem()))) {
          log.accept(failure.problem());
        }
      }
    }
    sweep();
  }

  @Override
  public synchronized void close() {
    closeAllBut(Set.of());
  }

  private Set<String> wanted() {
    return Set.copyOf(state.settings().read().getBootAddressesList());
  }

  private void open(String address) {
    if (!servers.containsKey(address)) {
      BootRoutes routes = new BootRoutes(address, state, shelf, clock, log);
      servers.put(address, new BootServer(address, routes));
      log.accept("machines boot from " + BootRoutes.entryUrl(address));
    }
  }

  private void closeAllBut(Set<String> wanted) {
    Map<String, BootServer> others = Maps.filterKeys(servers, address -> !wanted.contains(address));
    others.values().forEach(BootServer::close);
    others.clear();
  }

  private void sweep() {
    Instant now = clock.instant();
    try {
      shelf.sweep(() -> assetsNeeded(now), now);
    } catch (IOException e) {
      log.accept("cannot delete old boot files: " + e.getMessage());
    }
  }

  private Set<String> assetsNeeded(Instant now) {
    return state.installs().all().stream()
        .filter(install -> install.isArmed(now) || install.isUnderWay(now))
        .flatMap(install -> install.offer().getAssetsMap().values().stream())
        .collect(toSet());
  }
}
