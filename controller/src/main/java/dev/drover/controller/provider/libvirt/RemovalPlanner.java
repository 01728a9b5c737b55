package dev.drover.controller.provider.libvirt;

import static java.util.stream.Collectors.toSet;

import dev.drover.common.Failure;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineChange.Action;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.provider.Selection;
import dev.drover.controller.provider.Sizes;
import dev.drover.controller.provider.Step;
import dev.drover.controller.provider.Step.Stage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Plans deletions. Nothing goes that a VM or a volume which stays still rests on. */
final class RemovalPlanner {
  private final Workshop workshop;
  private final Inventory inventory;
  private final MachinePlan.Builder plan;
  private final List<OwnedVm> leaving = new ArrayList<>();
  private final Set<Volume> deleted = new HashSet<>();

  RemovalPlanner(Workshop workshop, Inventory inventory, MachinePlan.Builder plan) {
    this.workshop = workshop;
    this.inventory = inventory;
    this.plan = plan;
  }

  /** Removes the VMs and networks that have left the manifest; their data disks stay. */
  void planDeparted() {
    Set<String> declared = workshop.vmNodes();
    deleteVms(node -> !declared.contains(node));
    noticeMoved(declared);
    deleteNetworks(name -> !workshop.site().definition().containsNetworks(name));
    Set<String> declaredDisks = new HashSet<>();
    for (SiteNode node : workshop.site().nodes()) {
      node.settings()
          .getVm()
          .getDataDisksMap()
          .keySet()
          .forEach(disk -> declaredDisks.add(Names.data(node.name(), disk)));
    }
    for (Volume disk : inventory.ownVolumes()) {
      if (Names.dataDiskOf(disk.name()).isPresent()
          && !declaredDisks.contains(inventory.unmarked(disk))) {
        plan.notice(
            idOf(disk)
                + " has left the manifest and is kept; "
                + disk.deleteCommand()
                + " deletes it");
      }
    }
  }

  /** Removes the selected nodes with their data and, for the whole site, all that they share. */
  void planDestroy(Selection selection) {
    Set<String> selected = new HashSet<>();
    Set<String> unknown = new HashSet<>();
    for (SiteNode node : selection.nodes()) {
      boolean visible = attempt(node.name(), () -> requireRunning(workshop.poolOf(node)));
      (visible ? selected : unknown).add(node.name());
    }
    Predicate<String> chosen =
        node -> selected.contains(node) || (selection.wholeSite() && !unknown.contains(node));
    deleteVms(chosen);
    deleteDisks(nodeVolumes(chosen));
    if (selection.wholeSite()) {
      deleteImages();
      deleteNetworks(name -> true);
      deletePools();
    }
  }

  /** Removes these nodes' VMs, or what is left of them, but not their data disks. */
  void planRemoval(List<SiteNode> nodes) {
    List<String> names = nodes.stream().map(SiteNode::name).toList();
    deleteVms(names::contains);
    names.forEach(node -> deleteDisks(inventory.systemDisks(node)));
  }

  /** Not deleted: the node's provider may be this very hypervisor, under another URI. */
  private void noticeMoved(Set<String> declared) {
    Set<String> residents = workshop.residents().stream().map(SiteNode::name).collect(toSet());
    for (OwnedVm vm : inventory.ownVms()) {
      if (declared.contains(vm.node()) && !residents.contains(vm.node())) {
        plan.notice(
            "vm:%s is left as it is on %s, which is not its node's provider"
                .formatted(vm.node(), workshop.uri()));
      }
    }
  }

  private void deleteVms(Predicate<String> chosen) {
    inventory.ownVms().stream()
        .filter(vm -> chosen.test(vm.node()) && attempt(vm.node(), () -> requireVisibleDisks(vm)))
        .forEach(leaving::add);
    for (OwnedVm vm : leaving) {
      List<Volume> disks = inventory.systemDisks(vm.node()).stream().filter(this::isFree).toList();
      deleted.addAll(disks);
      noticeForeignDisks(vm);
      MachineChange change =
          MachineChange.of(Action.DELETE, "vm:" + vm.node())
              .on(vm.node())
              .from(VmFields.summary(vm));
      add(
          Stage.DELETE_MACHINES,
          vm.isAdopted() && disks.isEmpty()
              ? change.losing("its definition will be lost")
              : change.losingData(),
          () -> workshop.lifecycle().delete(vm.mark(), disks));
    }
  }

  /** Those that came with an adopted VM, or that someone attached. */
  private void noticeForeignDisks(OwnedVm vm) {
    for (Xml source : vm.domain().definition().all("devices/disk/source")) {
      Stream.of("file", "dev", "volume", "name")
          .flatMap(key -> source.attribute(key).stream())
          .findFirst()
          .filter(name -> inventory.ownVolumes().stream().noneMatch(it -> it.path().equals(name)))
          .ifPresent(
              name ->
                  plan.notice(
                      "%s of vm:%s is kept: Drover did not make it".formatted(name, vm.node())));
    }
  }

  private void deleteDisks(List<Volume> disks) {
    for (Volume disk : disks) {
      if (!deleted.contains(disk) && isFree(disk)) {
        deleteDisk(disk);
      }
    }
  }

  private void deleteDisk(Volume disk) {
    deleted.add(disk);
    MachineChange change =
        MachineChange.of(Action.DELETE, idOf(disk))
            .on(nodeOf(disk).orElseThrow())
            .from(Map.of("path", disk.path(), "size", Sizes.format(disk.capacity())))
            .losingData();
    add(Stage.DELETE_DISKS, change, () -> workshop.storage().delete(disk));
  }

  private void deleteImages() {
    List<Volume> own = inventory.ownVolumes();
    for (Volume image : own) {
      String flagName = Names.uploadFlag(image.name());
      boolean flagOfAnother =
          own.stream().anyMatch(base -> Names.uploadFlag(base.name()).equals(image.name()));
      if (Names.isBase(inventory.unmarked(image)) && !flagOfAnother && isFree(image)) {
        // The flag goes last, or what is left of an upload would look whole.
        List<Volume> volumes =
            Stream.concat(Stream.of(image), own.stream().filter(it -> it.name().equals(flagName)))
                .toList();
        deleted.addAll(volumes);
        add(
            Stage.DELETE_SHARED,
            MachineChange.of(Action.DELETE, idOf(image)).from(Map.of("path", image.path())),
            () -> volumes.forEach(workshop.storage()::delete));
      }
    }
  }

  private void deleteNetworks(Predicate<String> chosen) {
    for (VirtualNetwork network : inventory.ownNetworks()) {
      String id = "network:" + network.name();
      if (chosen.test(network.name()) && isUnused(id, network::carries)) {
        add(
            Stage.DELETE_SHARED,
            MachineChange.of(Action.DELETE, id)
                .from(NetworkShape.read(network.definition()).fields()),
            () -> workshop.hypervisor().networking().removeNetwork(network.uuid()));
      }
    }
  }

  private void deletePools() {
    if (inventory.pool(ConsoleLogs.POOL).isPresent()) {
      add(
          Stage.DELETE_POOLS,
          MachineChange.of(Action.DELETE, "pool:" + ConsoleLogs.POOL),
          workshop.logs()::visit);
    }
    for (Pool pool : inventory.visiblePools().stream().filter(inventory::owns).toList()) {
      String id = "pool:" + pool.name();
      if (stayingVolumes().anyMatch(volume -> volume.pool().equals(pool.name()))) {
        plan.notice(id + " is kept: it holds other volumes");
      } else {
        add(
            Stage.DELETE_POOLS,
            MachineChange.of(Action.DELETE, id).from(Map.of("path", pool.path())),
            () -> workshop.storage().removePoolIfEmpty(pool));
      }
    }
  }

  private boolean isFree(Volume volume) {
    Optional<Volume> overlay =
        stayingVolumes()
            .filter(it -> it.backingPath().equals(Optional.of(volume.path())))
            .findFirst();
    overlay.ifPresent(it -> plan.notice(idOf(volume) + " is kept: " + it.path() + " rests on it"));
    return overlay.isEmpty() && isUnused(idOf(volume), domain -> domain.hasDisk(volume));
  }

  private boolean isUnused(String id, Predicate<Domain> uses) {
    Optional<Domain> user =
        inventory.domains().stream()
            .filter(domain -> leaving.stream().noneMatch(vm -> vm.domain().equals(domain)))
            .filter(uses)
            .findFirst();
    user.ifPresent(domain -> plan.notice(id + " is kept: the VM " + domain.name() + " uses it"));
    return user.isEmpty();
  }

  private void requireVisibleDisks(OwnedVm vm) {
    for (Pool pool : inventory.pools()) {
      if (vm.domain().diskPaths().stream().anyMatch(pool::holds)) {
        requireRunning(pool.name());
      }
    }
  }

  private void requireRunning(String pool) {
    inventory.pool(pool).filter(Pool::holdsFiles).ifPresent(Pool::requireUsable);
  }

  private boolean attempt(String node, Runnable check) {
    try {
      check.run();
      return true;
    } catch (Failure failure) {
      plan.fail(List.of(node), failure);
      return false;
    }
  }

  /** What is shared waits for every VM that leaves. */
  private void add(Stage stage, MachineChange change, Runnable work) {
    List<String> nodes =
        change.node().map(List::of).orElseGet(() -> leaving.stream().map(OwnedVm::node).toList());
    plan.step(new Step(stage, List.of(change), nodes, (guests, progress) -> work.run()));
  }

  private List<Volume> nodeVolumes(Predicate<String> chosen) {
    return inventory.ownVolumes().stream()
        .filter(volume -> nodeOf(volume).filter(chosen).isPresent())
        .toList();
  }

  private Optional<String> nodeOf(Volume own) {
    return Names.nodeOf(inventory.unmarked(own));
  }

  private String idOf(Volume own) {
    String name = inventory.unmarked(own);
    return nodeOf(own)
        .map(
            node ->
                "disk:"
                    + node
                    + "/"
                    + Names.dataDiskOf(name).orElse(name.substring(node.length() + 1)))
        .orElseGet(() -> "image:" + name.substring("image-".length(), "image-".length() + 12));
  }

  private Stream<Volume> stayingVolumes() {
    Set<String> going = deleted.stream().map(Volume::path).collect(toSet());
    return inventory.volumes().stream().filter(volume -> !going.contains(volume.path()));
  }
}
