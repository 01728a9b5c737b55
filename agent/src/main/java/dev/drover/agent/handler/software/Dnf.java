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
  private final Host host;
  private final PackageTool tool;
  private final Survey<Inventory> inventory;
  private final Survey<Set<String>> outdated;

  Dnf(Host host) {
    this.host = host;
    this.tool =
        new PackageTool(host, "already locked by \\d+|Failed to obtain rpm transaction lock");
    this.inventory = new Survey<>(host, () -> Rpm.inventory(host));
    this.outdated = new Survey<>(host, () -> readOutdated(host));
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
  public Set<String> outdated() {
    return outdated.get();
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

  /** A node that has never fetched its lists knows of nothing newer. */
  private static Set<String> readOutdated(Host host) {
    Outcome outcome =
        host.run(
            Command.query(
                "dnf",
                "--cacheonly",
                "--quiet",
                "repoquery",
                "--upgrades",
                "--queryformat=%{name}\n"));
    return !outcome.ok() && outcome.stderr().contains("no cache")
        ? Set.of()
        : outcome.output("see `dnf check-update` on the node").lines().collect(Collectors.toSet());
  }

  private void change(
      Transaction transaction, List<String> verb, List<String> names, String nextStep) {
    dnf(command(command(verb, transaction.options()), names), nextStep);
  }

  private void dnf(List<String> arguments, String nextStep) {
    tool.run(
        command(List.of("dnf", "--assumeyes", "--setopt=exit_on_lock=True"), arguments), nextStep);
  }
}
