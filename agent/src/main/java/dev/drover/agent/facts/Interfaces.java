package dev.drover.agent.facts;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import dev.drover.proto.Facts;
import java.net.Inet4Address;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;

/** Lists the network interfaces that have an address, but for the loopback. */
final class Interfaces {
  private Interfaces() {}

  static Map<String, Facts.Interface> read() {
    Map<String, Facts.Interface> interfaces = new TreeMap<>();
    try {
      NetworkInterface.networkInterfaces()
          .filter(link -> !link.getName().equals("lo"))
          .forEach(link -> addTo(interfaces, link));
    } catch (SocketException noneIsConfigured) {
      return Map.of();
    }
    return interfaces;
  }

  private static void addTo(Map<String, Facts.Interface> interfaces, NetworkInterface link) {
    try {
      interfaces.put(link.getName(), describe(link));
    } catch (SocketException gone) {
      // Those of containers come and go all the time.
    }
  }

  private static Facts.Interface describe(NetworkInterface link) throws SocketException {
    Facts.Interface.Builder facts = Facts.Interface.newBuilder().setMtu(link.getMTU());
    byte[] mac = link.getHardwareAddress();
    if (mac != null) {
      facts.setMac(HexFormat.ofDelimiter(":").formatHex(mac));
    }
    // Java lists the addresses backwards, with the primary one last.
    for (InterfaceAddress address : Lists.reverse(link.getInterfaceAddresses())) {
      String scoped = InetAddresses.toAddrString(address.getAddress());
      String text = Splitter.on('%').splitToList(scoped).get(0);
      if (address.getAddress() instanceof Inet4Address) {
        facts.addIpv4(text).addIpv4Prefixes(address.getNetworkPrefixLength());
      } else {
        facts.addIpv6(text).addIpv6Prefixes(address.getNetworkPrefixLength());
      }
    }
    return facts.build();
  }
}
