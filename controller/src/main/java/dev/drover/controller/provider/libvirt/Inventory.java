package dev.drover.controller.provider.libvirt;

import com.google.common.base.Suppliers;
import dev.drover.common.Failure;
import dev.drover.controller.provider.Owner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One look at a hypervisor, with what is the site's told apart from what is not. */
final class Inventory {
  private final Hypervisor hypervisor;
  private final Owner owner;
  private final Names names;
  private final List<Domain> domains;
  private final List<VirtualNetwork> networks;
  private final List<Pool> pools;
  private final List<OwnedVm> vms;
  private final List<Volume> volumes;
  private final Map<String, Volume> volumesByName = new HashMap<>();
  private final Supplier<List<Volume>> everyVolume = Suppliers.memoize(this::listEveryVolume);

  /**
   * @param poolsInUse those that libvirt is to look into again first
   * @throws Failure if a site of this name but with another CA has been here
   */
  Inventory(Hypervisor hypervisor, Owner owner, Set<String> poolsInUse) {
    this.hypervisor = hypervisor;
    this.owner = owner;
    names = new Names(owner);
    domains = hypervisor.compute().domains();
    networks = hypervisor.networking().networks();
    hypervisor.storage().pools().stream()
        .filter(pool -> pool.running() && pool.holdsFiles() && poolsInUse.contains(pool.name()))
        .forEach(pool -> hypervisor.storage().refreshPool(pool.name()));
    pools = hypervisor.storage().pools();
    vms =
        domains.stream()
            .flatMap(domain -> OwnedVm.of(domain, owner.site()).stream())
            .sorted(Comparator.comparing(OwnedVm::node))
            .toList();
    List<Volume> namesakes = new ArrayList<>();
    for (Pool pool : visiblePools()) {

      namesakes.addAll(hypervisor.storage().volumes(pool.name(), names::isOfNamesake));
    }
    volumes = namesakes.stream().filter(it -> names.unmarked(it.name()).isPresent()).toList();
    volumes.forEach(volume -> volumesByName.putIfAbsent(unmarked(volume), volume));
    refuseAnotherAuthority(namesakes);
  }

  /** Everybody's. */
  List<Domain> domains() {
    return domains;
  }

  /** Everybody's. */
  List<Pool> pools() {
    return pools;
  }

  /** Those whose files can be listed. */
  List<Pool> visiblePools() {
    return pools.stream().filter(pool -> pool.running() && pool.holdsFiles()).toList();
  }

  Optional<Pool> pool(String name) {
    return pools.stream().filter(pool -> pool.name().equals(name)).findAny();
  }

  Optional<VirtualNetwork> network(String name) {
    return networks.stream().filter(network -> network.name().equals(name)).findAny();
  }

  List<VirtualNetwork> ownNetworks() {
    return networks.stream().filter(this::owns).toList();
  }

  boolean owns(VirtualNetwork network) {
    return Mark.read(network.definition(), owner.site()).isPresent();
  }

  boolean owns(Pool pool) {
    return names.poolUuid(pool.name()).equals(Optional.of(pool.uuid()));
  }

  List<OwnedVm> ownVms() {
    return vms;
  }

  Optional<OwnedVm> ownVm(String node) {
    return vms.stream().filter(vm -> vm.node().equals(node)).findAny();
  }

  /** Everybody's, which are listed only when they are first asked for. */
  List<Volume> volumes() {
    return everyVolume.get();
  }

  List<Volume> ownVolumes() {
    return volumes;
  }

  /** The site's volume of this name, as {@link Names} spells it, in whichever pool. */
  Optional<Volume> ownVolume(String unmarked) {
    return Optional.ofNullable(volumesByName.get(unmarked));
  }

  /** The volume behind anybody's disk, if it is in a pool that can be looked into. */
  Optional<Volume> volumeOf(Xml disk) {
    String file = disk.attribute("source", "file").orElse("");
    String name =
        disk.attribute("source", "volume").orElse(file.substring(file.lastIndexOf('/') + 1));
    String named = disk.attribute("source", "pool").orElse("");
    return visiblePools().stream()
        .filter(pool -> pool.holds(file) || pool.name().equals(named))
        .findAny()
        .flatMap(
            pool -> {
              hypervisor.storage().refreshPool(pool.name());
              return hypervisor.storage().volumes(pool.name(), name::equals).stream().findAny();
            });
  }

  /** Everybody's. */
  List<VirtualNetwork> networks() {
    return networks;
  }

  /** The disks that go when the node's VM goes. */
  List<Volume> systemDisks(String node) {
    return Stream.of(Names.root(node), Names.seed(node))
        .flatMap(name -> ownVolume(name).stream())
        .toList();
  }

  String unmarked(Volume own) {
    return names.unmarked(own.name()).orElseThrow();
  }

  private List<Volume> listEveryVolume() {
    return visiblePools().stream()
        .flatMap(pool -> hypervisor.storage().volumes(pool.name(), name -> true).stream())
        .toList();
  }

  private void refuseAnotherAuthority(List<Volume> namesakes) {
    Predicate<Mark> strange = mark -> !mark.isOf(owner);
    List<String> strangers = new ArrayList<>();
    vms.stream()
        .filter(vm -> strange.test(vm.mark()))
        .forEach(vm -> strangers.add("the VM " + vm.domain().name()));
    networks.stream()
        .filter(it -> Mark.read(it.definition(), owner.site()).filter(strange).isPresent())
        .forEach(network -> strangers.add("the network " + network.name()));
    namesakes.stream()
        .map(Volume::name)
        .filter(name -> names.unmarked(name).isEmpty() && Names.dataDiskOf(name).isPresent())
        .forEach(name -> strangers.add("the volume " + name));
    if (!strangers.isEmpty()) {
      throw owner.lostState(strangers);
    }
  }
}
