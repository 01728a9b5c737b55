package dev.drover.controller.template;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** An IP address, and how many of its first bits name its network. */
record Network(BigInteger address, int prefix, int bits) {
  private static final Pattern FORM =
      Pattern.compile("([0-9a-fA-F.:]+)(?:/(?:([0-9]{1,3})|([0-9.]+)))?");

  /** What stands before the 32 bits of an IPv4 address that is mapped into IPv6. */
  private static final BigInteger MAPPED = BigInteger.valueOf(0xffff);

  /** Reads an address, which may have a prefix length or a netmask after a slash. */
  static Optional<Network> parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches() || !InetAddresses.isInetAddress(parts.group(1))) {
      return Optional.empty();
    }
    Network host = host(parts.group(1));
    if (parts.group(3) != null) {
      return IntStream.rangeClosed(0, host.bits)
          .mapToObj(host::withPrefix)
          .filter(network -> network.text(network.mask()).equals(parts.group(3)))
          .findFirst();
    }
    return Optional.of(
            parts.group(2) == null ? host : host.withPrefix(Integer.parseInt(parts.group(2))))
        .filter(network -> network.prefix <= network.bits);
  }

  /** Java takes a mapped address for the IPv4 address in it. */
  private static Network host(String text) {
    byte[] bytes = InetAddresses.forString(text).getAddress();
    BigInteger address = new BigInteger(1, bytes);
    return text.contains(":")
        ? new Network(bytes.length == 4 ? MAPPED.shiftLeft(32).or(address) : address, 128, 128)
        : new Network(address, 32, 32);
  }

  BigInteger size() {
    return BigInteger.ONE.shiftLeft(bits - prefix);
  }

  BigInteger mask() {
    return BigInteger.ONE.shiftLeft(bits).subtract(size());
  }

  BigInteger first() {
    return address.and(mask());
  }

  BigInteger last() {
    return first().add(size()).subtract(BigInteger.ONE);
  }

  /** The name under which DNS finds its host's name. */
  String reverseName() {
    return bits == 32
        ? String.join(".", Lists.reverse(Splitter.on('.').splitToList(text(address))))
            + ".in-addr.arpa."
        : String.join(
                ".", Lists.reverse(Splitter.fixedLength(1).splitToList("%032x".formatted(address))))
            + ".ip6.arpa.";
  }

  /** Any address of its family, as text. An IPv4 address within an IPv6 one keeps its dots. */
  String text(BigInteger any) {
    String dotted = InetAddresses.toAddrString(InetAddresses.fromInteger(any.intValue()));
    if (bits == 32) {
      return dotted;
    }
    if (any.shiftRight(32).equals(MAPPED)) {
      return "::ffff:" + dotted;
    }
    return any.bitLength() > 16 && any.bitLength() <= 32
        ? "::" + dotted
        : InetAddresses.toAddrString(InetAddresses.fromIPv6BigInteger(any));
  }

  String withLength(BigInteger any) {
    return text(any) + "/" + prefix;
  }

  private Network withPrefix(int length) {
    return new Network(address, length, bits);
  }
}
