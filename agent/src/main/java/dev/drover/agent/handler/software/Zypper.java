package dev.drover.agent.handler.software;

import static dev.drover.agent.handler.software.PackageTool.command;

import dev.drover.agent.handler.Survey;
import dev.drover.agent.host.Command;
import dev.drover.agent.host.Host;
import dev.drover.agent.host.Outcome;
import dev.drover.proto.RepositoryResource;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** openSUSE and SLES. */
final class Zypper implements PackageManager {
  private static final Pattern UPDATE = Pattern.compile("<update [^>]*?\\bname=\"([^\"]+)\"");

  /** The options that decide which versions zypper may take. */
  private static final Set<String> CHOOSING = Set.of("--repo", "-r", "--from");

  private final Host host;
  private final PackageTool tool;
  private final Survey<Inventory> inventory;
  private final Upgrades upgrades;
  private final Survey<Outcome> fetch;
  private boolean refreshed;

  Zypper(Host host) {
    this.host = host;
    this.tool =
        new PackageTool(
            host,
            "^System management is locked by ",
            // Done, but: a reboot is advised; zypper was updated; another repository was skipped.
            "--property=SuccessExitStatus=102 103 106");
    this.inventory = new Survey<>(host, () -> Rpm.inventory(host));
    this.fetch = new Survey<>(host, () -> tool.attempt(zypper("refresh")));
    this.upgrades = new Upgrades(host, options -> readOutdated(host, options));
  }

  @Override
  public Inventory inventory() {
    return inventory.get();
  }

  @Override
  public boolean isOutdated(String name, List<String> options) {
    List<String> repositories =
        Upgrades.only(CHOOSING, options).stream()
            .map(word -> word.replaceFirst("^--from", "--repo"))
            .toList();
    return upgrades
        .with(isHeld(name) ? command(List.of("--all"), repositories) : repositories)
        .contains(name);
  }

  @Override
  public void fetchLists(List<String> options) {
    if (!refreshed) {
      fetch.get();
    }
  }

  @Override
  public boolean isHeld(String name) {
    return host.readText("/etc/zypp/locks")
        .orElse("")
        .lines()
        .anyMatch(line -> line.strip().equals("solvable_name: " + name));
  }

  @Override
  public void setHeld(String name, boolean held) {
    tool.run(zypper(held ? "addlock" : "removelock", "--", name), "see `zypper locks` on the node");
  }

  @Override
  public void carryOut(Transaction transaction) {
    Rpm.requireUnneeded(host, transaction.removals());
    if (!refreshed && !transaction.installs().isEmpty()) {
      // A repository that is down stops only the packages that it has.
      fetch.get();
      refreshed = true;
    }
    List<String> operands =
        command(
            transaction.installArguments("="),
            transaction.removals().stream().map(name -> "!" + name).toList());
    tool.run(
        command(
            command(zypper("--no-refresh", "install", "--oldpackage"), transaction.options()),
            command(List.of("--"), operands)),
        "check the package's name and `version`, and the node's repositories");
  }

  @Override
  public SystemUpdate.Result upgradeAll() {
    Inventory before = inventory();
    tool.run(zypper("refresh"), "mend or remove that repository");
    tool.run(zypper("--no-refresh", "update"), "see /var/log/zypp/history on the node");
    return new SystemUpdate.Result(inventory().countNewSince(before), List.of());
  }

  @Override
  public RepositoryFiles files(RepositoryResource repository) {
    return RepositoryFiles.forRpm(repository, "/etc/zypp/repos.d");
  }

  /** The declared key is imported by name, so that zypper need not trust what a server offers. */
  @Override
  public void refresh(RepositoryFiles repository) {
    repository
        .key()
        .ifPresent(key -> tool.run(List.of("rpm", "--import", key.path()), "check the `key`"));
    tool.run(
        zypper("refresh", "--force", "--", repository.name()),
        "check the repository's `url` and `key`");
  }

  private static Set<String> readOutdated(Host host, List<String> options) {
    Outcome outcome =
        host.run(
            Command.query(command(zypper("--no-refresh", "--xmlout", "list-updates"), options)));
    // It still lists the others' updates when a repository has never been fetched.
    String list =
        outcome.stdout().contains("</update-list>")
            ? outcome.stdout()
            : outcome.output("see `zypper list-updates` on the node");
    return UPDATE
        .matcher(list)
        .results()
        .map(update -> update.group(1))
        .collect(Collectors.toSet());
  }

  private static List<String> zypper(String... arguments) {
    return command(List.of("zypper", "--non-interactive"), List.of(arguments));
  }
}
