package dev.drover.controller.provider.libvirt;

import dev.drover.common.Failure;
import java.util.Optional;
import java.util.UUID;

/**
 * A network as libvirt has it.
 *
 * @param definition what it will be at its next start
 * @param live what it is now, unless it is stopped
 */
record VirtualNetwork(Xml definition, Optional<Xml> live) {
  /** Someone else's network, which a VM can join only as it is. */
  static VirtualNetwork requireJoinable(String name, Optional<VirtualNetwork> found) {
    if (found.isEmpty()) {
      throw new Failure(
          "libvirt has no network named " + name,
          "let Drover make one: declare it under `networks` with a `cidr`, and list it in the"
              + " VM's `networks`");
    }
    if (!found.get().running()) {
      throw new Failure(
          "the network " + name + " is stopped, and is not this site's to start",
          "run `virsh net-start " + name + "` and `virsh net-autostart " + name + "`");
    }
    return found.get();
  }

  boolean running() {
    return live.isPresent();
  }

  Xml current() {
    return live.orElse(definition);
  }

  Optional<String> bridge() {
    return current().attribute("bridge", "name");
  }

  boolean carries(Port port) {
    return port.attachment().equals(Attachment.network(name()))
        || port.attachment().equals(new Attachment("bridge", bridge().orElse("")));
  }

  boolean carries(Domain domain) {
    return domain.ports().stream().anyMatch(this::carries);
  }

  String name() {
    return definition.text("name").orElseThrow();
  }

  UUID uuid() {
    return UUID.fromString(definition.text("uuid").orElseThrow());
  }
}
