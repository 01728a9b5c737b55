package dev.drover.controller.provider.libvirt;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The optional fields that Drover gave a network, and that have left the manifest. The network's
 * mark notes what each was set to, so one that someone else has set or changed stays.
 */
record Leftovers(Map<String, String> fields) {
  private static final List<String> OPTIONAL = List.of(Mark.DNS, Mark.DOMAIN, Mark.BOOT);

  static Leftovers of(Mark mark, NetworkShape declared) {
    return new Leftovers(
        Maps.filterKeys(
            mark.notes(), key -> OPTIONAL.contains(key) && !declared.fields().containsKey(key)));
  }

  /** Notes the optional ones among these fields, in place of any that were noted before. */
  static Mark note(Mark mark, Map<String, String> fields) {
    Mark noted = mark;
    for (String key : OPTIONAL) {
      noted = fields.containsKey(key) ? noted.with(key, fields.get(key)) : noted.without(key);
    }
    return noted;
  }

  /** Those that the network still has. */
  Map<String, String> in(NetworkShape network) {
    return Maps.difference(fields, network.fields()).entriesInCommon();
  }

  void removeFrom(Xml network) {
    Set<String> present = in(NetworkShape.read(network)).keySet();
    if (present.contains(Mark.DNS)) {
      NetworkShape.forwarders(network).forEach(Xml::remove);
    }
    if (present.contains(Mark.DOMAIN)) {
      network.removeAll("domain");
    }
    if (present.contains(Mark.BOOT)) {
      NetworkShape.ipv4Of(network).orElseThrow().removeAll("dhcp/bootp");
    }
  }
}
