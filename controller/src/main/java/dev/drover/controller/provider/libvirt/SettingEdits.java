package dev.drover.controller.provider.libvirt;

import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineChange.Action;
import dev.drover.proto.Vm;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Brings a VM's plain settings to what its node declares. */
final class SettingEdits {
  private final Hypervisor hypervisor;
  private final SiteNode node;
  private final Vm declared;
  private final Alteration alteration;
  private final OwnedVm vm;
  private final Fields atOnce = new Fields();
  private final Fields atRestart = new Fields();

  /** The two sides of a line of the plan. */
  private record Fields(Map<String, String> before, Map<String, String> after) {
    Fields() {
      this(new TreeMap<>(), new TreeMap<>());
    }

    void put(String key, String from, String to) {
      before.put(key, from);
      after.put(key, to);
    }

    Optional<MachineChange> as(Action action, String node) {
      return Optional.of(MachineChange.of(action, "vm:" + node).from(before).to(after))
          .filter(change -> !after.isEmpty());
    }
  }

  SettingEdits(Hypervisor hypervisor, SiteNode node, Alteration alteration) {
    this.hypervisor = hypervisor;
    this.node = node;
    this.declared = node.settings().getVm();
    this.alteration = alteration;
    this.vm = alteration.vm();
  }

  /** The value of each setting that the node has a say in. */
  static SortedMap<Setting, String> wanted(SiteNode node, OwnedVm vm) {
    Vm declared = node.settings().getVm();
    boolean usesKvm =
        declared.getAccel() == Vm.Accel.ACCEL_AUTO
            ? vm.domain().usesKvm()
            : declared.getAccel() == Vm.Accel.ACCEL_KVM;
    SortedMap<Setting, String> wanted = new TreeMap<>();
    for (Setting setting : Setting.values()) {
      if (vm.follows(node, setting.key())) {
        setting.declared(declared, usesKvm).ifPresent(value -> wanted.put(setting, value));
      }
    }
    return wanted;
  }

  void plan() {
    boolean stagesMore = false;
    for (Map.Entry<Setting, String> each : wanted(node, vm).entrySet()) {
      Setting setting = each.getKey();
      String wanted = each.getValue();
      String defined = setting.read(alteration.definition());
      String now = alteration.live().flatMap(on -> setting.readLive(vm.domain())).orElse(wanted);
      if (!defined.equals(wanted)) {
        redefine(setting, defined);
      }
      if (!now.equals(wanted)) {
        atRestart.put(setting.key(), now, wanted);
        stagesMore |= !defined.equals(wanted);
      } else if (!defined.equals(wanted)) {
        atOnce.put(setting.key(), defined, wanted);
      }
    }
    planAutostart();
    planDescription();
    atOnce.as(Action.UPDATE, node.name()).ifPresent(alteration::list);
    atRestart
        .as(stagesMore ? Action.UPDATE : Action.WAIT, node.name())
        .ifPresent(alteration::listForRestart);
  }

  private void redefine(Setting setting, String defined) {
    Hardware hardware = new Hardware(declared, hypervisor.host(), List.of());
    hardware.requirePossible();
    if (defined.equals(Setting.UEFI)) {
      alteration.note(Mark.NVRAM, "left");
    }
    alteration.rewrite(domain -> setting.write(domain, hardware));
  }

  private void planAutostart() {
    boolean wanted = declared.getAutostart();
    if (vm.follows(node, "autostart") && vm.domain().autostart() != wanted) {
      atOnce.put("autostart", String.valueOf(!wanted), String.valueOf(wanted));
      alteration.complete(() -> hypervisor.compute().autostartDomain(vm.mark().uuid(), wanted));
    }
  }

  private void planDescription() {
    String wanted = declared.getDescription();
    String defined = alteration.definition().text("description").orElse("").strip();
    if (declared.hasDescription() && !defined.equals(wanted.strip())) {
      atOnce.put("description", defined, wanted.strip());
      if (alteration.live().isPresent()) {
        // Before the definition, by which alone the next plan tells that this is done.
        alteration.prepare(() -> hypervisor.compute().describeDomain(vm.mark().uuid(), wanted));
      }
      alteration.rewrite(domain -> domain.child("description").setText(wanted));
    }
  }
}
