package dev.drover.controller.provider.libvirt;

import static dev.drover.controller.provider.libvirt.NativeCalls.call;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.Optional;
import java.util.function.Supplier;
import org.libvirt.CPUCompareResult;
import org.libvirt.Connect;
import org.libvirt.LibvirtException;

/** libvirt, through libvirt-java. Every handle is freed before the method that got it returns. */
final class NativeHypervisor implements Hypervisor {
  private final Connect connection;
  private final boolean isLocal;
  private final Supplier<Host> host = Suppliers.memoize(this::describeHost);

  NativeHypervisor(String uri) {
    connection = NativeCalls.connect(uri);
    isLocal = LocalHost.isAt(uri);
  }

  @Override
  public Host host() {
    return host.get();
  }

  private Host describeHost() {
    Xml capabilities = Xml.parse(call("describe its host", connection::getCapabilities));
    return Host.read(capabilities, this::hostCan);
  }

  private boolean hostCan(Xml cpu) {
    return call("examine its host's processor", () -> connection.compareCPU(cpu.toString()))
        != CPUCompareResult.VIR_CPU_COMPARE_INCOMPATIBLE;
  }

  @Override
  public ListMultimap<String, Subnet> hostSubnets() {
    return isLocal ? LocalHost.subnets() : ImmutableListMultimap.of();
  }

  @Override
  public Optional<Long> freeSpace(String folder) {
    return isLocal ? LocalHost.freeSpace(folder) : Optional.empty();
  }

  @Override
  public DomainApi compute() {
    return new NativeDomains(connection);
  }

  @Override
  public NetworkApi networking() {
    return new NativeNetworks(connection);
  }

  @Override
  public StorageApi storage() {
    return new NativeStorage(connection);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (LibvirtException alreadyBroken) {
      // Nothing is pending on a connection, so one that broke has nothing left to lose.
    }
  }
}
