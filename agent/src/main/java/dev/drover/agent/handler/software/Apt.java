package dev.drover.agent.handler.software;

import static dev.drover.agent.handler.software.PackageTool.command;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.drover.agent.handler.Survey;
import dev.drover.agent.host.Command;
import dev.drover.agent.host.Host;
import dev.drover.agent.host.HostFailure;
import dev.drover.agent.host.Outcome;
import dev.drover.common.Failure;
import dev.drover.proto.RepositoryResource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Debian, Ubuntu and their kin. */
final class Apt implements PackageManager {
  private static final String STATUS = "/var/lib/dpkg/status";
  private static final String SEE_LOG = "see /var/log/apt/term.log on the node";

  private static final List<String> UNATTENDED =
      List.of(
          "apt-get",
          "--quiet",
          "--yes",
          "--option=Dpkg::Use-Pty=false",
          "--option=Dpkg::Options::=--force-confdef",
          "--option=Dpkg::Options::=--force-confold");

  /** Without Pattern-Only, a name with a dot that apt does not know is a regular expression. */
  private static final List<String> INSTALL =
      command(
          UNATTENDED,
          List.of("install", "--allow-downgrades", "--option=APT::Cmd::Pattern-Only=true"));

  private final Host host;
  private final String release;
  private final PackageTool tool;
  private final Survey<DpkgStatus> status;
  private final Upgrades upgrades;
  private final Survey<Outcome> fetch;
  private @Nullable Outcome update;

  Apt(Host host, String release) {
    this.host = host;
    this.release = release;
    this.tool =
        new PackageTool(
            host,
            "^E: Could not get lock |^dpkg: error: .* locked by another process",
            "--setenv=DEBIAN_FRONTEND=noninteractive",
            // Restarts are the manifest's to decide.
            "--setenv=NEEDRESTART_SUSPEND=1");
    this.status = new Survey<>(host, () -> readStatus(host));
    this.fetch = new Survey<>(host, () -> tool.attempt(List.of("apt-get", "update", "--quiet")));
    this.upgrades = new Upgrades(host, options -> readOutdated(host, options));
  }

  @Override
  public Inventory inventory() {
    return status.get().inventory();
  }

  @Override
  public boolean isOutdated(String name, List<String> options) {
    return upgrades
        .with(isHeld(name) ? command(List.of("--ignore-hold"), options) : options)
        .contains(status.get().shortName(name));
  }

  @Override
  public void fetchLists(List<String> options) {
    if (update == null) {
      fetch.get();
    }
  }

  @Override
  public boolean isHeld(String name) {
    return status.get().held().contains(name);
  }

  @Override
  public void setHeld(String name, boolean held) {
    tool.run(List.of("apt-mark", held ? "hold" : "unhold", "--", name), SEE_LOG);
  }

  @Override
  public void carryOut(Transaction transaction) {
    catchUp();
    if (update == null && !transaction.installs().isEmpty()) {
      // A repository that is down stops only the packages that it has.
      update = fetch.get();
    }
    List<String> operands = operands(transaction);
    rehearse(operands, transaction);
    Outcome outcome = tool.attempt(command(INSTALL, operands));
    // apt also fails for any other package that is broken, each time that it runs.
    if (!outcome.ok() && !isDone(transaction)) {
      throw PackageTool.failure("apt-get", outcome, SEE_LOG);
    }
  }

  /** Not a dist-upgrade, which may remove packages. */
  @Override
  public SystemUpdate.Result upgradeAll() {
    catchUp();
    Inventory before = inventory();
    tool.run(
        List.of("apt-get", "update", "--quiet", "--option=APT::Update::Error-Mode=any"),
        "mend or remove that repository");
    tool.run(command(UNATTENDED, List.of("upgrade", "--with-new-pkgs")), SEE_LOG);
    return new SystemUpdate.Result(inventory().countNewSince(before), List.of());
  }

  @Override
  public RepositoryFiles files(RepositoryResource repository) {
    return RepositoryFiles.forApt(repository, release);
  }

  /** One URL listed twice with different keys is enough to stop apt altogether. */
  @Override
  public void checkRepositories() {
    host.run(Command.query("apt-get", "update", "--print-uris"))
        .orFail(
            "remove the node's other entry for this repository, or mend the one that apt names");
  }

  @Override
  public void refresh(RepositoryFiles repository) {
    tool.run(
        List.of(
            "apt-get",
            "update",
            "--quiet",
            "--no-list-cleanup",
            "--option=APT::Update::Error-Mode=any",
            "--option=Dir::Etc::SourceList=" + repository.path(),
            "--option=Dir::Etc::SourceParts=-"),
        "check the repository's `url`, `suites`, `components` and `key`");
  }

  /** After dpkg was cut off, apt refuses to work until it has caught up. */
  private void catchUp() {
    tool.awaitTurn();
    if (!host.list("/var/lib/dpkg/updates").isEmpty()) {
      // What fails here fails again in apt, if it matters.
      tool.attempt(
          List.of("dpkg", "--force-confdef", "--force-confold", "--configure", "--pending"));
    }
  }

  private List<String> operands(Transaction transaction) {
    List<String> operands = new ArrayList<>(transaction.options());
    // Without this, apt calls a package that was only partly unpacked the newest version, and
    // stops.
    if (transaction.installs().stream()
        .flatMap(install -> inventory().find(install).stream())
        .anyMatch(found -> found.state().equals("half-installed"))) {
      operands.add("--reinstall");
    }
    operands.add("--");
    operands.addAll(transaction.installArguments("="));
    transaction.removals().forEach(name -> operands.add(name + "-"));
    return operands;
  }

  private void rehearse(List<String> operands, Transaction transaction) {
    Outcome rehearsal =
        host.run(Command.query(command(command(INSTALL, List.of("--simulate")), operands)));
    if (!rehearsal.ok()) {
      throw PackageTool.failure(
          "apt-get",
          rehearsal,
          updateTrouble().orElse("check the package's name and `version`, and what holds it back"));
    }
    Set<String> keep =
        transaction.keep().stream().map(status.get()::shortName).collect(Collectors.toSet());
    List<String> lost = namesIn(rehearsal.stdout(), "Remv").filter(keep::contains).toList();
    if (!lost.isEmpty()) {
      throw new Failure(
          "apt would remove " + String.join(", ", lost) + ", which the manifest wants",
          "take one side of the conflict out of the manifest");
    }
  }

  private Optional<String> updateTrouble() {
    return Optional.ofNullable(update).stream()
        .flatMap(outcome -> outcome.stdout().lines())
        .filter(line -> line.startsWith("E: ") || line.startsWith("W: Failed to fetch"))
        .findFirst()
        .map(line -> "first mend `apt-get update`, which said: " + line);
  }

  private boolean isDone(Transaction transaction) {
    return transaction.installs().stream().allMatch(inventory()::satisfies)
        && transaction.removals().stream().allMatch(name -> inventory().named(name).isEmpty())
        && transaction.upgrades().stream()
            .noneMatch(name -> isOutdated(name, transaction.options()));
  }

  /** With no names for its caches, apt writes none. A release with no lists has nothing newer. */
  private static Set<String> readOutdated(Host host, List<String> options) {
    List<String> rehearsal =
        List.of(
            "--option=Dir::Cache::pkgcache=",
            "--option=Dir::Cache::srcpkgcache=",
            "--simulate",
            "dist-upgrade");
    Outcome outcome =
        host.run(Command.query(command(command(List.of("apt-get"), options), rehearsal)));
    if (outcome.stderr().contains("is invalid for APT::Default-Release")) {
      return Set.of();
    }
    return namesIn(outcome.output("check `options`, and `apt-get check` on the node"), "Inst")
        .collect(Collectors.toSet());
  }

  /** The packages to which a simulation does one thing. */
  private static Stream<String> namesIn(String simulation, String verb) {
    return simulation
        .lines()
        .filter(line -> line.startsWith(verb + " "))
        .map(line -> Splitter.on(' ').splitToList(line).get(1));
  }

  private static DpkgStatus readStatus(Host host) {
    InputStream in = host.open(STATUS).orElseGet(InputStream::nullInputStream);
    try (BufferedReader reader = new BufferedReader(new InputStreamReader(in, UTF_8))) {
      return DpkgStatus.parse(reader.lines().iterator());
    } catch (IOException e) {
      throw HostFailure.of("read " + STATUS, e);
    }
  }
}
