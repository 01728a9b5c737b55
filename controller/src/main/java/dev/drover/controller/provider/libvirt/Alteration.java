package dev.drover.controller.provider.libvirt;

import dev.drover.common.Failure;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineChange.Action;
import dev.drover.proto.Impact;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The edits to one VM, collected while it is planned and then made in an order that a kill cannot
 * spoil: the guest's chores are noted first, a volume exists before the definition names it, and
 * the running VM gets nothing that its next start would lose.
 */
final class Alteration {
  private final OwnedVm vm;
  private final Optional<Xml> live;
  private final List<MachineChange> changes = new ArrayList<>();
  private final List<Runnable> preparations = new ArrayList<>();
  private final List<Consumer<Xml>> rewrites = new ArrayList<>();
  private final List<Runnable> completions = new ArrayList<>();
  private Mark mark;
  private long freeSlots;

  /**
   * @param staysOn whether the VM runs while it is edited
   */
  Alteration(OwnedVm vm, boolean staysOn) {
    this.vm = vm;
    live = vm.domain().live().filter(shape -> staysOn);
    mark = vm.mark();
    freeSlots = live.map(Hardware::freeSlots).orElse(0L);
  }

  OwnedVm vm() {
    return vm;
  }

  Xml definition() {
    return vm.domain().definition();
  }

  /** Empty if the VM will be off. */
  Optional<Xml> live() {
    return live;
  }

  /** As it will be after the edits. */
  Mark mark() {
    return mark;
  }

  List<MachineChange> changes() {
    return List.copyOf(changes);
  }

  /** Lists a change that takes effect with no restart. */
  void list(MachineChange change) {
    changes.add(change.on(vm.node()).with(Impact.IMPACT_LIVE));
  }

  void listForRestart(MachineChange change) {
    changes.add(change.on(vm.node()).with(Impact.IMPACT_RESTART));
  }

  void note(String key, String value) {
    mark = mark.with(key, value);
  }

  void enter(Mark.Phase phase) {
    mark = mark.in(phase);
  }

  /** A VM that has never run learns all from its seed. */
  void owe(String chore) {
    if (!mark.isIn(Mark.Phase.DORMANT)) {
      mark = Chores.adding(mark, chore);
    }
  }

  void prepare(Runnable work) {
    preparations.add(work);
  }

  void rewrite(Consumer<Xml> edit) {
    rewrites.add(edit);
  }

  void complete(Runnable work) {
    completions.add(work);
  }

  /**
   * Adds a device to the definition and, if it has a slot for it, to the running VM.
   *
   * @param has whether a definition has the device
   * @param addTo adds the device to a {@code devices} element
   * @return whether the guest will see it with no restart
   */
  boolean plug(
      Hypervisor hypervisor,
      String id,
      Map<String, String> fields,
      Predicate<Xml> has,
      Consumer<Xml> addTo) {
    boolean isDefined = has.test(definition());
    if (!isDefined) {
      rewrite(domain -> addTo.accept(domain.child("devices")));
    }
    if (live.isPresent() && !has.test(live.get())) {
      if (freeSlots == 0) {
        listForRestart(MachineChange.of(isDefined ? Action.WAIT : Action.CREATE, id).to(fields));
        return false;
      }
      freeSlots--;
      Xml alone = Xml.root("devices");
      addTo.accept(alone);
      complete(() -> hypervisor.compute().attachDevice(mark.uuid(), alone.firstChild()));
    }
    list(MachineChange.of(Action.CREATE, id).to(fields));
    return true;
  }

  /** Takes a device from the definition only: pulled from a running VM, it might be in use. */
  void unplug(String id, Function<Xml, Optional<Xml>> device) {
    boolean isDefined = device.apply(definition()).isPresent();
    MachineChange change =
        MachineChange.of(isDefined ? Action.UPDATE : Action.WAIT, id)
            .from(Map.of("attached", "true"))
            .to(Map.of("attached", "false"));
    if (isDefined) {
      rewrite(domain -> device.apply(domain).ifPresent(Xml::remove));
    }
    if (live.flatMap(device).isPresent()) {
      listForRestart(change);
    } else if (isDefined) {
      list(change);
    }
  }

  void carryOut(Hypervisor hypervisor) {
    if (!mark.equals(vm.mark())) {
      hypervisor.compute().setMark(mark);
    }
    preparations.forEach(Runnable::run);
    if (!rewrites.isEmpty()) {
      // Read again, so that what others have added since the plan stays too.
      Xml definition =
          hypervisor
              .compute()
              .domain(mark.uuid())
              .orElseThrow(() -> new Failure("the VM " + vm.node() + " has gone", "apply again"))
              .definition();
      rewrites.forEach(edit -> edit.accept(definition));
      hypervisor.compute().defineDomain(definition);
    }
    completions.forEach(Runnable::run);
  }
}
