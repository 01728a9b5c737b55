package dev.drover.controller.provider.libvirt;

import static java.util.stream.Collectors.toSet;

import dev.drover.common.Failure;
import dev.drover.controller.download.Downloads;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.provider.Controls;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.provider.Owner;
import dev.drover.controller.provider.Provider;
import dev.drover.controller.provider.Selection;
import dev.drover.controller.seed.AgentBundles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A site's VMs on one hypervisor. */
final class LibvirtProvider implements Provider {
  private static final Duration KVM_BOOT = Duration.ofMinutes(5);
  private static final Duration EMULATED_BOOT = Duration.ofMinutes(15);

  private static final int DIAGNOSIS_LINES = 30;

  private final Workshop workshop;
  private final Hypervisor hypervisor;

  LibvirtProvider(
      String uri,
      Hypervisor hypervisor,
      Site site,
      Owner owner,
      Downloads downloads,
      AgentBundles bundles) {
    Names names = new Names(owner);
    this.hypervisor = hypervisor;
    this.workshop =
        new Workshop(
            uri,
            site,
            owner,
            hypervisor,
            new Storage(hypervisor, names),
            new ConsoleLogs(hypervisor, names),
            downloads,
            bundles);
  }

  @Override
  public String identity() {
    return hypervisor.host().uuid();
  }

  @Override
  public void plan(Selection selection, MachinePlan.Builder plan) {
    Inventory inventory = inventory(plan);
    if (selection.wholeSite()) {
      new RemovalPlanner(workshop, inventory, plan).planDeparted();
    }
    new VmPlanner(Survey.of(workshop, inventory, plan, selection.wholeSite()))
        .plan(selection.nodes());
  }

  @Override
  public void planDestroy(Selection selection, MachinePlan.Builder plan) {
    new RemovalPlanner(workshop, inventory(plan), plan).planDestroy(selection);
  }

  @Override
  public void planRemoval(Selection selection, MachinePlan.Builder plan) {
    new RemovalPlanner(workshop, inventory(plan), plan).planRemoval(selection.nodes());
  }

  @Override
  public void requireReplaceable(SiteNode node) {
    MachinePlan.Builder unused = new MachinePlan.Builder();
    Inventory inventory = inventory(unused);
    new NewVmPlanner(Survey.of(workshop, inventory, unused, /* wholeSite= */ false))
        .plan(node, inventory.ownVm(node.name()));
  }

  @Override
  public Optional<Controls> controls(SiteNode node) {
    OwnedVm vm =
        find(node)
            .orElseThrow(
                () ->
                    new Failure(
                        "this site has no VM for %s on %s".formatted(node.name(), workshop.uri()),
                        "make it with drover apply, or take it over with drover node adopt"));
    return Optional.of(new VmControls(workshop, node, vm.mark().uuid()));
  }

  @Override
  public Optional<String> addressToAdopt(SiteNode node) {
    Domain domain = adoptable(node);
    return domain.firstMac().flatMap(mac -> hypervisor.compute().guestAddress(domain.uuid(), mac));
  }

  @Override
  public void takeOver(SiteNode node) {
    Domain domain = adoptable(node);
    if (Mark.siteOf(domain.definition()).isEmpty()) {
      hypervisor
          .compute()
          .setMark(
              Mark.of(workshop.owner(), domain.uuid())
                  .with(Mark.NODE, node.name())
                  .with(Mark.ADOPTED, "true")
                  .in(Mark.Phase.STARTED));
    }
  }

  @Override
  public Optional<String> address(SiteNode node) {
    return find(node).flatMap(vm -> vm.mark().note(Mark.ADDRESS).or(() -> seenAddress(vm)));
  }

  @Override
  public String diagnose(SiteNode node) {
    Optional<OwnedVm> found = find(node);
    if (found.isEmpty()) {
      return "libvirt has no VM for " + node.name();
    }
    Domain domain = found.get().domain();
    List<String> lines = new ArrayList<>();
    lines.add(
        "the VM is "
            + domain.state()
            + seenAddress(found.get())
                .map(address -> ", and was seen at " + address)
                .orElse(", and has not been seen on the network"));
    if (domain.attachments().stream().limit(1).anyMatch(Attachment::isMacvlan)) {
      lines.add("it is on a macvlan network, where its own hypervisor cannot reach it");
    }
    if (found.get().isAdopted()) {
      return String.join("\n", lines);
    }
    List<String> tail = workshop.logs().tail(node.name(), DIAGNOSIS_LINES);
    lines.add(
        tail.isEmpty()
            ? "its serial console is empty: check that the image boots with this `firmware`"
            : "its serial console ends with:");
    tail.forEach(line -> lines.add("  " + line));
    return String.join("\n", lines);
  }

  @Override
  public Duration bootTimeout(SiteNode node) {
    return find(node).filter(vm -> vm.domain().usesKvm()).isPresent() ? KVM_BOOT : EMULATED_BOOT;
  }

  @Override
  public void close() {
    hypervisor.close();
  }

  private Inventory inventory(MachinePlan.Builder plan) {
    List<SiteNode> residents = workshop.residents();
    Set<String> pools = residents.stream().map(workshop::poolOf).collect(toSet());
    Inventory inventory = new Inventory(hypervisor, workshop.owner(), pools);
    if (Stream.of(
            residents,
            workshop.bootNetworks().keySet(),
            inventory.ownVms(),
            inventory.ownNetworks(),
            inventory.ownVolumes())
        .anyMatch(things -> !things.isEmpty())) {
      plan.uses(workshop.uri());
    }
    return inventory;
  }

  /** The node's own VM, or else an unmarked one of its name. */
  private Domain adoptable(SiteNode node) {
    String name = node.name();
    Optional<OwnedVm> own = inventory(new MachinePlan.Builder()).ownVm(name);
    Domain domain =
        own.map(OwnedVm::domain)
            .or(() -> hypervisor.compute().domain(name))
            .orElseThrow(
                () ->
                    new Failure(
                        "there is no VM named %s on %s to take over"
                            .formatted(name, workshop.uri()),
                        "name the node as `virsh list` names the VM, or make it with drover apply"));
    Optional<String> site = Mark.siteOf(domain.definition());
    if (own.isEmpty() && site.isPresent()) {
      throw new Failure(
          "the VM %s is a node of the site %s already".formatted(name, site.get()),
          "if that site has let go of it, remove its mark with `virsh metadata %s %s --config --remove`"
              .formatted(name, Mark.NAMESPACE));
    }
    if (domain.state() != Domain.State.RUNNING) {
      throw new Failure(
          "the VM %s is %s, so it cannot be given an agent".formatted(name, domain.state()),
          "start it, and adopt it again");
    }
    return domain;
  }

  private Optional<String> seenAddress(OwnedVm vm) {
    return vm.domain()
        .firstMac()
        .flatMap(mac -> hypervisor.compute().guestAddress(vm.mark().uuid(), mac));
  }

  /** By name first, since this is polled and a hypervisor may have many VMs. */
  private Optional<OwnedVm> find(SiteNode node) {
    return vmOf(node, hypervisor.compute().domain(node.name()).stream())
        .or(() -> vmOf(node, hypervisor.compute().domains().stream()));
  }

  private Optional<OwnedVm> vmOf(SiteNode node, Stream<Domain> candidates) {
    Owner owner = workshop.owner();
    return candidates
        .flatMap(domain -> OwnedVm.of(domain, owner.site()).stream())
        .filter(vm -> vm.mark().isOf(owner) && vm.node().equals(node.name()))
        .findAny();
  }
}
