package dev.drover.controller.provider.libvirt;

import dev.drover.common.Failure;
import dev.drover.controller.boot.BootRoutes;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineChange.Action;
import dev.drover.controller.provider.Prerequisite;
import dev.drover.controller.provider.Step.Stage;
import dev.drover.controller.provider.Undo;
import dev.drover.proto.Network;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Works out what it takes to plug a VM into a network of the manifest. */
final class NetworkPlanner {
  private final Workshop workshop;
  private final Inventory inventory;
  private final Claims claims;
  private final Map<String, Link> links = new HashMap<>();

  NetworkPlanner(Workshop workshop, Inventory inventory, Claims claims) {
    this.workshop = workshop;
    this.inventory = inventory;
    this.claims = claims;
  }

  /**
   * A network as a VM will find it.
   *
   * @param leases libvirt hands out the addresses, and so knows them
   */
  record Link(
      String name,
      Attachment attachment,
      NetworkShape shape,
      boolean leases,
      List<Prerequisite> prerequisites) {}

  Link link(String name) {
    return links.computeIfAbsent(name, this::plan);
  }

  private Link plan(String name) {
    Network network = workshop.site().definition().getNetworksOrThrow(name);
    NetworkShape declared =
        NetworkShape.declared(
            network,
            Optional.ofNullable(workshop.bootNetworks().get(name)).map(BootRoutes::entryUrl));
    Attachment attachment = Attachment.declared(name, network);
    if (!attachment.equals(Attachment.network(name))) {
      return new Link(name, attachment, declared, false, List.of());
    }
    Optional<VirtualNetwork> found = inventory.network(name);
    if (!declared.isMadeByDrover()) {
      return existing(name, declared, found);
    }
    return found
        .map(actual -> made(actual, declared))
        .orElseGet(
            () -> new Link(name, attachment, declared, declared.dhcp(), create(name, declared)));
  }

  private static Link existing(String name, NetworkShape declared, Optional<VirtualNetwork> found) {
    NetworkShape actual = NetworkShape.read(VirtualNetwork.requireJoinable(name, found).current());
    return new Link(
        name, Attachment.network(name), declared.over(actual), actual.dhcp(), List.of());
  }

  private Link made(VirtualNetwork network, NetworkShape declared) {
    String name = network.name();
    if (!inventory.owns(network)) {
      throw new Failure(
          "the name " + name + " is taken by a network that is not this site's",
          "give yours another name, or join that one with `mode: existing`");
    }
    Reservations reservations = Reservations.of(workshop, inventory, claims, name, declared);
    NetworkEdits edits = new NetworkEdits(workshop, claims, network, declared, reservations);
    return new Link(name, Attachment.network(name), declared, declared.dhcp(), edits.plan());
  }

  private List<Prerequisite> create(String name, NetworkShape shape) {
    claims.claimSubnet(name, shape.subnet().orElseThrow());
    Reservations reservations = Reservations.of(workshop, inventory, claims, name, shape);
    Hypervisor hypervisor = workshop.hypervisor();
    return List.of(
        new Prerequisite(
            Stage.NETWORKS,
            MachineChange.of(Action.CREATE, "network:" + name).to(shape.fields()),
            progress -> {
              Mark mark =
                  Leftovers.note(Mark.of(workshop.owner(), UUID.randomUUID()), shape.fields());
              Xml definition = shape.definition(name, mark);
              reservations.writeTo(definition, mark);
              hypervisor.networking().defineNetwork(definition);
              try {
                hypervisor.networking().startNetwork(mark.uuid());
              } catch (Failure failure) {
                throw Undo.after(failure, () -> hypervisor.networking().removeNetwork(mark.uuid()));
              }
            }));
  }
}
