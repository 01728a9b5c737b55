package dev.drover.agent.handler.service;

import dev.drover.agent.handler.OwnedFiles;
import dev.drover.agent.handler.Value;
import dev.drover.agent.handler.software.Distribution;
import dev.drover.agent.host.Host;
import dev.drover.proto.ServiceResource;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A unit as it was observed: what systemd says of it, and its files in {@code /etc}. */
public final class Unit {
  final UnitName name;
  final UnitStatus status;
  final Value file;
  final SortedMap<String, Value> dropIns = new TreeMap<>();
  final boolean enabled;
  final boolean stale;

  /** Why the unit is missing only until a reboot, if that may be so. */
  final Optional<String> staged;

  Unit(Host host, ServiceResource service, UnitStatus status, boolean enabled, boolean stale) {
    this.name = UnitName.of(service);
    this.status = status;
    this.file = OwnedFiles.observe(host, name.file());
    this.enabled = enabled;
    this.stale = stale;
    this.staged =
        status.isMissing() && !service.hasData()
            ? Distribution.stagedPackages(host)
            : Optional.empty();
    for (String dropIn : service.getDropInsMap().keySet()) {
      dropIns.put(dropIn, OwnedFiles.observe(host, name.dropIn(UnitName.dropInFile(dropIn))));
    }
  }

  boolean isMasked() {
    return status.isMasked() || file.satisfies(OwnedFiles.link("/dev/null"));
  }

  /** The name to give systemctl, which will not enable or mask a unit by an alias. */
  UnitName target(ServiceResource service) {
    return service.hasData() ? name : new UnitName(status.id());
  }
}
