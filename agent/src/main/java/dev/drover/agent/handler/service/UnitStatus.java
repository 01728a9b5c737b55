package dev.drover.agent.handler.service;

import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What {@code systemctl show} says of one unit. */
record UnitStatus(Map<String, String> properties) {
  static final String PROPERTIES =
      "Id,Names,LoadState,ActiveState,UnitFileState,NeedDaemonReload,Type,RemainAfterExit,TriggeredBy,"
          + "NRestarts";

  /** The units in the order that they were asked for; an alias answers under its target's id. */
  static List<UnitStatus> parse(String output) {
    return Splitter.on("\n\n")
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(output)
        .map(UnitStatus::parseOne)
        .toList();
  }

  /** systemd shows nothing of a template, only of its instances. */
  static UnitStatus ofTemplate(String name) {
    return new UnitStatus(Map.of("Id", name, "ActiveState", "inactive"));
  }

  private static UnitStatus parseOne(String block) {
    Map<String, String> properties = new HashMap<>();
    block
        .lines()
        .map(Splitter.on('=').limit(2)::splitToList)
        .filter(pair -> pair.size() == 2)
        .forEach(pair -> properties.put(pair.get(0), pair.get(1)));
    return new UnitStatus(properties);
  }

  String id() {
    return get("Id");
  }

  List<String> aliases() {
    return Splitter.on(' ').splitToStream(get("Names")).filter(name -> !name.equals(id())).toList();
  }

  boolean isMissing() {
    return is("LoadState", "not-found");
  }

  boolean isMasked() {
    return is("LoadState", "masked");
  }

  boolean isMaskedUntilReboot() {
    return is("UnitFileState", "masked-runtime");
  }

  /** A unit that is starting or stopping is neither running nor stopped. */
  boolean isRunning() {
    return is("ActiveState", "active", "reloading", "refreshing");
  }

  boolean isStopped() {
    return is("ActiveState", "inactive", "failed");
  }

  boolean hasFailed() {
    return is("ActiveState", "failed");
  }

  boolean isEnabled() {
    return is("UnitFileState", "enabled");
  }

  /** Whether {@code systemctl enable} would never make it {@link #isEnabled}. */
  boolean isStatic() {
    return is("UnitFileState", "static", "indirect", "generated", "transient", "alias");
  }

  /** Whether its files changed since systemd read them. */
  boolean isStale() {
    return is("NeedDaemonReload", "yes");
  }

  /** Whether a timer, socket or path starts it when it is needed. */
  boolean isTriggered() {
    return !get("TriggeredBy").isEmpty();
  }

  /** How often systemd has restarted it by itself, since it was last told to start. */
  int restarts() {
    return Integer.parseInt(properties.getOrDefault("NRestarts", "0"));
  }

  String get(String property) {
    return properties.getOrDefault(property, "");
  }

  private boolean is(String property, String... values) {
    return List.of(values).contains(get(property));
  }
}
