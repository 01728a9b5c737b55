package dev.drover.agent.watch;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.drover.agent.host.Host;
import dev.drover.agent.store.Span;
import dev.drover.common.resource.ResourceId;
import dev.drover.proto.NodeState;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The resources that may have changed since they were last observed. */
final class Alarms implements AutoCloseable {
  /** So that a managed file that is written all the time, such as a log, costs little. */
  static final int ANSWERS_A_MINUTE = 20;

  private static final Duration GAUGE_PERIOD = Duration.ofSeconds(2);

  private final Host host;
  private final FileSensor files;
  private final GaugeSensor gauges;
  private final Consumer<String> log;
  private final Set<ResourceId> watched = new HashSet<>();
  private final Set<ResourceId> raised = new HashSet<>();
  private final Multiset<ResourceId> answered = HashMultiset.create();
  private Span minute = Span.OVER;
  private Span gaugesFresh = Span.OVER;
  private boolean deaf;

  Alarms(Host host, Path root, Consumer<String> log) {
    this.host = host;
    this.log = log;
    files = new FileSensor(root);
    gauges = new GaugeSensor(root);
  }

  /** Takes up a state that was just applied. All of it may have changed before it was watched. */
  void watch(NodeState state) {
    aim(state);
    answered.clear();
    raise(watched);
  }

  void raise(Collection<ResourceId> ids) {
    ids.stream().filter(watched::contains).forEach(raised::add);
  }

  void listen() {
    raise(files.touched());
    if (gaugesFresh.isOver(host.now())) {
      readGauges();
    }
    if (minute.isOver(host.now())) {
      minute = new Span(host.now(), Duration.ofMinutes(1));
      answered.clear();
    }
  }

  boolean areRinging() {
    return !raised.isEmpty() && raised.stream().anyMatch(this::mayRing);
  }

  /**
   * Hands over the alarms that ring. The sensors are brought up to date first, so whatever changes
   * after the caller has observed these resources raises a new alarm.
   */
  Set<ResourceId> answer(NodeState state) {
    raise(files.touched());
    aim(state);
    Set<ResourceId> ringing = raised.stream().filter(this::mayRing).collect(Collectors.toSet());
    raised.removeAll(ringing);
    answered.addAll(ringing);
    return ringing;
  }

  @Override
  public void close() throws IOException {
    files.close();
  }

  private void aim(NodeState state) {
    Signs signs = new Signs(host, state);
    watched.clear();
    watched.addAll(signs.paths().values());
    raised.retainAll(watched);
    gauges.watch(signs.gauges());
    readGauges();
    try {
      files.watch(signs.paths());
      deaf = false;
    } catch (IOException e) {
      if (!deaf) {
        log.accept(
            "some files are checked only at the interval (%s); raise the fs.inotify limits"
                .formatted(e.getMessage()));
      }
      deaf = true;
    }
  }

  private void readGauges() {
    raise(gauges.touched());
    gaugesFresh = new Span(host.now(), GAUGE_PERIOD);
  }

  private boolean mayRing(ResourceId id) {
    return answered.count(id) < ANSWERS_A_MINUTE;
  }
}
