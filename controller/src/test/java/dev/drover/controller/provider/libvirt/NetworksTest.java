package dev.drover.controller.provider.libvirt;

import static dev.drover.controller.provider.libvirt.Bench.changes;
import static dev.drover.controller.provider.libvirt.Bench.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.controller.provider.MachinePlan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class NetworksTest {
  private static final String FIXED = "n1: {roles: [vm], address: 10.7.0.11}";
  private static final String LEASED = "n1: {roles: [vm]}";
  private static final String WITH_DHCP =
      "<forward/><ip address='10.7.0.1' netmask='255.255.254.0'><dhcp/></ip>";

  private Bench bench;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    bench = new Bench(folder);
  }

  @ParameterizedTest
  @CsvSource({"nat, nat, true", "routed, route, true", "isolated, , false"})
  void aNetworkIsMadeInItsModeAndThenMatches(String mode, String forward, boolean hasRoute) {
    bench.networks =
        "net: {mode: " + mode + ", cidr: 10.7.0.0/24, dns: [10.7.0.53], domain: a.test}";

    bench.describe(FIXED).apply();

    assertThat(network().attribute("forward", "mode")).isEqualTo(Optional.ofNullable(forward));
    String netplan = bench.seed("n1").get("network-config");
    assertThat(netplan).contains("10.7.0.11/24", "10.7.0.53", "a.test");
    assertThat(netplan.contains("0.0.0.0/0")).isEqualTo(hasRoute);
    assertThat(bench.plan().notices()).isEmpty();
  }

  @Test
  void dhcpGivesAwayNeitherTheGatewayNorAFixedAddress() {
    bench.networks = "net: {cidr: 10.7.0.0/24, gateway: 10.7.0.100}";

    bench.describe(FIXED).apply();

    assertThat(network().attributesBelow("range", "start"))
        .containsExactly("10.7.0.1", "10.7.0.101");
    assertThat(network().attributesBelow("range", "end"))
        .containsExactly("10.7.0.99", "10.7.0.254");
    assertThat(network().attributesBelow("host", "ip")).containsExactly("10.7.0.11");
  }

  @Test
  void aRangeIsNoLongerThanLibvirtAllows() {
    assertThat(Subnet.parse("10.0.0.0/8").rangesWithout("10.0.0.1"))
        .containsExactly(List.of("10.0.0.2", "10.0.255.255"));
  }

  @Test
  void aLeasedAddressIsAskedForByAMacThatARebuildKeeps() {
    bench.describe(LEASED).apply();
    assertThat(bench.provider().address(bench.node("n1"))).isEmpty();
    bench.hypervisor.leases.put(
        bench.hypervisor.domains.get("n1").firstMac().orElseThrow(), "10.7.0.9");

    bench.apply(bench.planDestroy("all"));
    bench.apply();

    assertThat(bench.provider().address(bench.node("n1"))).contains("10.7.0.9");
    assertThat(bench.seed("n1").get("user-data")).doesNotContain("qemu-guest-agent");
  }

  @ParameterizedTest
  @CsvSource({"bridge, bridge", "macvlan, direct"})
  void onTheHostsNetworkAGuestIsFoundByItsGuestAgent(String mode, String type) {
    bench.networks = "net: {mode: " + mode + ", interface: lan0}";

    bench.describe(LEASED).apply();

    assertThat(bench.hypervisor.networks).isEmpty();
    assertThat(bench.hypervisor.domains.get("n1").attachments())
        .containsExactly(new Attachment(type, "lan0"));
    assertThat(bench.seed("n1").get("user-data")).contains("qemu-guest-agent");
  }

  @Test
  void anExistingNetworkLendsItsAddressesAndIsNeverChanged() {
    bench.networks = "net: {mode: existing}";
    assertThat(failure(bench.describe(FIXED).plan())).contains("no network named net");
    bench.addForeignNetwork("net", WITH_DHCP, false);
    assertThat(failure(bench.plan())).contains("virsh net-start net");
    bench.addForeignNetwork("net", WITH_DHCP, true);

    bench.apply();

    assertThat(bench.seed("n1").get("network-config"))
        .contains("10.7.0.11/23", "\"via\": \"10.7.0.1\"");
    assertThat(changes(bench.planDestroy("all"))).noneMatch(change -> change.contains("network"));
  }

  @Test
  void aTakenNameIsRefused() {
    bench.addForeignNetwork("net", WITH_DHCP, true);

    assertThat(failure(bench.describe(LEASED).plan()))
        .contains("the name net is taken", "mode: existing");
  }

  @Test
  void aNetworkMovesOnlyOnceNoVmDependsOnItsAddresses() {
    bench.describe(LEASED).apply();
    bench.networks = "net: {cidr: 10.8.0.0/24}";

    assertThat(failure(bench.describe(LEASED).plan())).contains("would change under the VM n1");

    bench.shutDown("n1");
    bench.apply();

    assertThat(bench.hypervisor.networks.get("net").current().toString())
        .contains("10.8.0.1", "10.8.0.254")
        .doesNotContain("10.7.");
    assertThat(bench.plan().changes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mode: isolated", "dns: [10.7.0.53]", "domain: a.test", "dhcp: false"})
  void anEditOfANetworkWaitsUntilNoVmRunsOnIt(String edit) {
    bench.describe(FIXED).apply();
    network().add("mtu").set("size", 9000);
    bench.networks = "net: {cidr: 10.7.0.0/24, " + edit + "}";

    assertThat(Bench.edits(bench.describe(FIXED).plan())).contains("UPDATE network:net restart");
    bench.apply();
    assertThat(Bench.edits(bench.plan())).containsExactly("WAIT network:net restart");
    assertThat(bench.hypervisor.writes).doesNotContain("stop network");

    bench.shutDown("n1");
    bench.apply();

    assertThat(bench.plan().changes()).isEmpty();
    assertThat(network().attribute("mtu", "size")).contains("9000");
  }

  @Test
  void whatLeavesTheManifestLeavesTheNetworkAtItsRestart() {
    bench.providers = "here: {libvirt: 'qemu:///system'}, boot: {pxe: '10.7.0.1:8080'}";
    bench.networks = "net: {cidr: 10.7.0.0/24, dns: [10.7.0.53], domain: a.test}";
    bench.describe(FIXED).apply();
    assertThat(NetworkShape.read(network()).fields()).containsKeys("boot", "dns", "domain");
    bench.providers = "here: {libvirt: 'qemu:///system'}";
    bench.networks = Bench.NET;

    bench.describe(FIXED).apply();
    assertThat(Bench.edits(bench.plan())).containsExactly("WAIT network:net restart");
    bench.shutDown("n1");
    bench.apply();

    assertThat(NetworkShape.read(bench.hypervisor.networks.get("net").current()).fields())
        .doesNotContainKeys("boot", "dns", "domain");
    assertThat(bench.plan().changes()).isEmpty();
  }

  @Test
  void whatOthersHaveSetOnANetworkStays() {
    bench.networks = "net: {cidr: 10.7.0.0/24, domain: a.test}";
    bench.describe(FIXED).apply();
    bench.shutDown("n1");
    network().child("domain").set("name", "theirs.test");
    network().find("ip/dhcp").orElseThrow().add("bootp").set("file", "pxelinux.0");
    bench.networks = "net: {cidr: 10.7.0.0/24, mode: routed}";

    bench.describe(FIXED).apply();

    assertThat(NetworkShape.read(network()).fields())
        .containsEntry("mode", "routed")
        .containsEntry("domain", "theirs.test")
        .containsEntry("boot", "pxelinux.0");
  }

  @Test
  void reservationsFollowTheNodesAndOthersStay() {
    bench.describe(FIXED).apply();
    Reservation theirs = new Reservation("52:54:00:00:00:99", "10.7.0.99");
    theirs.writeTo(network().find("ip/dhcp").orElseThrow().add("host"));
    bench.hypervisor.reserve(bench.hypervisor.networks.get("net").uuid(), theirs);

    bench
        .describe("n2: {roles: [vm], address: 10.7.0.11}", "n3: {roles: [vm], address: 10.7.0.13}")
        .apply();

    for (Xml shape : List.of(network(), bench.hypervisor.networks.get("net").current())) {
      assertThat(Reservation.allOf(shape))
          .containsExactlyInAnyOrder(
              theirs,
              new Reservation(Names.mac("lab", "n2", 0), "10.7.0.11"),
              new Reservation(Names.mac("lab", "n3", 0), "10.7.0.13"));
    }
    assertThat(bench.hypervisor.writes).doesNotContain("stop network");
    assertThat(bench.plan().changes()).isEmpty();
    assertThat(failure(bench.describe("n4: {roles: [vm], address: 10.7.0.99}").plan()))
        .contains("the network net reserves for another");
  }

  @Test
  void aLeasedAddressCanBeFixedButNotChanged() {
    bench.describe(LEASED).apply();
    bench.hypervisor.leases.put(Names.mac("lab", "n1", 0), "10.7.0.11");

    assertThat(failure(bench.describe("n1: {roles: [vm], address: 10.7.0.12}").plan()))
        .contains("does not renumber");

    bench.describe(FIXED).apply();

    assertThat(network().attributesBelow("host", "ip")).containsExactly("10.7.0.11");
  }

  @ParameterizedTest
  @ValueSource(strings = {"n2", "n3"})
  void aNewOrStoppedNodeThatAsksForAnothersLeaseGetsNoReservation(String node) {
    bench.describe(LEASED, "n2: {roles: [vm]}").apply();
    bench.shutDown("n2");
    bench.hypervisor.leases.put(Names.mac("lab", "n1", 0), "10.7.0.50");

    MachinePlan plan = bench.describe(LEASED, node + ": {roles: [vm], address: 10.7.0.50}").plan();

    assertThat(failure(plan)).contains("10.7.0.50, which the VM n1 has");
    assertThat(plan.changes()).noneMatch(change -> change.id().equals("network:net"));
  }

  private Xml network() {
    return bench.hypervisor.networks.get("net").definition();
  }
}
