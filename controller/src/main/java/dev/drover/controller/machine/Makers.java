package dev.drover.controller.machine;

import dev.drover.controller.manifest.Site;
import dev.drover.controller.provider.Check;
import dev.drover.controller.provider.Provider;
import dev.drover.controller.provider.ProviderKind;
import dev.drover.controller.provider.Supplies;
import dev.drover.controller.provider.libvirt.Libvirt;
import dev.drover.controller.provider.lxd.Lxd;
import dev.drover.controller.provider.pxe.Netboot;
import dev.drover.controller.provider.pxe.PxeProvider;
import dev.drover.proto.Network;
import java.util.List;
import java.util.Optional;

/** The one place that opens and checks providers, and so names their implementations. */
final class Makers {
  private Makers() {}

  static Provider open(String address, Supplies supplies, Netboot netboot) {
    ProviderKind kind = ProviderKind.of(address);
    String value = kind.valueIn(address);
    return switch (kind) {
      case LIBVIRT -> Libvirt.open(value, supplies);
      case LXD -> Lxd.open(value, supplies);
      case PXE -> new PxeProvider(value, supplies, netboot);
    };
  }

  static List<Check> check(Site site, String provider) {
    dev.drover.proto.Provider declared = site.definition().getProvidersOrThrow(provider);
    if (declared.hasLibvirt()) {
      return Libvirt.check(
          declared.getLibvirt(), declared.getPool(), joinedNetworks(site, provider));
    }
    return declared.hasLxd() ? Lxd.check(declared) : List.of();
  }

  /** Checks the provider of a site that declares none. */
  static List<Check> checkDefault() {
    return Libvirt.check(Libvirt.DEFAULT_URI, Libvirt.DEFAULT_POOL, List.of());
  }

  private static List<String> joinedNetworks(Site site, String provider) {
    return site.nodes().stream()
        .filter(node -> node.provider().equals(Optional.of(provider)))
        .flatMap(node -> node.settings().getVm().getNetworksList().stream())
        .distinct()
        .filter(
            name ->
                site.definition().getNetworksOrThrow(name).getMode() == Network.Mode.MODE_EXISTING)
        .toList();
  }
}
