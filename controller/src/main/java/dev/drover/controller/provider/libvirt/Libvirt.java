package dev.drover.controller.provider.libvirt;

import dev.drover.common.Failure;
import dev.drover.controller.provider.Check;
import dev.drover.controller.provider.Provider;
import dev.drover.controller.provider.Supplies;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The way in to libvirt. Its native library is loaded by the first call of a method here. */
public final class Libvirt {
  public static final String DEFAULT_URI = "qemu:///system";
  public static final String DEFAULT_POOL = "default";

  private Libvirt() {}

  public static Provider open(String uri, Supplies supplies) {
    return new LibvirtProvider(
        uri,
        connect(uri),
        supplies.site(),
        supplies.owner(),
        supplies.downloads(),
        supplies.bundles());
  }

  /**
   * Whether VMs can be made there. It stops at a failure that the later checks would share.
   *
   * @param networks those that VMs join, and that Drover does not make
   */
  public static List<Check> check(String uri, String pool, List<String> networks) {
    List<Check> checks = new ArrayList<>();
    try {
      checks.add(Check.ok("libvirt library", "version " + NativeCalls.load()));
    } catch (Failure failure) {
      return List.of(Check.failed("libvirt library", failure));
    }
    try (Hypervisor hypervisor = connect(uri)) {
      checks.add(Check.ok("libvirt connection", uri + " answers, and lets you make VMs"));
      checks.add(checkKvm(hypervisor.host()));
      checks.add(checkPool(hypervisor.storage().pools(), pool));
      networks.forEach(name -> checks.add(checkNetwork(hypervisor.networking().networks(), name)));
    } catch (Failure failure) {
      checks.add(Check.failed("libvirt connection", failure));
    }
    return checks;
  }

  private static Hypervisor connect(String uri) {
    if (uri.matches("[^?]*/session(\\?.*)?")) {
      throw new Failure(
          uri + " is a user's own libvirt, which cannot make networks",
          "use " + uri.replaceFirst("/session", "/system"));
    }
    return new NativeHypervisor(uri);
  }

  private static Check checkKvm(Host host) {
    return host.kvm()
        ? Check.ok("KVM", "usable for " + host.architecture() + " guests")
        : Check.warning(
            "KVM",
            "not usable, so VMs are emulated, which is slow",
            "turn on virtualization in the hypervisor's firmware (or nesting, if it is a VM)"
                + " and load the kvm module");
  }

  private static Check checkPool(List<Pool> pools, String name) {
    Optional<Pool> pool = pools.stream().filter(found -> found.name().equals(name)).findAny();
    try {
      pool.ifPresentOrElse(Pool::requireUsable, () -> Pool.requireMakeable(name, pools));
    } catch (Failure failure) {
      return Check.failed("pool " + name, failure);
    }
    return Check.ok(
        "pool " + name,
        pool.map(found -> "running at " + found.path())
            .orElse("missing; apply makes it at " + Pool.usualPath(name)));
  }

  /** Only a warning, as a VM that was taken over does without the network that it would join. */
  private static Check checkNetwork(List<VirtualNetwork> networks, String name) {
    try {
      VirtualNetwork.requireJoinable(
          name, networks.stream().filter(found -> found.name().equals(name)).findAny());
      return Check.ok("network " + name, "running");
    } catch (Failure failure) {
      return Check.warning("network " + name, failure.problem(), failure.nextStep());
    }
  }
}
