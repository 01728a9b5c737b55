package dev.drover.agent.facts;

import com.google.common.base.Suppliers;
import dev.drover.agent.host.Command;
import dev.drover.agent.host.Host;
import dev.drover.agent.host.HostFailure;
import dev.drover.proto.Facts;
import java.util.function.Supplier;

/** Gathers this machine's facts. What only a reboot can change is gathered once. */
public final class MachineFacts implements Supplier<Facts> {
  private final Host host;
  private final Hardware hardware;
  private final Supplier<Facts> sinceBoot = Suppliers.memoize(this::gatherOnce);

  public MachineFacts(Host host) {
    this.host = host;
    hardware = new Hardware(host);
  }

  @Override
  public Facts get() {
    String hostname = textOf("/proc/sys/kernel/hostname").strip();
    Facts.Builder facts =
        sinceBoot.get().toBuilder()
            .setHostname(hostname)
            .setFqdn(HostsFile.fullName(hostname, textOf("/etc/hosts")))
            .setMachineId(textOf("/etc/machine-id").strip())
            .setOs(OsRelease.read(host))
            .putAllInterfaces(Interfaces.read())
            .putAllDisks(hardware.disks());
    facts.setDefaultIpv4(DefaultRoutes.ipv4(textOf("/proc/net/route"), facts.getInterfacesMap()));
    facts.setDefaultIpv6(
        DefaultRoutes.ipv6(textOf("/proc/net/ipv6_route"), facts.getInterfacesMap()));
    return facts.build();
  }

  /** A node whose file cannot be read, such as a huge list of blocked hosts, must still answer. */
  private String textOf(String path) {
    try {
      return host.readText(path).orElse("");
    } catch (HostFailure unreadable) {
      return "";
    }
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
