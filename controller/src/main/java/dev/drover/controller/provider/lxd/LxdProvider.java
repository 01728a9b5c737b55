package dev.drover.controller.provider.lxd;

import dev.drover.common.Failure;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.provider.Controls;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.provider.NodeWork;
import dev.drover.controller.provider.Provider;
import dev.drover.controller.provider.ProviderKind;
import dev.drover.controller.provider.Selection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A site's instances on one server. */
final class LxdProvider implements Provider {
  private static final int DIAGNOSIS_LINES = 30;

  private final Workshop workshop;
  private final Instances instances;

  LxdProvider(Workshop workshop) {
    this.workshop = workshop;
    instances = workshop.instances();
  }

  @Override
  public String identity() {
    return workshop.server().fingerprint();
  }

  @Override
  public void plan(Selection selection, MachinePlan.Builder plan) {
    Inventory inventory = inventory(plan);
    if (selection.wholeSite()) {
      new RemovalPlanner(workshop, inventory, plan).planDeparted(selection.nodes());
    }
    Survey survey = new Survey(workshop, inventory);
    NodeWork.planEach(selection.nodes(), node -> workFor(node, survey), List.of(), plan);
  }

  @Override
  public void planDestroy(Selection selection, MachinePlan.Builder plan) {
    new RemovalPlanner(workshop, inventory(plan), plan).planDestroy(selection);
  }

  /** An instance has no data disks of Drover's, so this is all that a limited destroy does. */
  @Override
  public void planRemoval(Selection selection, MachinePlan.Builder plan) {
    planDestroy(new Selection(selection.nodes(), /* wholeSite= */ false), plan);
  }

  @Override
  public void requireReplaceable(SiteNode node) {
    new NewInstancePlanner(new Survey(workshop, new Inventory(workshop)), node).plan();
  }

  @Override
  public Optional<Controls> controls(SiteNode node) {
    if (find(node).isEmpty()) {
      throw new Failure(
          "this site has no instance for %s on %s".formatted(node.name(), workshop.url()),
          "make it with drover apply, or take it over with drover node adopt");
    }
    return Optional.of(new InstanceControls(workshop, node.name()));
  }

  @Override
  public Optional<String> addressToAdopt(SiteNode node) {
    return instances.seenAddress(adoptable(node));
  }

  @Override
  public void takeOver(SiteNode node) {
    if (!adoptable(node).isOf(workshop.owner())) {
      instances.update(
          node.name(),
          it ->
              Mark.ADOPTED
                  .set(Mark.erase(it.own()), "true")
                  .withOptions(Mark.claim(workshop.owner(), it.name())));
    }
  }

  @Override
  public Optional<String> address(SiteNode node) {
    return find(node).flatMap(instances::seenAddress);
  }

  @Override
  public String diagnose(SiteNode node) {
    return find(node).map(this::diagnose).orElse("LXD has no instance for " + node.name());
  }

  private String diagnose(Instance instance) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "the %s is %s, and %s"
            .formatted(
                instance.kind(),
                instance.status(),
                instances
                    .seenAddress(instance)
                    .map(it -> "is at " + it)
                    .orElse("has no IPv4 address")));
    if (instance
        .firstNic()
        .map(nic -> instance.effective().device(nic).get("nictype"))
        .equals(Optional.of("macvlan"))) {
      lines.add("it is on a macvlan network, where its own host cannot reach it");
    }
    try {
      List<String> tail = instances.consoleLog(instance.name(), DIAGNOSIS_LINES);
      lines.add(tail.isEmpty() ? "its console is empty" : "its console ends with:");
      tail.forEach(line -> lines.add("  " + line));
    } catch (Rejection noLog) {
      lines.add(noLog.problem());
    }
    return String.join("\n", lines);
  }

  @Override
  public Duration bootTimeout(SiteNode node) {
    return Kind.of(node.settings().getLxd()).bootTimeout();
  }

  @Override
  public void close() {
    workshop.api().transport().close();
  }

  private NodeWork workFor(SiteNode node, Survey survey) {
    return survey
        .inventory()
        .instance(node.name())
        .filter(instance -> instance.isOf(workshop.owner()))
        .filter(instance -> !instance.isIncomplete() || instance.hasRun())
        .map(instance -> new ExistingInstancePlanner(survey, node, instance).plan())
        .orElseGet(() -> new NewInstancePlanner(survey, node).plan());
  }

  private Inventory inventory(MachinePlan.Builder plan) {
    Inventory inventory = new Inventory(workshop);
    boolean declared =
        workshop.site().definition().getProvidersMap().values().stream()
            .anyMatch(provider -> provider.getLxd().equals(workshop.url()));
    if (declared
        || !inventory.ownInstances().isEmpty()
        || !inventory.ownNetworks().isEmpty()
        || !new Images(workshop).own().isEmpty()) {
      plan.uses(ProviderKind.LXD.address(workshop.url()));
    }
    return inventory;
  }

  /** The node's own instance, or else an unmarked one of its name. */
  private Instance adoptable(SiteNode node) {
    String name = node.name();
    Instance instance =
        new Inventory(workshop)
            .instance(name)
            .orElseThrow(
                () ->
                    new Failure(
                        "there is no instance named %s on %s to take over"
                            .formatted(name, workshop.url()),
                        "name the node as %s names it, or make it with drover apply"
                            .formatted(workshop.command("list"))));
    Optional<String> site = Mark.siteOf(name, instance.own());
    if (site.isPresent() && !instance.isOf(workshop.owner())) {
      throw new Failure(
          "%s is a node of the site %s already".formatted(instance, site.get()),
          "if that site has let go of it, remove its mark with "
              + workshop.command("config unset " + name + " " + Mark.SITE.option()));
    }
    if (site.isPresent() && instance.isIncomplete()) {
      throw new Failure(instance + " was left half made", "finish it with drover apply");
    }
    if (instance.isEphemeral()) {
      throw new Failure(
          instance + " is ephemeral, so a stop or a reboot would delete it",
          "write `ephemeral: false` in " + workshop.command("config edit " + name));
    }
    if (!instance.isRunning()) {
      throw new Failure(
          "%s is %s, so it cannot be given an agent".formatted(instance, instance.status()),
          "start it, and adopt it again");
    }
    return instance;
  }

  private Optional<Instance> find(SiteNode node) {
    return instances.find(node.name()).filter(instance -> instance.isOf(workshop.owner()));
  }
}
