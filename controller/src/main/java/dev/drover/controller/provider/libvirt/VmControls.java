package dev.drover.controller.provider.libvirt;

import static java.util.stream.Collectors.toSet;

import dev.drover.common.Failure;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.provider.Controls;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** The switches and the console of a VM of the site. */
record VmControls(Workshop workshop, SiteNode node, UUID uuid) implements Controls {
  static void requireUnpaused(Domain domain) {
    if (domain.state() == Domain.State.PAUSED) {
      throw new Failure(
          "the VM " + domain.name() + " is paused, by hand or for want of space in its pool",
          "see why with `virsh domstate --reason " + domain.name() + "`, then `virsh resume` it");
    }
  }

  @Override
  public boolean isOn() {
    return vm().domain().isOn();
  }

  @Override
  public void switchOn() {
    OwnedVm vm = vm();
    requireUnpaused(vm.domain());
    if (vm.domain().isOn()) {
      return;
    }
    if (!vm.mark().isIn(Mark.Phase.STARTED)) {
      throw new Failure(
          node.name() + " has not had its first boot, which only an apply can give it",
          "declare it with `state: running`, and run drover apply");
    }
    for (VirtualNetwork network : workshop.hypervisor().networking().networks()) {
      boolean own = Mark.read(network.definition(), workshop.site().name()).isPresent();
      if (own && !network.running() && network.carries(vm.domain())) {
        workshop.hypervisor().networking().startNetwork(network.uuid());
      }
    }
    workshop.hypervisor().compute().startDomain(uuid);
  }

  @Override
  public void pressPowerButton() {
    workshop.hypervisor().compute().shutDownDomain(uuid);
  }

  @Override
  public void cutPower() {
    workshop.hypervisor().compute().stopDomain(uuid);
  }

  /** What others have staged, in keys and devices that are not Drover's, does not count. */
  @Override
  public boolean needsRestart() {
    OwnedVm vm = vm();
    Domain domain = vm.domain();
    Xml definition = domain.definition();
    return domain
            .live()
            .filter(live -> !ownDevices(live).equals(ownDevices(definition)))
            .isPresent()
        || SettingEdits.wanted(node, vm).keySet().stream()
            .anyMatch(
                setting ->
                    setting
                        .readLive(domain)
                        .filter(now -> !now.equals(setting.read(definition)))
                        .isPresent());
  }

  @Override
  public List<String> consoleCommand() {
    if (!isOn()) {
      throw new Failure(
          node.name() + " is off",
          "start it with drover node start, or read its console with --log");
    }
    return List.of("virsh", "--connect=" + workshop.uri(), "console", uuid.toString());
  }

  @Override
  public List<String> consoleLog(int lines) {
    if (vm().isAdopted()) {
      throw new Failure(
          "Drover keeps no log of the console of " + node.name() + ", which it did not make",
          "leave out --log");
    }
    return workshop.logs().tail(node.name(), lines);
  }

  private Set<String> ownDevices(Xml domain) {
    List<String> macs = NicEdits.ownMacs(workshop.site().name(), node.name());
    return Stream.concat(
            Disks.dataOf(domain).keySet().stream(),
            Port.allOf(domain).stream().map(Port::mac).filter(macs::contains))
        .collect(toSet());
  }

  private OwnedVm vm() {
    return workshop
        .hypervisor()
        .compute()
        .domain(uuid)
        .flatMap(domain -> OwnedVm.of(domain, workshop.site().name()))
        .orElseThrow(() -> new Failure("the VM " + node.name() + " has gone", "run drover apply"));
  }
}
