package dev.drover.agent.handler.software;

import static java.util.stream.Collectors.joining;

import dev.drover.agent.host.Attributes;
import dev.drover.agent.host.Command;
import dev.drover.agent.host.Host;
import dev.drover.agent.host.NewFile;
import dev.drover.agent.host.Outcome;
import dev.drover.agent.store.Span;
import dev.drover.common.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Runs a package manager in a systemd unit of its own, so that it finishes whatever becomes of the
 * agent, and waits for whoever else is using it.
 */
final class PackageTool {
  private static final String LOG = "/var/log/drover-packages.log";

  private static final String UNIT = "drover-packages.service";
  private static final String FIRST_BOOT = "cloud-final.service";
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final Duration TIMEOUT = Duration.ofHours(2);
  private static final Pattern ERROR = Pattern.compile("(?i)^(E|W|error|dpkg: error)\\b");

  /** The unit writes to a file, not to a pipe that would break with the agent; tail follows it. */
  private static final String FOLLOW =
      "\"$@\" & tail --pid=$! --sleep-interval=0.1 --lines=+1 --follow " + LOG + "; wait $!";

  private static final String LOGGED = "exec \"$@\" >>" + LOG + " 2>&1";

  private final Host host;
  private final Pattern locked;
  private final List<String> unitOptions;
  private @Nullable Span patience;

  /**
   * @param locked matches the line in which the tool says who holds its lock
   * @param unitOptions for systemd-run
   */
  PackageTool(Host host, String locked, String... unitOptions) {
    this.host = host;
    this.locked = Pattern.compile(locked);
    this.unitOptions = List.of(unitOptions);
  }

  /** Joins a command's start and its operands. */
  static List<String> command(List<String> start, List<String> rest) {
    List<String> arguments = new ArrayList<>(start);
    arguments.addAll(rest);
    return arguments;
  }

  /** The tool's own words for why it failed: its error lines, or else its last ones. */
  static Failure failure(String tool, Outcome outcome, String nextStep) {
    List<String> lines =
        (outcome.stdout() + outcome.stderr()).lines().filter(line -> !line.isBlank()).toList();
    List<String> last = lines.subList(Math.max(0, lines.size() - 12), lines.size());
    int first = 0;
    while (first < last.size() && !ERROR.matcher(last.get(first)).find()) {
      first++;
    }
    // What leads up to an error is often its cause: an unmet dependency, or a script's message.
    String cause =
        last.stream()
            .skip(first == last.size() ? 0 : Math.max(0, first - 3))
            .collect(joining("\n"));
    return new Failure(tool + " failed:\n" + cause, nextStep);
  }

  void run(List<String> arguments, String nextStep) {
    Outcome outcome = attempt(arguments);
    if (!outcome.ok()) {
      throw failure(arguments.get(0), outcome, nextStep);
    }
  }

  /** Runs a command that may fail, for any reason but a lock. */
  Outcome attempt(List<String> arguments) {
    awaitTurn();
    while (true) {
      host.write(LOG, NewFile.of("").with(Attributes.ofMode(0600)));
      Outcome outcome = host.run(inUnit(arguments));
      Optional<String> holder = outcome.stdout().lines().filter(locked.asPredicate()).findFirst();
      if (outcome.ok() || holder.isEmpty()) {
        return outcome;
      }
      pause(holder.get());
    }
  }

  /** Waits for an earlier run's install, and for cloud-init, which may yet change the sources. */
  void awaitTurn() {
    String announced = "";
    for (Optional<String> busy = busy(); busy.isPresent(); busy = busy()) {
      if (!busy.get().equals(announced)) {
        announced = busy.get();
        host.announce("waiting: " + announced);
      }
      pause(announced);
    }
  }

  private Optional<String> busy() {
    String jobs =
        host.run(Command.query("systemctl", "list-jobs", "--no-legend", "--full", UNIT, FIRST_BOOT))
            .output("check that the node runs systemd");
    if (jobs.contains(UNIT)) {
      return Optional.of("an earlier install is still running in " + UNIT);
    }
    return jobs.contains(FIRST_BOOT)
        ? Optional.of("cloud-init has not finished this boot")
        : Optional.empty();
  }

  /** All waits of a run share one deadline, or fifty packages could wait fifty times as long. */
  private void pause(String reason) {
    if (patience == null) {
      patience = new Span(host.now(), PATIENCE);
    }
    if (patience.isOver(host.now())) {
      throw new Failure(
          "the package manager was busy for " + PATIENCE.toMinutes() + " minutes: " + reason,
          "let that finish and apply again; never delete a lock file");
    }
    host.sleep(PAUSE);
  }

  private Command inUnit(List<String> arguments) {
    List<String> all = new ArrayList<>(List.of("sh", "-c", FOLLOW, "sh"));
    all.addAll(List.of("systemd-run", "--quiet", "--collect", "--unit=" + UNIT));
    all.addAll(List.of("--description=Drover's package changes", "--service-type=oneshot"));
    // A daemon that a package's script starts must outlive the unit.
    all.addAll(
        List.of("--property=KillMode=process", "--setenv=LC_ALL=C.UTF-8", "--setenv=HOME=/root"));
    all.addAll(unitOptions);
    all.addAll(List.of("/bin/sh", "-c", LOGGED, "sh"));
    all.addAll(arguments);
    return Command.change(all).withTimeout(TIMEOUT);
  }
}
