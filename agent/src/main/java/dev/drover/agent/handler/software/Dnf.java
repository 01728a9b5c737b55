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

/** Fedora, RHEL and their kin, with dnf 4 or 5. */
final class Dnf implements PackageManager {
  private static final List<String> UNATTENDED =
      List.of("dnf", "--assumeyes", "--setopt=exit_on_lock=True");

  /** The options that decide which versions dnf may take. */
  private static final Set<String> CHOOSING =
      Set.of(
          "--repo",
          "--repoid",
          "--repofrompath",
          "--enablerepo",
          "--enable-repo",
          "--disablerepo",
          "--disable-repo",
          "--exclude",
          "-x",
          "--disableexcludes",
          "--releasever",
          "--setopt",
          "--security");

  private static final Pattern NO_LISTS =
      Pattern.compile("no cache|Unknown repo|No matching repositories");

  private final Host host;
  private final PackageTool tool;
  private final Survey<Inventory> inventory;
  private final Upgrades upgrades;

  Dnf(Host host) {
    this.host = host;
    this.tool =
        new PackageTool(host, "already locked by \\d+|Failed to obtain rpm transaction lock");
    this.inventory = new Survey<>(host, () -> Rpm.inventory(host));
    this.upgrades = new Upgrades(host, options -> readOutdated(host, options));
  }

  /** Whether either form of versionlock's list names the package. */
  static boolean locks(String dnf4List, String dnf5Toml, String name) {
    String quoted = Pattern.quote(name);
    return Pattern.compile("(?m)^(\\d+:" + quoted + "|" + quoted + ")-(\\d+:)?[^-\\s]+-[^-\\s]+$")
            .matcher(dnf4List)
            .find()
        || Pattern.compile("(?m)^name\\s*=\\s*\"" + quoted + "\"").matcher(dnf5Toml).find();
  }

  @Override
  public Inventory inventory() {
    return inventory.get();
  }

  @Override
  public boolean isOutdated(String name, List<String> options) {
    return upgrades.with(Upgrades.only(CHOOSING, options)).contains(name);
  }

  @Override
  public void fetchLists(List<String> options) {
    tool.attempt(
        command(
            command(UNATTENDED, List.of("--refresh", "makecache")),
            Upgrades.only(CHOOSING, options)));
  }

  @Override
  public boolean isHeld(String name) {
    return locks(
        host.readText("/etc/dnf/plugins/versionlock.list").orElse(""),
        host.readText("/etc/dnf/versionlock.toml").orElse(""),
        name);
  }

  @Override
  public void setHeld(String name, boolean held) {
    dnf(
        List.of("versionlock", held ? "add" : "delete", name),
        "with dnf 4, `hold` needs the package python3-dnf-plugin-versionlock");
  }

  @Override
  public void carryOut(Transaction transaction) {
    Rpm.requireUnneeded(host, transaction.removals());
    if (!transaction.removals().isEmpty()) {
      change(
          transaction,
          List.of("--setopt=clean_requirements_on_remove=False", "remove"),
          transaction.removals(),
          "see `dnf history info` on the node");
    }
    if (!transaction.installs().isEmpty()) {
      change(
          transaction,
          List.of("--refresh", "install"),
          transaction.installArguments("-"),
          "check the package's name and `version`, and the node's repositories");
    }
    if (!transaction.upgrades().isEmpty()) {
      change(
          transaction,
          List.of("upgrade"),
          transaction.upgrades(),
          "see `dnf history info` on the node");
    }
  }

  /** With dnf 4, only a node that has the needs-restarting plugin can ask for a reboot. */
  @Override
  public SystemUpdate.Result upgradeAll() {
    Inventory before = inventory();
    dnf(List.of("--refresh", "upgrade"), "see `dnf history info` on the node");
    String hint = host.run(Command.query("dnf", "needs-restarting", "-r")).stdout();
    return new SystemUpdate.Result(
        inventory().countNewSince(before),
        hint.contains("Reboot is required")
            ? List.of("`dnf needs-restarting` asks for it")
            : List.of());
  }

  @Override
  public RepositoryFiles files(RepositoryResource repository) {
    return RepositoryFiles.forRpm(repository, "/etc/yum.repos.d");
  }

  @Override
  public void refresh(RepositoryFiles repository) {
    String name = repository.name();
    dnf(
        List.of(
            "--repo=" + name,
            "--setopt=" + name + ".skip_if_unavailable=False",
            "--refresh",
            "makecache"),
        "check the repository's `url`");
  }

  /** A node that has never fetched its lists knows of nothing newer. A query ignores holds. */
  private static Set<String> readOutdated(Host host, List<String> options) {
    List<String> query =
        List.of(
            "dnf", "--cacheonly", "--quiet", "repoquery", "--upgrades", "--queryformat=%{name}\n");
    Outcome outcome = host.run(Command.query(command(query, options)));
    return !outcome.ok() && NO_LISTS.matcher(outcome.stderr()).find()
        ? Set.of()
        : outcome.output("see `dnf check-update` on the node").lines().collect(Collectors.toSet());
  }

  private void change(
      Transaction transaction, List<String> verb, List<String> names, String nextStep) {
    dnf(command(command(verb, transaction.options()), names), nextStep);
  }

  private void dnf(List<String> arguments, String nextStep) {
    tool.run(command(UNATTENDED, arguments), nextStep);
  }
}
