package dev.drover.controller.manifest;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Longs;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.layer.Layer;
import dev.drover.controller.manifest.layer.Merger;
import dev.drover.controller.manifest.layer.Part;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Problems;
import dev.drover.controller.manifest.render.Renderer;
import dev.drover.controller.manifest.render.Truth;
import dev.drover.controller.manifest.schema.Cidr;
import dev.drover.controller.manifest.schema.Decoder;
import dev.drover.controller.manifest.schema.Shape;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Pending;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.Scope;
import dev.drover.controller.template.Unknown;
import dev.drover.proto.Node;
import dev.drover.proto.Ssh;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Settles each node's machine, from variables alone. */
final class Machines {
  private static final Shape SHAPE = Shape.of(Node.getDescriptor());
  private static final int MAX_ADDRESS_CHAIN = 20;

  private final Scopes scopes;
  private final Scopes.Surroundings surroundings;
  private final Inputs inputs;
  private final Problems problems;
  private final Map<String, Object> addresses = new HashMap<>();
  private final List<String> addressesUnderWay = new ArrayList<>();
  private final Map<Start, Node.Builder> starts = new HashMap<>();

  /** What a range counts one setting up from. */
  private record Start(Member first, String key) {}

  Machines(Roster roster, Scopes scopes, Scope secrets, Inputs inputs, Problems problems) {
    this.scopes = scopes;
    this.surroundings =
        new Scopes.Surroundings(
            roster,
            this::addressOf,
            member -> Optional.empty(),
            member -> Ssh.getDefaultInstance(),
            secrets);
    this.inputs = inputs;
    this.problems = problems;
  }

  /** The nodes and their addresses, as far as the manifest gives them. */
  Scopes.Surroundings surroundings() {
    return surroundings;
  }

  Machine settle(Member member) {
    Machine machine = settle(member, key -> !key.equals("probes"), problems);
    Renderer renderer = scopes.ofNode(member, surroundings, problems);
    machine
        .settings()
        .putAllProbes(new NodeProbes(member.layers(), renderer, inputs, problems).toAsk());
    return machine;
  }

  private Machine settle(Member member, Predicate<String> keys, Problems found) {
    int reports = found.reports();
    Renderer renderer = scopes.ofNode(member, surroundings, found);
    Function<Layer, Truth> conditions = member.layers().conditions(renderer);
    List<Part> parts = new ArrayList<>();
    for (Layer layer : member.layers().all()) {
      Mapping settings = layer.settings().only(keys);
      if (!settings.names().isEmpty()) {
        parts.add(new Part(whatCounts(settings, conditions.apply(layer)), layer, renderer));
      }
    }
    Value merged =
        parts.isEmpty()
            ? Mapping.empty(member.position())
            : new Merger(member.layers(), Merger.Arbiter.LAST).message(SHAPE, parts);
    Mapping tree = Mapping.expect(merged, "a node", found).at(member.position());
    if (found.reports() == reports) {
      tree.entries().forEach(entry -> renderer.requireKnown(entry.value(), entry.key().describe()));
    }
    Machine machine = new Machine(member, Node.newBuilder(), tree);
    Decoder.ofWhole(inputs, found).decode(SHAPE, tree, machine.settings());
    member.range().ifPresent(range -> countUp(machine, range));
    return machine;
  }

  private static Mapping whatCounts(Mapping settings, Truth counts) {
    if (counts != Truth.UNKNOWN) {
      return counts == Truth.TRUE ? settings : Mapping.empty(settings.position());
    }
    return new Mapping(
        settings.entries().stream()
            .map(entry -> new Mapping.Entry(entry.key(), new Pending(entry.key().position())))
            .toList(),
        settings.position());
  }

  private void countUp(Machine machine, Member.InRange range) {
    Node.Builder settings = machine.settings();
    if (settings.hasAddress()
        && repeatsFirst(machine, range, "address", Node.Builder::getAddress)) {
      Cidr.address(settings.getAddress())
          .flatMap(address -> Cidr.plus(address, range.offset()))
          .ifPresent(address -> settings.setAddress(InetAddresses.toAddrString(address)));
    }
    if (settings.hasMac() && repeatsFirst(machine, range, "mac", Node.Builder::getMac)) {
      long mac = Long.parseLong(settings.getMac().replace(":", ""), 16) + range.offset();
      settings.setMac(HexFormat.ofDelimiter(":").formatHex(Longs.toByteArray(mac), 2, 8));
    }
  }

  /** A template that already gives each member its own value is not counted up as well. */
  private boolean repeatsFirst(
      Machine machine, Member.InRange range, String key, Function<Node.Builder, String> value) {
    if (range.offset() == 0
        || machine.member().own().filter(own -> own.settings().has(key)).isPresent()) {
      return false;
    }
    Start start = new Start(range.first(), key);
    Node.Builder first = starts.get(start);
    if (first == null) {
      first = settle(range.first(), key::equals, new Problems()).settings();
      starts.put(start, first);
    }
    return value.apply(first).equals(value.apply(machine.settings()));
  }

  private Object addressOf(Member member) {
    Object address = addresses.get(member.name());
    if (address != null) {
      return address;
    }
    if (addressesUnderWay.contains(member.name()) || addressesUnderWay.size() > MAX_ADDRESS_CHAIN) {
      throw new ManifestException(
          member.position(),
          "addresses depend on each other: "
              + String.join(" -> ", addressesUnderWay)
              + " -> "
              + member.name(),
          "give one of them an address of its own");
    }
    addressesUnderWay.add(member.name());
    Node.Builder settings = settle(member, "address"::equals, problems).settings();
    addressesUnderWay.remove(member.name());
    address = settings.hasAddress() ? settings.getAddress() : Unknown.UNKNOWN;
    addresses.put(member.name(), address);
    return address;
  }
}
