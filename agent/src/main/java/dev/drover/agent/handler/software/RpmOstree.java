package dev.drover.agent.handler.software;

import static dev.drover.agent.handler.software.PackageTool.command;

import com.google.common.collect.Sets;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.drover.agent.handler.Survey;
import dev.drover.agent.handler.software.Transaction.Install;
import dev.drover.agent.host.Command;
import dev.drover.agent.host.Host;
import dev.drover.common.Failure;
import dev.drover.proto.RepositoryResource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Fedora CoreOS and its kin, where packages are layered on an image for the next boot. */
final class RpmOstree implements PackageManager {
  /** How one deployment differs from its image: packages layered on it, and taken out of it. */
  private record Deployment(Set<String> layered, Set<String> removed) {
    static Deployment of(JsonObject json) {
      return new Deployment(
          names(json, "requested-packages"), names(json, "requested-base-removals"));
    }

    private static Set<String> names(JsonObject json, String key) {
      JsonArray names = json.has(key) ? json.getAsJsonArray(key) : new JsonArray();
      return names.asList().stream().map(JsonElement::getAsString).collect(Collectors.toSet());
    }
  }

  private record Deployments(Deployment booted, Deployment next) {}

  private final Host host;
  private final PackageTool tool;
  private final Survey<Inventory> running;
  private final Survey<Deployments> deployments;

  RpmOstree(Host host) {
    this.host = host;
    this.tool = new PackageTool(host, "Transaction in progress");
    this.running = new Survey<>(host, () -> Rpm.inventory(host));
    this.deployments = new Survey<>(host, () -> deployments(host));
  }

  @Override
  public Inventory inventory() {
    Deployment booted = deployments.get().booted();
    Deployment next = deployments.get().next();
    Set<String> going =
        Sets.union(Sets.difference(booted.layered(), next.layered()), next.removed());
    Set<String> coming =
        Sets.union(next.layered(), Sets.difference(booted.removed(), next.removed()));
    Inventory inventory = running.get().without(going);
    coming.stream()
        .filter(name -> inventory.named(name).isEmpty())
        .forEach(
            name ->
                inventory.add(
                    new InstalledPackage(name, InstalledPackage.INSTALLED, List.of("layered"))));
    return inventory;
  }

  @Override
  public Optional<Inventory> booted() {
    return Optional.of(running.get());
  }

  @Override
  public boolean isOutdated(String name, List<String> options) {
    throw unsupported("version");
  }

  @Override
  public boolean isHeld(String name) {
    return false;
  }

  @Override
  public void setHeld(String name, boolean held) {
    throw unsupported("hold");
  }

  @Override
  public void carryOut(Transaction transaction) {
    if (transaction.installs().stream().anyMatch(install -> install.version().isPresent())) {
      throw unsupported("version");
    }
    if (!transaction.options().isEmpty()) {
      throw new Failure("Drover passes no options to rpm-ostree", "leave `options` out");
    }
    Deployment next = deployments.get().next();
    List<String> installs = transaction.installs().stream().map(Install::name).toList();
    List<String> removals = transaction.removals();
    run(List.of("uninstall", "--idempotent"), among(removals, next.layered(), true));
    run(List.of("override", "remove"), among(removals, next.layered(), false));
    run(List.of("override", "reset"), among(installs, next.removed(), true));
    run(
        List.of("install", "--idempotent", "--allow-inactive"),
        among(installs, next.removed(), false));
  }

  @Override
  public SystemUpdate.Result upgradeAll() {
    String nextStep = "see `rpm-ostree status` on the node";
    tool.run(List.of("rpm-ostree", "upgrade"), nextStep);
    if (Distribution.stagedPackages(host).isEmpty()) {
      return new SystemUpdate.Result(0, List.of());
    }
    // It marks a package's new version with `=`, and a new package with `+`.
    String diff =
        host.run(Command.query("rpm-ostree", "db", "diff", "--format=diff")).output(nextStep);
    long count = diff.lines().filter(line -> line.startsWith("=") || line.startsWith("+")).count();
    return new SystemUpdate.Result((int) count, List.of("rpm-ostree has staged a deployment"));
  }

  @Override
  public RepositoryFiles files(RepositoryResource repository) {
    return RepositoryFiles.forRpm(repository, "/etc/yum.repos.d");
  }

  @Override
  public void refresh(RepositoryFiles repository) {
    tool.run(List.of("rpm-ostree", "refresh-md", "--force"), "check the repository's `url`");
  }

  private void run(List<String> verb, List<String> names) {
    if (!names.isEmpty()) {
      tool.run(
          command(command(List.of("rpm-ostree"), verb), names),
          "check the package's name, and `rpm-ostree status` on the node");
    }
  }

  private static List<String> among(List<String> names, Set<String> set, boolean within) {
    return names.stream().filter(name -> set.contains(name) == within).toList();
  }

  private static Failure unsupported(String field) {
    return new Failure(
        "with rpm-ostree, the image decides which versions a node has",
        "leave `" + field + "` out");
  }

  /** The first deployment is the one that boots next. */
  private static Deployments deployments(Host host) {
    String status =
        host.run(Command.query("rpm-ostree", "status", "--json"))
            .output("see `systemctl status rpm-ostreed` on the node");
    List<JsonObject> all =
        JsonParser.parseString(status)
            .getAsJsonObject()
            .getAsJsonArray("deployments")
            .asList()
            .stream()
            .map(JsonElement::getAsJsonObject)
            .toList();
    JsonObject booted =
        all.stream().filter(json -> json.get("booted").getAsBoolean()).findFirst().orElseThrow();
    return new Deployments(Deployment.of(booted), Deployment.of(all.get(0)));
  }
}
