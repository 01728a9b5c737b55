package dev.drover.controller.provider.libvirt;

import static dev.drover.controller.provider.libvirt.NativeCalls.ifPresent;
import static dev.drover.controller.provider.libvirt.NativeCalls.names;
import static dev.drover.controller.provider.libvirt.NativeCalls.run;
import static dev.drover.controller.provider.libvirt.NativeCalls.with;

import dev.drover.controller.provider.libvirt.NativeCalls.Use;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.libvirt.Connect;
import org.libvirt.Error.ErrorNumber;
import org.libvirt.LibvirtException;
import org.libvirt.Network;

/** The networks of a {@link NativeHypervisor}. */
final class NativeNetworks implements NetworkApi {
  // The binding lacks this constant of libvirt's headers.
  private static final int NETWORK_XML_INACTIVE = 1;

  private final Connect connection;

  NativeNetworks(Connect connection) {
    this.connection = connection;
  }

  @Override
  public List<VirtualNetwork> networks() {
    return names("list its networks", connection::listNetworks, connection::listDefinedNetworks)
        .stream()
        .flatMap(name -> ifPresent("describe " + name, () -> describeNetwork(name)).stream())
        .toList();
  }

  private VirtualNetwork describeNetwork(String name) throws LibvirtException {
    Network handle = connection.networkLookupByName(name);
    try {
      Optional<Xml> live =
          handle.isActive() == 1 ? Optional.of(Xml.parse(handle.getXMLDesc(0))) : Optional.empty();
      return new VirtualNetwork(Xml.parse(lastingDefinition(handle)), live);
    } finally {
      handle.free();
    }
  }

  private static String lastingDefinition(Network handle) throws LibvirtException {
    try {
      return handle.getXMLDesc(NETWORK_XML_INACTIVE);
    } catch (LibvirtException e) {
      // Not every driver tells it apart from the running one.
      if (e.getError().getCode() != ErrorNumber.VIR_ERR_INVALID_ARG) {
        throw e;
      }
      return handle.getXMLDesc(0);
    }
  }

  @Override
  public void defineNetwork(Xml definition) {
    run("define the network", () -> connection.networkDefineXML(definition.toString()).free());
  }

  @Override
  public void startNetwork(UUID uuid) {
    onNetwork(
        "start the network",
        uuid,
        network -> {
          network.setAutostart(true);
          network.create();
        });
  }

  @Override
  public void stopNetwork(UUID uuid) {
    onNetwork("stop the network", uuid, Network::destroy);
  }

  @Override
  public void reserve(UUID network, Reservation reservation) {
    onNetwork(
        "reserve an address",
        network,
        it -> NetworkUpdates.change(it, NetworkUpdates.ADD_LAST, reservation));
  }

  @Override
  public void release(UUID network, Reservation reservation) {
    onNetwork(
        "release an address",
        network,
        it -> NetworkUpdates.change(it, NetworkUpdates.DELETE, reservation));
  }

  @Override
  public void removeNetwork(UUID uuid) {
    onNetwork(
        "remove the network",
        uuid,
        network -> {
          if (network.isActive() == 1) {
            network.destroy();
          }
          network.undefine();
        });
  }

  private void onNetwork(String what, UUID uuid, Use<Network> use) {
    run(
        what,
        () -> with(connection.networkLookupByUUIDString(uuid.toString()), Network::free, use));
  }
}
