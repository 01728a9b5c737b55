package dev.drover.controller.provider.libvirt;

import dev.drover.controller.seed.GuestInterface;
import dev.drover.proto.Network;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a network is like, whether a manifest or libvirt says so.
 *
 * @param mode as a manifest spells it
 * @param gateway the host's address, on a network that libvirt runs
 * @param dns name servers other than the gateway
 * @param boot the URL that machines are given to boot from
 */
record NetworkShape(
    String mode,
    Optional<Subnet> subnet,
    Optional<String> gateway,
    boolean dhcp,
    List<String> dns,
    Optional<String> domain,
    Optional<String> boot) {

  static NetworkShape declared(Network network, Optional<String> boot) {
    return new NetworkShape(
        network.getMode().name().substring("MODE_".length()).toLowerCase(Locale.ROOT),
        given(network.getCidr()).map(Subnet::parse),
        given(network.getGateway()),
        network.getDhcp(),
        network.getDnsList(),
        given(network.getDomain()),
        boot);
  }

  static NetworkShape read(Xml network) {
    Optional<Xml> ip = ipv4Of(network);
    String forward =
        network.find("forward").map(it -> it.attribute("mode").orElse("nat")).orElse("isolated");
    return new NetworkShape(
        forward.equals("route") ? "routed" : forward,
        ip.map(NetworkShape::subnetOf),
        ip.flatMap(range -> range.attribute("address")),
        ip.flatMap(range -> range.find("dhcp")).isPresent(),
        forwarders(network).stream().flatMap(it -> it.attribute("addr").stream()).toList(),
        network.attribute("domain", "name"),
        ip.flatMap(range -> range.attribute("dhcp/bootp", "file")));
  }

  static Optional<Xml> ipv4Of(Xml network) {
    return network.all("ip").stream()
        .filter(range -> range.attribute("family").orElse("ipv4").equals("ipv4"))
        .findFirst();
  }

  /** Not those for one domain, which a manifest cannot declare. */
  static List<Xml> forwarders(Xml network) {
    return network.all("dns/forwarder").stream()
        .filter(forwarder -> forwarder.attribute("domain").isEmpty())
        .toList();
  }

  private static Subnet subnetOf(Xml ip) {
    String address = ip.attribute("address").orElseThrow();
    return ip.attribute("netmask")
        .map(netmask -> Subnet.around(address, netmask))
        .orElseGet(
            () -> Subnet.around(address, Integer.parseInt(ip.attribute("prefix").orElse("24"))));
  }

  boolean isMadeByDrover() {
    return Set.of("nat", "routed", "isolated").contains(mode);
  }

  /** The addresses of someone else's network, as {@code actual} has them, with these overrides. */
  NetworkShape over(NetworkShape actual) {
    return new NetworkShape(
        actual.mode,
        actual.subnet.or(() -> subnet),
        gateway.or(() -> actual.gateway),
        dhcp,
        dns,
        domain.or(() -> actual.domain),
        actual.boot);
  }

  GuestInterface.Static addressing(String address) {
    return new GuestInterface.Static(
        address,
        subnet.orElseThrow().prefixLength(),
        gateway.filter(router -> !mode.equals("isolated")),
        dns.isEmpty() ? gateway.stream().toList() : dns,
        domain);
  }

  SortedMap<String, String> fields() {
    SortedMap<String, String> fields = new TreeMap<>();
    fields.put("mode", mode);
    fields.put("dhcp", String.valueOf(dhcp));
    subnet.ifPresent(value -> fields.put("cidr", value.toString()));
    gateway.ifPresent(value -> fields.put("gateway", value));
    given(String.join(", ", dns)).ifPresent(value -> fields.put(Mark.DNS, value));
    domain.ifPresent(value -> fields.put(Mark.DOMAIN, value));
    boot.ifPresent(value -> fields.put(Mark.BOOT, value));
    return fields;
  }

  /** The declared fields that {@code actual} does not have so. */
  SortedMap<String, String> fieldsUnlike(NetworkShape actual) {
    SortedMap<String, String> differing = fields();
    differing.entrySet().removeAll(actual.fields().entrySet());
    return differing;
  }

  boolean hasAddressesOf(NetworkShape other) {
    return subnet.equals(other.subnet) && gateway.equals(other.gateway);
  }

  Xml definition(String name, Mark mark) {
    Xml network = Xml.root("network");
    network.add("name").setText(name);
    network.add("uuid").setText(mark.uuid());
    mark.addTo(network);
    writeTo(network);
    return network;
  }

  /** Changes in a definition only what differs, so that what others added to it stays. */
  void writeTo(Xml network) {
    NetworkShape actual = read(network);
    if (!mode.equals(actual.mode)) {
      network.removeAll("forward");
      if (!mode.equals("isolated")) {
        network.add("forward").set("mode", mode.equals("routed") ? "route" : mode);
      }
    }
    if (domain.isPresent() && !domain.equals(actual.domain)) {
      network.child("domain").set("name", domain.get()).set("localOnly", "yes");
    }
    if (!dns.isEmpty() && !dns.equals(actual.dns)) {
      forwarders(network).forEach(Xml::remove);
      dns.forEach(server -> network.child("dns").add("forwarder").set("addr", server));
    }
    if (!hasAddressesOf(actual) || dhcp != actual.dhcp) {
      writeAddresses(ipv4Of(network).orElseGet(() -> network.add("ip")));
    }
    boot.ifPresent(
        url -> ipv4Of(network).orElseThrow().child("dhcp").child("bootp").set("file", url));
  }

  private void writeAddresses(Xml ip) {
    Subnet range = subnet.orElseThrow();
    String host = gateway.orElseThrow();
    ip.unset("netmask").set("address", host).set("prefix", range.prefixLength());
    ip.removeAll(dhcp ? "dhcp/range" : "dhcp");
    if (dhcp) {
      for (List<String> ends : range.rangesWithout(host)) {
        ip.child("dhcp").add("range").set("start", ends.get(0)).set("end", ends.get(1));
      }
    }
  }

  private static Optional<String> given(String value) {
    return Optional.of(value).filter(text -> !text.isEmpty());
  }
}
