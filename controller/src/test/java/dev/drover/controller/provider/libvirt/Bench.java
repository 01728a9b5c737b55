package dev.drover.controller.provider.libvirt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.controller.download.Downloads;
import dev.drover.controller.download.Progress;
import dev.drover.controller.machine.TestSites;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.provider.Controls;
import dev.drover.controller.provider.Guests;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.provider.Owner;
import dev.drover.controller.provider.Provider;
import dev.drover.controller.provider.Selection;
import dev.drover.controller.provider.Step;
import dev.drover.controller.seed.AgentBundles;
import dev.drover.controller.seed.IsoFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A site named lab, with a 1GiB image and the network net, on a fake hypervisor. */
final class Bench implements Guests {
  static final String NET = "net: {cidr: 10.7.0.0/24}";
  static final byte[] IMAGE = qcow2(1L << 30);

  final FakeHypervisor hypervisor = new FakeHypervisor();
  final List<String> chores = new ArrayList<>();
  final Path folder;
  Optional<String> fingerprint = Optional.of("first CA");
  String image = "{source: image.qcow2}";
  String networks = NET;
  String providers = "";
  String uri = Libvirt.DEFAULT_URI;
  String joinFile = "join";
  private Site site;

  Bench(Path folder) throws IOException {
    this.folder = folder;
    Files.write(folder.resolve("image.qcow2"), IMAGE);
    Files.writeString(folder.resolve("drover-agent-linux-x86_64.tar.gz"), "bundle");
  }

  static byte[] qcow2(long virtualSize) {
    ByteBuffer header = ByteBuffer.allocate(2048);
    return header.put("QFI\u00fb".getBytes(ISO_8859_1)).putInt(3).putLong(24, virtualSize).array();
  }

  /** Each node is a line such as {@code n1: {roles: [vm]}}. */
  Bench describe(String... nodes) {
    site =
        TestSites.load(
            folder,
            """
            providers: {%s}
            images: {base: %s}
            networks: {%s}
            roles: {vm: {vm: {image: base, networks: [net]}}}
            nodes: {%s}
            """
                .formatted(providers, image, networks, String.join(", ", nodes)));
    return this;
  }

  MachinePlan plan() {
    return plan("all");
  }

  MachinePlan plan(String pattern) {
    MachinePlan.Builder plan = new MachinePlan.Builder();
    provider().plan(selection(site.select(pattern)), plan);
    return plan.build();
  }

  MachinePlan planDestroy(String pattern) {
    MachinePlan.Builder plan = new MachinePlan.Builder();
    provider().planDestroy(selection(site.select(pattern)), plan);
    return plan.build();
  }

  void apply() {
    apply(plan());
  }

  /** Stops at the first failure. */
  void apply(MachinePlan plan) {
    assertThat(plan.failures()).isEmpty();
    for (Step step : plan.steps()) {
      step.work().run(this, Progress.NONE);
    }
  }

  @Override
  public byte[] joinFile(String node) {
    return (joinFile + " " + node).getBytes(UTF_8);
  }

  @Override
  public void run(String node, String script, List<String> arguments) {
    hypervisor.beforeWrite.accept("chores");
    hypervisor.writes.add("chores");
    chores.addAll(arguments);
  }

  @Override
  public void shutDown(String node) {
    controls(node).pressPowerButton();
  }

  Controls controls(String node) {
    return provider().controls(node(node)).orElseThrow();
  }

  void restart(String node) {
    shutDown(node);
    controls(node).switchOn();
  }

  Provider provider() {
    return providerOn(hypervisor);
  }

  Provider providerOn(Hypervisor other) {
    return new LibvirtProvider(
        uri,
        other,
        site,
        new Owner("lab", () -> fingerprint),
        new Downloads(folder, Map.of()),
        new AgentBundles(folder));
  }

  SiteNode node(String name) {
    return site.select(name).get(0);
  }

  Xml definition(String node) {
    return hypervisor.domains.get(node).definition();
  }

  Map<String, String> seed(String node) {
    return IsoFiles.read(hypervisor.contents.get(volume(node + "+seed.iso").path()));
  }

  Volume volume(String part) {
    return hypervisor.volumes.values().stream()
        .filter(volume -> volume.name().contains(part))
        .findFirst()
        .orElseThrow();
  }

  /** Without their marks and digests. */
  List<String> volumeNames() {
    return hypervisor.volumes.values().stream()
        .map(volume -> volume.name().replaceAll("^lab\\.\\w{8}\\.|-\\w{32}", ""))
        .toList();
  }

  void addForeignVm(String name, String devices) {
    String definition = "<domain><name>%s</name><uuid>%s</uuid><devices>%s</devices></domain>";
    hypervisor.defineDomain(Xml.parse(definition.formatted(name, UUID.randomUUID(), devices)));
  }

  void addForeignNetwork(String name, String body, boolean running) {
    String definition = "<network><name>%s</name><uuid>%s</uuid>%s</network>";
    Xml xml = Xml.parse(definition.formatted(name, UUID.randomUUID(), body));
    hypervisor.networks.put(name, new VirtualNetwork(xml, Optional.of(xml).filter(it -> running)));
  }

  static List<String> changes(MachinePlan plan) {
    return plan.changes().stream()
        .map(it -> it.action() + " " + it.id() + (it.destructive() ? "!" : ""))
        .map(line -> line.replaceAll("image:\\w{12}$", "image"))
        .toList();
  }

  /** Each change with what it costs, such as {@code UPDATE vm:n1 restart}. */
  static List<String> edits(MachinePlan plan) {
    assertThat(plan.failures()).isEmpty();
    return plan.changes().stream()
        .map(it -> it.action() + " " + it.id() + " " + Setting.word(it.impact()))
        .toList();
  }

  /** The message of a plan's one failure. */
  static String failure(MachinePlan plan) {
    assertThat(plan.failures()).hasSize(1);
    return plan.failures().get(0).failure().getMessage();
  }

  private Selection selection(List<SiteNode> nodes) {
    return new Selection(nodes, nodes.size() == site.nodes().size());
  }
}
