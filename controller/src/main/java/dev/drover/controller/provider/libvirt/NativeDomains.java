package dev.drover.controller.provider.libvirt;

import static dev.drover.controller.provider.libvirt.NativeCalls.call;
import static dev.drover.controller.provider.libvirt.NativeCalls.ifPresent;
import static dev.drover.controller.provider.libvirt.NativeCalls.run;
import static dev.drover.controller.provider.libvirt.NativeCalls.with;

import dev.drover.common.Failure;
import dev.drover.controller.provider.libvirt.NativeCalls.Use;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.libvirt.Connect;
import org.libvirt.Domain.InterfaceAddressesSource;
import org.libvirt.Domain.XMLFlags;
import org.libvirt.DomainInfo.DomainState;
import org.libvirt.LibvirtException;

/** The VMs of a {@link NativeHypervisor}. */
final class NativeDomains implements DomainApi {
  // The binding lacks these constants of libvirt's headers.
  private static final int METADATA_ELEMENT = 2;
  private static final int METADATA_DESCRIPTION = 0;
  private static final int AFFECT_LIVE = 1;
  private static final int AFFECT_CONFIG = 2;
  private static final int RESIZE_IN_BYTES = 1;
  private static final int UNDEFINE_SAVE_SNAPSHOTS_NVRAM_CHECKPOINTS = 1 | 2 | 4 | 16;

  private final Connect connection;

  NativeDomains(Connect connection) {
    this.connection = connection;
  }

  @Override
  public List<Domain> domains() {
    return Arrays.stream(call("list its VMs", () -> connection.listAllDomains(0)))
        .flatMap(handle -> ifPresent("describe a VM", () -> describe(handle)).stream())
        .toList();
  }

  @Override
  public Optional<Domain> domain(String name) {
    return ifPresent("describe " + name, () -> describe(connection.domainLookupByName(name)));
  }

  @Override
  public Optional<Domain> domain(UUID uuid) {
    return ifPresent(
        "describe a VM", () -> describe(connection.domainLookupByUUIDString(uuid.toString())));
  }

  private static Domain describe(org.libvirt.Domain handle) throws LibvirtException {
    try {
      Domain.State state = Domain.State.STOPPED;
      Optional<Xml> live = Optional.empty();
      if (handle.isActive() == 1) {
        boolean runs = handle.getInfo().state == DomainState.VIR_DOMAIN_RUNNING;
        state = runs ? Domain.State.RUNNING : Domain.State.PAUSED;
        live = Optional.of(Xml.parse(handle.getXMLDesc(0)));
      }
      // With its passwords, which defining it again would otherwise remove.
      Xml definition = Xml.parse(handle.getXMLDesc(XMLFlags.INACTIVE | XMLFlags.SECURE));
      return new Domain(definition, live, state, handle.getAutostart());
    } finally {
      handle.free();
    }
  }

  @Override
  public void defineDomain(Xml definition) {
    run("define the VM", () -> connection.domainDefineXML(definition.toString()).free());
  }

  @Override
  public void setMark(Mark mark) {
    String element = mark.alone().toString();
    onDomain(
        "mark the VM",
        mark.uuid(),
        vm ->
            vm.setMetadata(METADATA_ELEMENT, element, Mark.PREFIX, Mark.NAMESPACE, AFFECT_CONFIG));
  }

  @Override
  public void autostartDomain(UUID uuid, boolean autostart) {
    onDomain("set the VM's autostart", uuid, vm -> vm.setAutostart(autostart));
  }

  @Override
  public void describeDomain(UUID uuid, String description) {
    onDomain(
        "set the VM's description",
        uuid,
        vm -> vm.setMetadata(METADATA_DESCRIPTION, description, null, null, AFFECT_LIVE));
  }

  @Override
  public void attachDevice(UUID uuid, Xml device) {
    onDomain("plug a device in", uuid, vm -> vm.attachDeviceFlags(device.toString(), AFFECT_LIVE));
  }

  @Override
  public void growDisk(UUID uuid, String target, long capacity) {
    onDomain("grow the disk", uuid, vm -> vm.blockResize(target, capacity, RESIZE_IN_BYTES));
  }

  @Override
  public void shutDownDomain(UUID uuid) {
    onDomain(
        "shut the VM down",
        uuid,
        vm -> {
          try {
            vm.shutdown();
          } catch (LibvirtException e) {
            // It may be off, or on its way there, by now.
            if (vm.getInfo().state == DomainState.VIR_DOMAIN_RUNNING) {
              throw e;
            }
          }
        });
  }

  @Override
  public void startDomain(UUID uuid) {
    onDomain("start the VM", uuid, org.libvirt.Domain::create);
  }

  @Override
  public void stopDomain(UUID uuid) {
    onDomain(
        "stop the VM",
        uuid,
        vm -> {
          if (vm.isActive() == 1) {
            vm.destroy();
          }
        });
  }

  @Override
  public void undefineDomain(UUID uuid) {
    onDomain("remove the VM", uuid, vm -> vm.undefine(UNDEFINE_SAVE_SNAPSHOTS_NVRAM_CHECKPOINTS));
  }

  @Override
  public Optional<String> guestAddress(UUID uuid, String mac) {
    return addressFrom(InterfaceAddressesSource.VIR_DOMAIN_INTERFACE_ADDRESSES_SRC_LEASE, uuid, mac)
        .or(
            () ->
                addressFrom(
                    InterfaceAddressesSource.VIR_DOMAIN_INTERFACE_ADDRESSES_SRC_AGENT, uuid, mac))
        .or(
            () ->
                addressFrom(
                    InterfaceAddressesSource.VIR_DOMAIN_INTERFACE_ADDRESSES_SRC_ARP, uuid, mac));
  }

  private Optional<String> addressFrom(int source, UUID uuid, String mac) {
    List<org.libvirt.DomainInterface> interfaces = new ArrayList<>();
    try {
      onDomain(
          "ask for addresses", uuid, vm -> interfaces.addAll(vm.interfaceAddresses(source, 0)));
    } catch (Failure unknown) {
      // As from a guest that has no guest agent, or has not started it yet.
      return Optional.empty();
    }
    return interfaces.stream()
        .filter(found -> mac.equalsIgnoreCase(found.hwAddr))
        .flatMap(found -> found.addrs.stream())
        .map(found -> found.address)
        .filter(address -> address instanceof Inet4Address && !address.isLinkLocalAddress())
        .map(InetAddress::getHostAddress)
        .findFirst();
  }

  private void onDomain(String what, UUID uuid, Use<org.libvirt.Domain> use) {
    run(
        what,
        () ->
            with(
                connection.domainLookupByUUIDString(uuid.toString()),
                org.libvirt.Domain::free,
                use));
  }
}
