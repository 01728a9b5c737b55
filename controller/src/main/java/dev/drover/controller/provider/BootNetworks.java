package dev.drover.controller.provider;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.net.HostAndPort;
import dev.drover.controller.manifest.schema.Cidr;
import dev.drover.proto.Manifest;
import dev.drover.proto.Network;
import dev.drover.proto.Provider;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The networks whose DHCP server Drover points at a boot address of the site. */
public final class BootNetworks {
  private static final Set<Network.Mode> MADE =
      Set.of(Network.Mode.MODE_NAT, Network.Mode.MODE_ROUTED, Network.Mode.MODE_ISOLATED);

  private BootNetworks() {}

  /** The boot address on each libvirt network that Drover makes, and that has one among its own. */
  public static SortedMap<String, String> of(Manifest site) {
    SortedMap<String, String> addresses = new TreeMap<>();
    for (Map.Entry<String, Network> network : site.getNetworksMap().entrySet()) {
      if (!site.getProvidersOrThrow(network.getValue().getProvider()).hasLibvirt()) {
        continue;
      }
      site.getProvidersMap().values().stream()
          .filter(provider -> provider.hasPxe() && holds(network.getValue(), provider.getPxe()))
          .findFirst()
          .ifPresent(provider -> addresses.put(network.getKey(), provider.getPxe()));
    }
    return addresses;
  }

  /** The providers of the networks on which the machines of {@code used} boot. */
  public static Stream<Provider> providersFor(Manifest site, Stream<Provider> used) {
    Set<String> bootAddresses = used.map(Provider::getPxe).collect(toSet());
    return Maps.filterValues(of(site), bootAddresses::contains).keySet().stream()
        .map(network -> site.getProvidersOrThrow(site.getNetworksOrThrow(network).getProvider()));
  }

  private static boolean holds(Network network, String bootAddress) {
    Optional<Cidr> cidr = Cidr.parse(network.getCidr());
    return MADE.contains(network.getMode())
        && network.getDhcp()
        && cidr.isPresent()
        && Cidr.address(HostAndPort.fromString(bootAddress).getHost())
            .filter(cidr.get()::hasHost)
            .isPresent();
  }
}
