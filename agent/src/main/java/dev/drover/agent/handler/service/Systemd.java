package dev.drover.agent.handler.service;

import dev.drover.agent.handler.Survey;
import dev.drover.agent.host.Command;
import dev.drover.agent.host.Host;
import dev.drover.agent.host.Outcome;
import dev.drover.agent.store.Span;
import dev.drover.common.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The service manager, through systemctl. */
final class Systemd {
  /** systemd calls a simple service started once it has forked, even if it exits at once. */
  private static final Duration SETTLING = Duration.ofMillis(400);

  /** When a unit was told to start, how often it had restarted itself, and the wait from then. */
  private record Start(Instant told, int restarts, Span settling) {}

  private final Host host;
  private final Map<UnitName, Start> starts = new HashMap<>();
  private final List<UnitName> declared;
  private final Survey<List<UnitStatus>> survey;
  private final Survey<Set<String>> wanted;

  /** The units whose files or links systemd has yet to read. */
  private final Set<UnitName> unread = new HashSet<>();

  /** One question to systemd answers for all of {@code declared}. */
  Systemd(Host host, List<UnitName> declared) {
    List<UnitName> shown =
        declared.stream().filter(unit -> unit.isValid() && !unit.isTemplate()).toList();
    this.host = host;
    this.declared = shown;
    this.survey = new Survey<>(host, () -> show(host, shown));
    this.wanted = new Survey<>(host, () -> wantedUnits(host));
  }

  UnitStatus status(UnitName unit) {
    int place = declared.indexOf(unit);
    return place < 0 ? statusNow(unit) : survey.get().get(place);
  }

  UnitStatus statusNow(UnitName unit) {
    return unit.isTemplate()
        ? UnitStatus.ofTemplate(unit.text())
        : show(host, List.of(unit)).get(0);
  }

  /**
   * Goes by the links on disk, as the next boot will. systemd's own answer dates from its last
   * reload, and says nothing of a unit beneath a mask.
   */
  boolean isEnabled(UnitStatus unit) {
    if (wanted.get().contains(unit.id())) {
      return !unit.isMissing();
    }
    return unit.isEnabled()
        && unit.aliases().stream().anyMatch(name -> host.exists(new UnitName(name).file()));
  }

  /** Enables, disables, masks or unmasks. systemd knows of it after the next reload. */
  void changeLinks(UnitName unit, String... verb) {
    List<String> arguments = new ArrayList<>(List.of("systemctl", "--no-reload"));
    arguments.addAll(List.of(verb));
    arguments.addAll(List.of("--", unit.text()));
    host.run(Command.change(arguments)).orFail("see `systemctl cat " + unit + "` on the node");
  }

  /**
   * Whether a unit needs a reload that none is owed for. From systemd 255 on, a change of any
   * unit's links makes all of them look stale.
   */
  boolean needsReload(UnitStatus unit) {
    return unit.isStale() && unread.isEmpty();
  }

  void oweReload(UnitName unit) {
    unread.add(unit);
  }

  /** Reloads if this unit is unread. That serves all the others too. */
  void load(UnitName unit) {
    if (unread.contains(unit) || (!unread.isEmpty() && status(unit).isStale())) {
      host.run(Command.change("systemctl", "daemon-reload")).orFail("see `journalctl -b _PID=1`");
      unread.clear();
    }
  }

  void stop(UnitName unit) {
    tell("stop", unit).orFail(seeJournal(unit));
  }

  /** Clears a failure, and with it the count of starts that makes systemd refuse another. */
  void forgetFailure(UnitName unit) {
    tell("reset-failed", unit).orFail(seeJournal(unit));
  }

  /** Starts, restarts or reloads a unit. A {@code job} need not stay up. */
  void bringUp(String verb, UnitName unit, boolean job) {
    Instant told = host.now();
    Outcome outcome = tell(verb, unit);
    if (!outcome.ok()) {
      String complaint = outcome.stderr().strip().lines().findFirst().orElse("");
      throw failure("`systemctl " + verb + " " + unit + "` failed: " + complaint, unit, told);
    }
    if (!job) {
      starts.put(unit, new Start(told, statusNow(unit).restarts(), new Span(host.now(), SETTLING)));
    }
  }

  /** If the unit was brought up, waits until it has settled. A neighbour may have restarted it. */
  void requireToStayUp(UnitName unit) {
    Start start = starts.remove(unit);
    if (start == null) {
      return;
    }
    host.sleep(start.settling().remaining(host.now()));
    UnitStatus settled = statusNow(unit);
    if (!settled.isRunning() || settled.restarts() > start.restarts()) {
      throw failure(unit + " did not stay running", unit, start.told());
    }
  }

  private Failure failure(String problem, UnitName unit, Instant since) {
    host.run(Command.query("journalctl", "--sync"));
    // Given a count as well as a time, an older journalctl shows the first lines and not the last.
    Command journal =
        Command.query(
            "journalctl",
            "--quiet",
            "--output=cat",
            "--since=@" + since.getEpochSecond(),
            "--unit=" + unit);
    return new Failure((problem + "\n" + host.run(journal).lastLines()).strip(), seeJournal(unit));
  }

  private Outcome tell(String verb, UnitName unit) {
    return host.run(Command.change("systemctl", verb, "--", unit.text()));
  }

  private static String seeJournal(UnitName unit) {
    return "see `journalctl -u " + unit + "` on the node";
  }

  private static Set<String> wantedUnits(Host host) {
    return host.list(UnitName.DIRECTORY).stream()
        .filter(entry -> entry.matches(".*\\.(wants|requires|upholds)"))
        .flatMap(entry -> host.list(UnitName.DIRECTORY + "/" + entry).stream())
        .collect(Collectors.toSet());
  }

  private static List<UnitStatus> show(Host host, List<UnitName> units) {
    List<String> arguments =
        new ArrayList<>(List.of("systemctl", "show", "--property=" + UnitStatus.PROPERTIES, "--"));
    units.forEach(unit -> arguments.add(unit.text()));
    return UnitStatus.parse(
        host.run(Command.query(arguments)).output("check that the node runs systemd"));
  }
}
