package dev.drover.agent.handler.service;

import static dev.drover.agent.handler.Reaction.DAEMON_RELOAD;
import static dev.drover.agent.handler.Reaction.RESTART;

import dev.drover.agent.handler.OwnedFiles;
import dev.drover.agent.handler.Setting;
import dev.drover.agent.handler.Value;
import dev.drover.common.Failure;
import dev.drover.proto.ServiceResource;
import dev.drover.proto.ServiceResource.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides what a declaration means for one sort of unit. */
final class ServicePlan {
  static final Value RUNNING = Value.of("state", "running");
  static final Value ENABLED = Value.of("enabled", "true");
  static final Value UNMASKED = Value.of("masked", "false");

  /** The note that keeps the unit behind an alias, as disabling the unit takes the alias away. */
  static final String TARGET = "unit";

  private static final Value STOPPED = Value.of("state", "stopped");
  private static final Value DISABLED = Value.of("enabled", "false");
  private static final Value MASKED = Value.of("masked", "true");

  private final ServiceResource service;
  private final Unit unit;
  private final UnitTraits traits;

  ServicePlan(ServiceResource service, Unit unit) {
    this.service = service;
    this.unit = unit;
    this.traits = UnitTraits.of(service, unit.status);
  }

  List<Setting<ServiceAspect>> settings() {
    if (service.getState() == State.STATE_ABSENT) {
      return removal().stream().map(Setting::forgotten).toList();
    }
    List<Setting<ServiceAspect>> settings = new ArrayList<>();
    if (service.hasData()) {
      settings.add(file(ServiceAspect.UNIT_FILE, "", unit.file, unitFile()));
    }
    unit.dropIns.forEach(
        (name, actual) -> {
          Value wanted = OwnedFiles.file(service.getDropInsOrThrow(name), 0644);
          settings.add(file(ServiceAspect.DROP_IN, name, actual, wanted));
        });
    if (unit.stale) {
      settings.add(
          Setting.of(
                  ServiceAspect.LOADED, Value.of("loaded", "stale"), Value.of("loaded", "current"))
              .causing(DAEMON_RELOAD)
              .forgotten()
              .quiet());
    }
    shouldBeMasked().map(this::masked).ifPresent(settings::add);
    shouldBeEnabled().map(this::enabledUnlessMasked).map(this::onceThere).ifPresent(settings::add);
    shouldRun().map(this::running).map(this::onceThere).ifPresent(settings::add);
    return settings;
  }

  private List<Setting<ServiceAspect>> removal() {
    List<Setting<ServiceAspect>> settings = new ArrayList<>();
    settings.add(running(false));
    settings.add(enabled(false));
    settings.add(file(ServiceAspect.UNIT_FILE, "", unit.file, Value.ABSENT));
    unit.dropIns.forEach(
        (name, actual) -> settings.add(file(ServiceAspect.DROP_IN, name, actual, Value.ABSENT)));
    return settings;
  }

  private Optional<Boolean> shouldBeMasked() {
    if (service.getState() == State.STATE_MASKED) {
      return Optional.of(true);
    }
    // Drover's own unit file takes the place of a mask by itself.
    boolean needed = shouldRun().orElse(false) || shouldBeEnabled().orElse(false);
    return needed && !service.hasData() ? Optional.of(false) : Optional.empty();
  }

  /** A mask keeps a unit from starting at boot, and systemctl will not disable what is beneath. */
  private Setting<ServiceAspect> enabledUnlessMasked(boolean wanted) {
    boolean moot = !wanted && unit.isMasked() && shouldBeMasked().isEmpty() && !service.hasData();
    return moot ? Setting.of(ServiceAspect.ENABLED, DISABLED, DISABLED) : enabled(wanted);
  }

  /** By default a reboot changes nothing: what runs is enabled, and what is stopped is not. */
  private Optional<Boolean> shouldBeEnabled() {
    if (unit.name.isTemplate()
        || !traits.installable()
        || service.getState() == State.STATE_MASKED) {
      return Optional.empty();
    }
    return Optional.of(
        service.hasEnabled() ? service.getEnabled() : service.getState() != State.STATE_STOPPED);
  }

  private Optional<Boolean> shouldRun() {
    if (unit.name.isTemplate()) {
      return Optional.empty();
    }
    if (service.getState() != State.STATE_UNSPECIFIED) {
      return Optional.of(service.getState() == State.STATE_RUNNING);
    }
    boolean startedByOthers =
        !traits.installable() && (service.hasData() || unit.status.isTriggered());
    boolean disabled = service.hasEnabled() && !service.getEnabled();
    return traits.job() || startedByOthers || disabled ? Optional.empty() : Optional.of(true);
  }

  private Setting<ServiceAspect> onceThere(Setting<ServiceAspect> setting) {
    return unit.staged.map(setting::deferred).orElse(setting);
  }

  private Value unitFile() {
    if (service.getData().getChunksCount() > 0) {
      throw new Failure("the unit file is over 64 KiB", "check that it is the right file");
    }
    return OwnedFiles.file(service.getData());
  }

  /** A job reads its files when it next runs, so a change must not set it off. */
  private Setting<ServiceAspect> file(
      ServiceAspect aspect, String item, Value actual, Value wanted) {
    Setting<ServiceAspect> setting = Setting.of(aspect, item, actual, wanted);
    return traits.job() ? setting.causing(DAEMON_RELOAD) : setting.causing(DAEMON_RELOAD, RESTART);
  }

  private Setting<ServiceAspect> masked(boolean wanted) {
    Value actual = unit.isMasked() ? MASKED : UNMASKED;
    if (unit.status.isMaskedUntilReboot()) {
      actual = wanted ? UNMASKED : MASKED;
    }
    Setting<ServiceAspect> setting =
        Setting.of(ServiceAspect.MASKED, actual, wanted ? MASKED : UNMASKED).causing(DAEMON_RELOAD);
    if (wanted && (service.hasData() || unit.file.satisfies(OwnedFiles.FILE))) {
      return setting.refused(
          new Failure(
              unit.name + " cannot be masked, as a mask would replace its file " + unit.name.file(),
              "use `state: stopped`, or first remove the file with `state: absent`"));
    }
    return setting;
  }

  private Setting<ServiceAspect> enabled(boolean wanted) {
    Value actual = unit.enabled ? ENABLED : DISABLED;
    return Setting.of(
            ServiceAspect.ENABLED,
            actual.withNote(TARGET, unit.target(service).text()),
            wanted ? ENABLED : DISABLED)
        .causing(DAEMON_RELOAD);
  }

  private Setting<ServiceAspect> running(boolean wanted) {
    boolean running = wanted ? unit.status.isRunning() : !unit.status.isStopped();
    Setting<ServiceAspect> setting =
        Setting.of(ServiceAspect.RUNNING, running ? RUNNING : STOPPED, wanted ? RUNNING : STOPPED);
    if (wanted && traits.job()) {
      return setting.refused(
          new Failure(
              unit.name + " is a oneshot unit, which never stays running",
              "give it RemainAfterExit=yes, or leave `state` out"));
    }
    // To start a job again would be to run it, which is no undoing.
    return traits.job() ? setting.forgotten() : setting;
  }
}
