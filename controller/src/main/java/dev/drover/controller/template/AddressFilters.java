package dev.drover.controller.template;

import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The filters of {@code ansible.utils} for IP addresses, with their common queries. */
final class AddressFilters {
  private static final String QUERIES =
      "address, bool, broadcast, host, net, netmask, network, network/prefix, prefix, revdns, subnet or version";

  private AddressFilters() {}

  static void addTo(Builtins filters) {
    filters.add("ipaddr", "query?", call -> ask(call, network -> true));
    filters.add("ipv4", "query?", call -> ask(call, network -> network.bits() == 32));
    filters.add("ipv6", "query?", call -> ask(call, network -> network.bits() != 32));
    filters.add("ipwrap", "", call -> wrap(call.value()));
  }

  /** Of a list, the items that have no answer are left out. */
  private static Object ask(Call call, Predicate<Network> family) {
    String query = call.text("query", "");
    UnaryOperator<Object> asking =
        value ->
            Network.parse(textOf(value))
                .filter(family)
                .map(network -> answer(query, network, textOf(value)))
                .orElse(false);
    return call.value() instanceof List<?> list
        ? list.stream().map(asking).filter(Values::isTrue).toList()
        : asking.apply(call.value());
  }

  /** Ansible would read a number as an address, which is seldom what was meant. */
  private static String textOf(Object value) {
    String text = Printer.output(value);
    if (text.matches("[0-9]+(?:/[0-9]+)?")) {
      throw new Mistake("`ipaddr` got a number", "write the address with dots or colons");
    }
    return text;
  }

  private static Object answer(String query, Network network, String written) {
    BigInteger address = network.address();
    boolean single = network.prefix() == network.bits();
    boolean isHost = !address.equals(network.first()) || network.prefix() >= network.bits() - 1;
    return switch (query) {
      case "" -> written.contains("/") ? network.withLength(address) : network.text(address);
      case "bool" -> true;
      case "address" -> isHost || network.bits() != 32 ? network.text(address) : None.NONE;
      case "host" -> isHost ? network.withLength(address) : None.NONE;
      case "net" ->
          !single && address.equals(network.first()) ? network.withLength(address) : None.NONE;
      case "network" -> network.text(network.first());
      case "subnet", "network/prefix" -> network.withLength(network.first());
      case "netmask" -> network.text(network.mask());
      case "broadcast" ->
          network.prefix() < network.bits() - 1 ? network.text(network.last()) : None.NONE;
      case "prefix" -> (long) network.prefix();
      case "version" -> network.bits() == 32 ? 4L : 6L;
      case "revdns" -> network.reverseName();
      default ->
          single && isIndex(query)
              ? answer("", network, written)
              : byIndexOrRange(query, network, written);
    };
  }

  private static Object byIndexOrRange(String query, Network network, String written) {
    if (isIndex(query)) {
      BigInteger index = new BigInteger(query);
      BigInteger offset = index.signum() < 0 ? index.add(network.size()) : index;
      boolean within = offset.signum() >= 0 && offset.compareTo(network.size()) < 0;
      return within ? network.withLength(network.first().add(offset)) : false;
    }
    Network range =
        Network.parse(query)
            .orElseThrow(
                () ->
                    new Mistake(
                        "Drover's `ipaddr` has no such query",
                        query,
                        "use an index, a range, " + QUERIES));
    boolean within =
        range.bits() == network.bits()
            && range.first().compareTo(network.first()) <= 0
            && range.last().compareTo(network.last()) >= 0;
    return within ? written : None.NONE;
  }

  private static boolean isIndex(String query) {
    return query.matches("-?[0-9]{1,39}");
  }

  /** An IPv6 address in brackets, as URLs need it. Anything else stays as it is. */
  private static Object wrap(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(AddressFilters::wrap).toList();
    }
    if (value instanceof String text && text.contains(":")) {
      String address = text.replaceFirst("/[0-9]+\\z", "");
      if (InetAddresses.isInetAddress(address)) {
        return "[" + address + "]" + text.substring(address.length());
      }
    }
    return value;
  }
}
