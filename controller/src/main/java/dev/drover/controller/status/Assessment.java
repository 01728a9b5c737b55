package dev.drover.controller.status;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Longs;
import dev.drover.controller.state.RunCounts;
import dev.drover.controller.state.Vitals;
import dev.drover.controller.terminal.Units;
import dev.drover.proto.Pause;
import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import dev.drover.proto.Standing;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Judges one node. It reads nothing and asks nobody, so every view of the fleet agrees. */
record Assessment(Vitals vitals, Contact contact, Instant now) {
  static final String NOT_ENROLLED = "not enrolled yet";

  private static final int NAMED = 3;

  // A node chooses its own texts and spans of time.
  private static final int LONGEST_DETAIL = 300;
  private static final Duration LONGEST_SPAN = Duration.ofDays(3650);

  /** A check waits behind a run, and a run that installs packages may take this long. */
  private static final Duration LONG_RUN = Duration.ofMinutes(10);

  NodeStatus status() {
    Map<Condition, String> findings = new EnumMap<>(Condition.class);
    find(findings);
    findings.replaceAll((condition, detail) -> Ascii.truncate(detail, LONGEST_DETAIL, "..."));
    return new NodeStatus(
        vitals.node().name(),
        ImmutableSortedMap.copyOf(findings),
        vitals.node().endpoint().map(HostAndPort::getHost),
        vitals.held(),
        vitals.target(),
        vitals.gist().map(gist -> Instant.ofEpochMilli(gist.getStartedEpochMillis())),
        lastCheck(),
        pauseEnd().filter(now::isBefore),
        vitals.repairs());
  }

  private void find(Map<Condition, String> findings) {
    if (vitals.node().isAwaited()) {
      findings.put(Condition.NEW, NOT_ENROLLED);
      return;
    }
    silence().ifPresent(detail -> findings.put(Condition.SILENT, detail));
    pause().ifPresent(detail -> findings.put(Condition.PAUSED, detail));
    if (vitals.foreign()) {
      findings.put(Condition.FAILED, "it holds a revision from another state");
    } else {
      lag().ifPresent(detail -> findings.put(Condition.BEHIND, detail));
      findInResources(findings);
    }
    if (!vitals.standing().getProblem().isEmpty()) {
      findings.put(Condition.FAILED, "it cannot check itself: " + vitals.standing().getProblem());
    }
    if (contact instanceof Contact.Broken broken) {
      findings.put(broken.condition(), broken.problem());
    }
    if (findings.isEmpty() && vitals.target() == 0) {
      findings.put(Condition.NEW, "never applied");
    } else if (findings.isEmpty()) {
      List<ResourceReport> repaired = those(stored(), RunCounts::isRepair);
      findings.put(Condition.CONVERGED, repaired.isEmpty() ? "" : "repaired " + ids(repaired));
    }
  }

  private void findInResources(Map<Condition, String> findings) {
    Report report = contact instanceof Contact.Observed observed ? observed.plan() : stored();
    List<ResourceReport> pending = those(report, Result.RESULT_PENDING);
    List<ResourceReport> failed = those(report, Result.RESULT_FAILED);
    if (failed.isEmpty()) {
      // A plan tries nothing, so to it a change that failed is merely still to be made.
      failed =
          those(stored(), Result.RESULT_FAILED).stream()
              .filter(old -> has(pending, old.getId()))
              .toList();
    }
    if (!report.getError().isEmpty()) {
      findings.put(Condition.FAILED, report.getError());
    } else if (!failed.isEmpty()) {
      findings.put(Condition.FAILED, explain(failed));
    } else if (!pending.isEmpty()) {
      findings.put(Condition.DRIFTED, ids(pending));
    }
    if (report.getRebootReasonsCount() > 0) {
      findings.put(Condition.REBOOT_OWED, name(report.getRebootReasonsList()));
    }
  }

  private Optional<String> silence() {
    if (!(contact instanceof Contact.Line line)) {
      return Optional.empty();
    }
    Optional<Instant> seen = vitals.node().seen();
    if (!line.isUp()) {
      return Optional.of(seen.map(time -> "last heard " + ago(time)).orElse("never heard"));
    }
    Duration interval = span(vitals.standing().getIntervalMillis());
    return vitals
        .heard()
        .map(heard -> Comparators.max(heard, pauseEnd().orElse(heard)))
        .filter(since -> !interval.isZero())
        .filter(since -> since.plus(interval.multipliedBy(2)).plus(LONG_RUN).isBefore(now))
        .map(since -> "connected, but its last word was " + ago(since));
  }

  private Optional<String> pause() {
    Pause pause = vitals.standing().getPause();
    return pauseEnd()
        .filter(now::isBefore)
        .map(
            end ->
                "for another "
                    + Units.duration(Duration.between(now, end))
                    + (pause.getBy().isEmpty() ? "" : ", by " + pause.getBy())
                    + (pause.getReason().isEmpty() ? "" : ": " + pause.getReason()));
  }

  private Optional<String> lag() {
    if (vitals.standing().hasConfirmWithinMillis()
        && vitals.held() >= vitals.target()
        && !vitals.holdsTarget()) {
      return Optional.of("revision " + vitals.held() + " waits to be confirmed");
    }
    if (vitals.held() != vitals.target() && vitals.target() != 0) {
      return Optional.of("its target is revision " + vitals.target());
    }
    if (!vitals.holdsTarget() && vitals.target() != 0) {
      return Optional.of("it holds only a part of revision " + vitals.target());
    }
    if (!(contact instanceof Contact.Observed)
        && vitals.gist().filter(last -> last.getRevision() != vitals.held()).isPresent()) {
      return Optional.of("it has not reported on revision " + vitals.held() + " yet");
    }
    return vitals.heldBack() ? Optional.of("the last apply has not reached it") : Optional.empty();
  }

  private Optional<Instant> pauseEnd() {
    Standing standing = vitals.standing();
    return vitals
        .heard()
        .filter(heard -> standing.hasPause())
        .map(heard -> heard.plus(span(standing.getPause().getRemainingMillis())));
  }

  private Optional<NodeStatus.Check> lastCheck() {
    Standing standing = vitals.standing();
    return vitals
        .heard()
        .filter(heard -> standing.hasCheckedMillisAgo())
        .map(
            heard ->
                new NodeStatus.Check(
                    heard.minus(span(standing.getCheckedMillisAgo())),
                    span(standing.getCheckDurationMillis())));
  }

  private Report stored() {
    return vitals.gist().orElse(Report.getDefaultInstance());
  }

  private String ago(Instant time) {
    return Units.duration(Duration.between(time, now)) + " ago";
  }

  private static Duration span(long millis) {
    return Duration.ofMillis(Longs.constrainToRange(millis, 0, LONGEST_SPAN.toMillis()));
  }

  private static boolean has(List<ResourceReport> resources, String id) {
    return resources.stream().anyMatch(resource -> resource.getId().equals(id));
  }

  private static List<ResourceReport> those(Report report, Result result) {
    return those(report, resource -> resource.getResult() == result);
  }

  private static List<ResourceReport> those(Report report, Predicate<ResourceReport> test) {
    return report.getResourcesList().stream().filter(test).toList();
  }

  /** One failure is told with its cause, from the stored report: no secret was left in that. */
  private String explain(List<ResourceReport> failed) {
    Optional<String> cause =
        those(stored(), Result.RESULT_FAILED).stream()
            .filter(old -> failed.size() == 1 && has(failed, old.getId()))
            .map(ResourceReport::getMessage)
            .filter(message -> !message.isEmpty())
            .findFirst();
    return ids(failed) + cause.map(": "::concat).orElse("");
  }

  private static String ids(List<ResourceReport> resources) {
    return name(resources.stream().map(ResourceReport::getId).toList());
  }

  private static String name(List<String> names) {
    String more = names.size() > NAMED ? " and " + (names.size() - NAMED) + " more" : "";
    return names.stream().limit(NAMED).collect(joining(", ")) + more;
  }
}
