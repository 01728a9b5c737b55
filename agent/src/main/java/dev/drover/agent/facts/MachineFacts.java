package dev.drover.agent.facts;

import com.google.common.base.Suppliers;
import dev.drover.agent.host.Command;
import dev.drover.agent.host.Host;
import dev.drover.proto.Facts;
import java.util.function.Supplier;

/** Gathers this machine's facts. What only a reboot can change is gathered once. */
public final class MachineFacts implements Supplier<Facts> {
  private final Host host;
  private final Readings readings;
  private final Hardware hardware;
  private final Supplier<Facts> sinceBoot = Suppliers.memoize(this::gatherOnce);

  public MachineFacts(Host host) {
    this.host = host;
    readings = new Readings(host);
    hardware = new Hardware(readings);
  }

  @Override
  public Facts get() {
    String hostname = readings.textOf("/proc/sys/kernel/hostname");
    Facts.Builder facts =
        sinceBoot.get().toBuilder()
            .setHostname(hostname)
            .setFqdn(HostsFile.fullName(hostname, readings.textOf("/etc/hosts")))
            .setMachineId(readings.textOf("/etc/machine-id"))
            .setOs(OsRelease.read(host))
            .putAllInterfaces(Interfaces.read())
            .putAllDisks(hardware.disks());
    facts.setDefaultIpv4(
        DefaultRoutes.ipv4(readings.textOf("/proc/net/route"), facts.getInterfacesMap()));
    facts.setDefaultIpv6(
        DefaultRoutes.ipv6(readings.textOf("/proc/net/ipv6_route"), facts.getInterfacesMap()));
    return facts.build();
  }

  private Facts gatherOnce() {
    return hardware
        .describe(Facts.newBuilder())
        .setArch(firstLineOf("uname", "-m"))
        .setKernel(System.getProperty("os.version"))
        .setVirtualization(firstLineOf("systemd-detect-virt"))
        .build();
  }

  /** The status is no guide: systemd-detect-virt fails when it prints {@code none}. */
  private String firstLineOf(String... command) {
    return host.run(Command.query(command)).stdout().lines().findFirst().orElse("");
  }
}
