package dev.drover.controller.provider.libvirt;

import java.util.List;
import java.util.UUID;

/** The networks of a {@link Hypervisor}. */
interface NetworkApi {
  List<VirtualNetwork> networks();

  /** Refuses a name that a network with another UUID has. */
  void defineNetwork(Xml definition);

  /** Starts it now, and whenever the host boots. */
  void startNetwork(UUID uuid);

  void stopNetwork(UUID uuid);

  /** Adds a reservation to a running network, until it stops. */
  void reserve(UUID network, Reservation reservation);

  /** Takes a reservation from a running network, until it stops. */
  void release(UUID network, Reservation reservation);

  void removeNetwork(UUID uuid);
}
