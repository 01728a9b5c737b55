package dev.drover.agent.handler.service;

import static dev.drover.agent.handler.Reaction.DAEMON_RELOAD;
import static dev.drover.agent.handler.Reaction.RELOAD;
import static dev.drover.agent.handler.Reaction.RESTART;

import dev.drover.agent.handler.Change;
import dev.drover.agent.handler.Handler;
import dev.drover.agent.handler.OwnedFiles;
import dev.drover.agent.handler.Reaction;
import dev.drover.agent.handler.Setting;
import dev.drover.agent.handler.Value;
import dev.drover.agent.handler.Work;
import dev.drover.agent.host.Host;
import dev.drover.common.Failure;
import dev.drover.proto.ServiceResource;
import dev.drover.proto.ServiceResource.State;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** systemd units. However much changes, neighbours share one reload and each is started once. */
public final class ServiceHandler implements Handler<ServiceResource, Unit, ServiceAspect> {
  private static final UnitName AGENT = new UnitName("drover-agent.service");

  /** A fleet that restarted these on its own could take a cluster's quorum away. */
  private static final Set<String> KUBERNETES =
      Set.of("k3s.service", "k3s-agent.service", "kubelet.service");

  private final Host host;
  private final Systemd systemd;

  public ServiceHandler(Host host, List<ServiceResource> declared) {
    this.host = host;
    this.systemd = new Systemd(host, declared.stream().map(UnitName::of).toList());
  }

  @Override
  public Unit observe(ServiceResource service) {
    UnitName name = UnitName.of(service);
    if (!name.isValid()) {
      throw new Failure(
          "`" + name + "` cannot be the name of a unit",
          "write other characters than letters, digits and `:_.@-` as `systemd-escape` does");
    }
    if (name.equals(AGENT)) {
      // Its restart would end the run before it was recorded as done, and so be owed for ever.
      throw new Failure(
          "the agent cannot manage its own unit", "write a drop-in for it under `files`");
    }
    UnitStatus status = systemd.status(name);
    return new Unit(host, service, status, systemd.isEnabled(status), systemd.needsReload(status));
  }

  @Override
  public List<Setting<ServiceAspect>> plan(ServiceResource service, Unit unit) {
    return new ServicePlan(service, unit).settings();
  }

  /** A unit that is stopped, or is to be, needs no restart, and a restart covers a reload. */
  @Override
  public Set<Reaction> due(Work<ServiceResource, Unit, ServiceAspect> work) {
    Set<Reaction> due = EnumSet.noneOf(Reaction.class);
    due.addAll(work.reactions());
    State state = work.resource().getState();
    boolean job = UnitTraits.of(work.resource(), work.observed().status).job();
    boolean idleJob = job && state == State.STATE_UNSPECIFIED && !work.undoing();
    boolean goesOn = !work.observed().status.isStopped() && running(work).orElse(true);
    if (!goesOn && !idleJob) {
      due.remove(RESTART);
      due.remove(RELOAD);
    } else if (due.contains(RESTART)) {
      due.remove(RELOAD);
    }
    return due;
  }

  @Override
  public Optional<String> disruption(
      Work<ServiceResource, Unit, ServiceAspect> work, boolean drift) {
    boolean restarts = work.reactions().contains(RESTART) || work.reactions().contains(RELOAD);
    // An operation, such as a restore, may have stopped it on purpose.
    boolean switches =
        work.change(ServiceAspect.RUNNING).or(() -> work.change(ServiceAspect.ENABLED)).isPresent();
    return (restarts || switches) && KUBERNETES.contains(work.observed().status.id())
        ? Optional.of("start, stop or restart Kubernetes")
        : Optional.empty();
  }

  @Override
  public void apply(Work<ServiceResource, Unit, ServiceAspect> work) {
    UnitName unit = work.observed().target(work.resource());
    // Stopping and disabling read the unit's files, so they go before those change.
    if (running(work).equals(Optional.of(false))) {
      systemd.stop(unit);
    }
    if (enabled(work).equals(Optional.of(false))) {
      systemd.changeLinks(unit, "disable");
    }
    work.changes().forEach(change -> changeFiles(work.observed(), unit, change));
    if (work.resource().getDropInsCount() > 0) {
      OwnedFiles.deleteIfEmpty(host, work.observed().name.dropInDirectory());
    }
    if (enabled(work).orElse(false)) {
      enable(work, unit);
    }
    // The undoing of part of a resource comes with no reactions, yet systemd must learn of links.
    boolean relinked = enabled(work).isPresent() || work.change(ServiceAspect.MASKED).isPresent();
    if (relinked || work.reactions().contains(DAEMON_RELOAD)) {
      systemd.oweReload(unit);
    }
  }

  /** One that must not run is observed after its neighbours have started, as they may want it. */
  @Override
  public boolean sharesStages(ServiceResource service) {
    return service.getState() == State.STATE_UNSPECIFIED
        || service.getState() == State.STATE_RUNNING;
  }

  @Override
  public void activate(Work<ServiceResource, Unit, ServiceAspect> work) {
    UnitName unit = work.observed().target(work.resource());
    systemd.load(unit);
    UnitStatus status = systemd.statusNow(unit);
    boolean job = UnitTraits.of(work.resource(), status).job();
    boolean start = running(work).orElse(false);
    if (start && status.isMissing()) {
      throw missing(unit);
    } else if (!start && (status.isMissing() || status.isMasked())) {
      clearAway(unit, status);
    } else if (work.reactions().contains(RESTART)) {
      systemd.bringUp("restart", unit, job);
    } else if (start) {
      if (status.hasFailed()) {
        systemd.forgetFailure(unit);
      }
      systemd.bringUp("start", unit, job);
    } else if (work.reactions().contains(RELOAD)) {
      systemd.bringUp("reload-or-restart", unit, job);
    }
  }

  @Override
  public void confirm(Work<ServiceResource, Unit, ServiceAspect> work) {
    systemd.requireToStayUp(work.observed().target(work.resource()));
  }

  private void changeFiles(Unit observed, UnitName target, Change<ServiceAspect> change) {
    UnitName name = observed.name;
    switch (change.aspect()) {
      case UNIT_FILE -> OwnedFiles.apply(host, name.file(), change);
      case DROP_IN ->
          OwnedFiles.apply(host, name.dropIn(UnitName.dropInFile(change.item())), change);
      case MASKED -> {
        if (observed.status.isMaskedUntilReboot()) {
          systemd.changeLinks(target, "unmask", "--runtime");
        }
        systemd.changeLinks(
            target, change.after().satisfies(ServicePlan.UNMASKED) ? "unmask" : "mask");
      }
      case LOADED, ENABLED, RUNNING -> {}
    }
  }

  private void enable(Work<ServiceResource, Unit, ServiceAspect> work, UnitName unit) {
    Optional<UnitName> remembered =
        work.change(ServiceAspect.ENABLED)
            .flatMap(change -> change.after().note(ServicePlan.TARGET))
            .map(UnitName::new);
    if (remembered.isEmpty() && !work.resource().hasData() && work.observed().status.isMissing()) {
      throw missing(unit);
    }
    systemd.changeLinks(remembered.orElse(unit), "enable");
  }

  /** Leaves neither a process nor a failure behind of a unit that has no file any more. */
  private void clearAway(UnitName unit, UnitStatus status) {
    if (status.hasFailed()) {
      systemd.forgetFailure(unit);
    } else if (!status.isStopped()) {
      systemd.stop(unit);
    }
  }

  private static Failure missing(UnitName unit) {
    return new Failure(
        "the node has no unit " + unit,
        "declare the package that brings it, or give it a `content`, `source` or `template`");
  }

  private static Optional<Boolean> running(Work<ServiceResource, Unit, ServiceAspect> work) {
    return becomes(work, ServiceAspect.RUNNING, ServicePlan.RUNNING);
  }

  private static Optional<Boolean> enabled(Work<ServiceResource, Unit, ServiceAspect> work) {
    return becomes(work, ServiceAspect.ENABLED, ServicePlan.ENABLED);
  }

  /** Whether an aspect changes to {@code value}; empty if it does not change. */
  private static Optional<Boolean> becomes(
      Work<ServiceResource, Unit, ServiceAspect> work, ServiceAspect aspect, Value value) {
    return work.change(aspect).map(change -> change.after().satisfies(value));
  }
}
