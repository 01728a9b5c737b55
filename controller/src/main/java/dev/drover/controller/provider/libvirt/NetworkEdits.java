package dev.drover.controller.provider.libvirt;

import com.google.common.collect.Maps;
import dev.drover.common.Failure;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineChange.Action;
import dev.drover.controller.provider.Owner;
import dev.drover.controller.provider.Prerequisite;
import dev.drover.controller.provider.Step.Stage;
import dev.drover.proto.Impact;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Brings a network that Drover made to what is declared. Reservations change while it runs. All
 * else takes a restart of the network, which would cut its VMs off, and so waits until none runs.
 */
final class NetworkEdits {
  private final Hypervisor hypervisor;
  private final Owner owner;
  private final Claims claims;
  private final VirtualNetwork network;
  private final NetworkShape declared;
  private final List<String> ownMacs;
  private final Reservations reservations;
  private final Leftovers leftovers;
  private final String id;

  NetworkEdits(
      Workshop workshop,
      Claims claims,
      VirtualNetwork network,
      NetworkShape declared,
      Reservations reservations) {
    this.hypervisor = workshop.hypervisor();
    this.owner = workshop.owner();
    this.claims = claims;
    this.network = network;
    this.declared = declared;
    this.ownMacs = Reservations.ownMacs(network, owner);
    this.reservations = reservations.yieldingTo(network.current(), ownMacs);
    this.leftovers =
        Leftovers.of(Mark.read(network.definition(), owner.site()).orElseThrow(), declared);
    this.id = "network:" + network.name();
  }

  List<Prerequisite> plan() {
    NetworkShape current = NetworkShape.read(network.current());
    if (!declared.hasAddressesOf(current)) {
      refuseToStrandVms();
    }
    if (!declared.hasAddressesOf(current) || !network.running()) {
      claims.claimSubnet(network.name(), declared.subnet().orElseThrow());
    }
    boolean differs = !changesTo(current).isEmpty();
    boolean inUse = claims.stayingVms().anyMatch(this::runsOnIt);
    boolean restarts = differs && network.running() && !inUse;

    List<MachineChange> changes = new ArrayList<>();
    reshaping(current, differs && inUse).ifPresent(changes::add);
    reserving().ifPresent(changes::add);
    boolean redefines = changes.stream().anyMatch(change -> change.action() != Action.WAIT);
    if (!network.running()) {
      changes.add(MachineChange.of(Action.START, id));
    }
    if (changes.isEmpty()) {
      return List.of();
    }
    return List.of(
        new Prerequisite(
            Stage.NETWORKS,
            changes,
            progress -> {
              if (!restarts) {
                liveWithDhcp().ifPresent(this::reserveAtOnce);
              }
              if (redefines) {
                redefine();
              }
              if (restarts) {
                stop();
              }
              if (restarts || !network.running()) {
                hypervisor.networking().startNetwork(network.uuid());
              }
            }));
  }

  private Optional<MachineChange> reshaping(NetworkShape current, boolean mustWait) {
    NetworkShape defined = NetworkShape.read(network.definition());
    boolean isStaged = changesTo(defined).isEmpty();
    NetworkShape from = changesTo(current).isEmpty() ? defined : current;
    Map<String, String> after = changesTo(from);
    return Optional.of(
            MachineChange.of(isStaged && mustWait ? Action.WAIT : Action.UPDATE, id)
                .from(Maps.filterKeys(from.fields(), after::containsKey))
                .to(after)
                .with(mustWait ? Impact.IMPACT_RESTART : Impact.IMPACT_LIVE))
        .filter(change -> !after.isEmpty());
  }

  private Map<String, String> changesTo(NetworkShape actual) {
    Map<String, String> changes = new TreeMap<>(declared.fieldsUnlike(actual));
    leftovers.in(actual).keySet().forEach(field -> changes.put(field, "(unset)"));
    return changes;
  }

  private Optional<MachineChange> reserving() {
    Map<String, String> before = new TreeMap<>();
    Map<String, String> after = new TreeMap<>();
    Stream.concat(Stream.of(network.definition()), liveWithDhcp().stream())
        .forEach(
            shape -> {
              reservations.staleIn(shape, ownMacs).forEach(it -> show(it, before));
              reservations.missingFrom(shape).forEach(it -> show(it, after));
            });
    return Optional.of(
            MachineChange.of(Action.UPDATE, id).from(before).to(after).with(Impact.IMPACT_LIVE))
        .filter(change -> !before.isEmpty() || !after.isEmpty());
  }

  /** The running network, if it hands out addresses and is to go on doing so. */
  private Optional<Xml> liveWithDhcp() {
    return network.live().filter(live -> declared.dhcp() && NetworkShape.read(live).dhcp());
  }

  private static void show(Reservation reservation, Map<String, String> fields) {
    fields.put("reservation of " + reservation.address(), reservation.mac());
  }

  /** Before the definition, whose mark would no longer own up to those that are to go. */
  private void reserveAtOnce(Xml live) {
    reservations
        .staleIn(live, ownMacs)
        .forEach(it -> hypervisor.networking().release(network.uuid(), it));
    reservations
        .missingFrom(live)
        .forEach(it -> hypervisor.networking().reserve(network.uuid(), it));
  }

  private void redefine() {
    Xml definition =
        hypervisor.networking().networks().stream()
            .filter(now -> now.uuid().equals(network.uuid()))
            .findAny()
            .orElseThrow(() -> new Failure(id + " has gone", "apply again"))
            .definition();
    leftovers.removeFrom(definition);
    declared.writeTo(definition);
    Map<String, String> own = declared.fields();
    // The running network keeps them until its restart, which a later plan may have to ask for.
    network.live().map(NetworkShape::read).map(leftovers::in).ifPresent(own::putAll);
    reservations.writeTo(
        definition, Leftovers.note(Mark.read(definition, owner.site()).orElseThrow(), own));
    hypervisor.networking().defineNetwork(definition);
  }

  private void stop() {
    if (hypervisor.compute().domains().stream().anyMatch(this::runsOnIt)) {
      throw new Failure("a VM runs on the network " + network.name() + " after all", "apply again");
    }
    hypervisor.networking().stopNetwork(network.uuid());
  }

  private void refuseToStrandVms() {
    Optional<Domain> stranded =
        claims.stayingVms().filter(vm -> runsOnIt(vm) || hasFixedAddressOnIt(vm)).findFirst();
    if (stranded.isPresent()) {
      throw new Failure(
          "the `cidr` or `gateway` of the network %s would change under the VM %s"
              .formatted(network.name(), stranded.get().name()),
          "put it back; or first stop the VMs on it, and take those with an `address` away with"
              + " `drover node remove`, which keeps their data disks");
    }
  }

  private boolean runsOnIt(Domain vm) {
    return vm.live().stream().flatMap(live -> Port.allOf(live).stream()).anyMatch(network::carries);
  }

  private boolean hasFixedAddressOnIt(Domain vm) {
    return Mark.addressOf(vm.definition()).isPresent()
        && vm.ports().stream().limit(1).anyMatch(network::carries);
  }
}
