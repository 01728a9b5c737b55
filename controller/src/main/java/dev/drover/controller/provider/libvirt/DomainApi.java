package dev.drover.controller.provider.libvirt;

import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The VMs of a {@link Hypervisor}. */
interface DomainApi {
  List<Domain> domains();

  Optional<Domain> domain(String name);

  Optional<Domain> domain(UUID uuid);

  /** Refuses a name that a VM with another UUID has. A running VM changes at its next start. */
  void defineDomain(Xml definition);

  void setMark(Mark mark);

  void autostartDomain(UUID uuid, boolean autostart);

  /** Of a running VM, until it stops. */
  void describeDomain(UUID uuid, String description);

  /** Into a running VM, until it stops. */
  void attachDevice(UUID uuid, Xml device);

  /** Of a running VM, whose guest is told. {@code target} is a name like vda. */
  void growDisk(UUID uuid, String target, long capacity);

  void startDomain(UUID uuid);

  /** Asks the guest, if it is on, and does not wait. */
  void shutDownDomain(UUID uuid);

  /** Cuts the power, if it is on. */
  void stopDomain(UUID uuid);

  /** Also removes its NVRAM and saved memory, but no disk. */
  void undefineDomain(UUID uuid);

  /** An interface's IPv4 address, by DHCP lease, guest agent or ARP. */
  Optional<String> guestAddress(UUID uuid, String mac);
}
