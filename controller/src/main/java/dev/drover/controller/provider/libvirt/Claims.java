package dev.drover.controller.provider.libvirt;

import dev.drover.common.Failure;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Who has which MAC, address, subnet and disk on a hypervisor, so that none is given out twice. */
final class Claims {
  private final Workshop workshop;
  private final Inventory inventory;
  private final boolean wholeSite;
  private final Map<UUID, String> nodes = new HashMap<>();
  private final Set<UUID> leaving = new HashSet<>();
  private final Map<List<Object>, Optional<String>> sightings = new HashMap<>();
  private final Map<String, Subnet> plannedSubnets = new TreeMap<>();

  /**
   * @param wholeSite what has left the manifest goes first, and so claims nothing
   */
  Claims(Workshop workshop, Inventory inventory, boolean wholeSite) {
    this.workshop = workshop;
    this.inventory = inventory;
    this.wholeSite = wholeSite;
    Set<String> declared = workshop.vmNodes();
    for (OwnedVm vm : inventory.ownVms()) {
      nodes.put(vm.mark().uuid(), vm.node());
      if (wholeSite && !declared.contains(vm.node())) {
        leaving.add(vm.mark().uuid());
      }
    }
  }

  /** Everybody's VMs, but for those that this plan deletes. */
  Stream<Domain> stayingVms() {
    return inventory.domains().stream().filter(domain -> !leaving.contains(domain.uuid()));
  }

  void requireFreeMac(String node, String mac) {
    for (Domain other : othersThan(node)) {
      if (other.ports().stream().anyMatch(port -> port.mac().equals(mac))) {
        throw new Failure(
            "%s would have the MAC %s, which the VM %s has".formatted(node, mac, other.name()),
            "give one of them another `mac`");
      }
    }
  }

  /** Refuses an address that another VM on the same network has, or that is reserved for one. */
  void requireFreeAddress(String node, Port own, String address) {
    Optional<VirtualNetwork> network =
        inventory.networks().stream().filter(it -> it.carries(own)).findAny();
    Predicate<Port> isBeside =
        port ->
            port.attachment().equals(own.attachment())
                || network.filter(it -> it.carries(port)).isPresent();
    for (Domain other : othersThan(node)) {
      if (other.ports().stream()
          .filter(isBeside)
          .anyMatch(port -> addressOf(other, port.mac()).equals(Optional.of(address)))) {
        throw taken(node, address, "the VM " + other.name() + " has");
      }
    }
    if (network.isPresent()) {
      List<String> ours = Reservations.ownMacs(network.get(), workshop.owner());
      for (Reservation reserved : Reservation.allOf(network.get().current())) {
        if (reserved.address().equals(address)
            && !reserved.mac().equals(own.mac())
            && !ours.contains(reserved.mac())) {
          throw taken(
              node, address, "the network " + network.get().name() + " reserves for another");
        }
      }
    }
  }

  /** Whether a node could have both this interface and this address. */
  boolean isFree(String node, Port own, String address) {
    try {
      requireFreeMac(node, own.mac());
      requireFreeAddress(node, own, address);
      return true;
    } catch (Failure taken) {
      return false;
    }
  }

  /**
   * Refuses to attach or delete a volume that another VM has, or that an overlay rests on: the
   * overlay holds the newer data, and a write below it would corrupt that.
   */
  void requireFreeVolume(String node, Volume volume) {
    for (Volume overlay : inventory.volumes()) {
      if (overlay.backingPath().equals(Optional.of(volume.path()))) {
        throw new Failure(
            "%s rests on %s, a disk of %s".formatted(overlay.path(), volume.path(), node),
            "if it holds a snapshot's newer data, merge it back (`virsh blockcommit` or"
                + " `qemu-img commit`); then delete it with "
                + overlay.deleteCommand());
      }
    }
    for (Domain other : othersThan(node)) {
      if (other.hasDisk(volume)) {
        throw new Failure(
            "the VM %s uses %s, a disk of %s".formatted(other.name(), volume.path(), node),
            "detach it from that VM");
      }
    }
  }

  /** The address that a VM's seed gave to an interface, or else the one that it is seen at. */
  Optional<String> addressOf(Domain domain, String mac) {
    Optional<String> fixed =
        Mark.addressOf(domain.definition())
            .filter(it -> domain.firstMac().equals(Optional.of(mac)));
    return fixed.isPresent() || !domain.isOn()
        ? fixed
        : sightings.computeIfAbsent(
            List.of(domain.uuid(), mac),
            key -> workshop.hypervisor().compute().guestAddress(domain.uuid(), mac));
  }

  /** Claims a subnet for a network that is to be made, or to be moved there. */
  void claimSubnet(String name, Subnet subnet) {
    Set<String> bridges = new HashSet<>();
    for (VirtualNetwork other : inventory.networks()) {
      // A network with no address of its own only names a bridge of the host's.
      other.current().find("ip").flatMap(ip -> other.bridge()).ifPresent(bridges::add);
      if (other.running() && !other.name().equals(name) && !isLeaving(other)) {
        NetworkShape.read(other.current())
            .subnet()
            .ifPresent(used -> refuseOverlap(name, subnet, used, "the network " + other.name()));
      }
    }
    for (Map.Entry<String, Subnet> used : workshop.hypervisor().hostSubnets().entries()) {
      if (!bridges.contains(used.getKey())) {
        refuseOverlap(name, subnet, used.getValue(), "the interface " + used.getKey());
      }
    }
    plannedSubnets.forEach(
        (other, used) -> refuseOverlap(name, subnet, used, "the network " + other));
    plannedSubnets.put(name, subnet);
  }

  private boolean isLeaving(VirtualNetwork network) {
    return wholeSite
        && inventory.owns(network)
        && !workshop.site().definition().containsNetworks(network.name())
        && stayingVms().noneMatch(network::carries);
  }

  private List<Domain> othersThan(String node) {
    return stayingVms().filter(domain -> !node.equals(nodes.get(domain.uuid()))).toList();
  }

  private static void refuseOverlap(String name, Subnet subnet, Subnet used, String user) {
    if (subnet.overlaps(used)) {
      throw new Failure(
          "the network %s cannot have %s: on the hypervisor, %s is already in use by %s"
              .formatted(name, subnet, used, user),
          "give the network a `cidr` that the hypervisor does not use yet");
    }
  }

  private static Failure taken(String node, String address, String holder) {
    return new Failure(
        "%s cannot have the address %s, which %s".formatted(node, address, holder),
        "give it another `address`");
  }
}
