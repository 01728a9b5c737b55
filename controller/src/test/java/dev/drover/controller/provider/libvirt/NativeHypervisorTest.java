package dev.drover.controller.provider.libvirt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.drover.common.Failure;
import dev.drover.controller.provider.Check;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.provider.Owner;
import dev.drover.controller.provider.Selection;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The binding, against the driver that libvirt's library has for tests. It needs no daemon. */
final class NativeHypervisorTest {
  private static final String URI = "test:///default";

  @BeforeAll
  static void requireTheLibrary() {
    boolean installed = Libvirt.check(URI, "default", List.of()).get(0).status() == Check.Status.OK;
    assumeTrue(installed || System.getenv("CI") != null, "libvirt0 is not installed");
  }

  @Test
  void aMarkSurvivesLibvirtsRewritingOfIt() {
    try (Hypervisor hypervisor = new NativeHypervisor(URI)) {
      UUID uuid = hypervisor.compute().domain("test").orElseThrow().uuid();
      Mark mark = Mark.of(new Owner("lab", () -> Optional.of("CA")), uuid).with(Mark.NODE, "n1");

      hypervisor.compute().setMark(mark.in(Mark.Phase.DORMANT));

      Xml definition = hypervisor.compute().domains().get(0).definition();
      assertThat(Mark.read(definition, "lab")).contains(mark.in(Mark.Phase.DORMANT));
      assertThat(Mark.read(definition, "another")).isEmpty();
      assertThat(hypervisor.compute().domain("absent")).isEmpty();
    }
  }

  @Test
  void aVmThatLibvirtDescribesIsTakenOverAsItStandsAndThenEdited(@TempDir Path folder)
      throws IOException {
    try (Hypervisor hypervisor = new NativeHypervisor(URI)) {
      Bench bench = new Bench(folder).describe("test: {vm: {image: base}}");
      Xml before = hypervisor.compute().domain("test").orElseThrow().definition();

      bench.providerOn(hypervisor).takeOver(bench.node("test"));
      assertThat(Bench.edits(plan(bench, hypervisor))).isEmpty();

      bench.apply(plan(bench.describe("test: {vm: {image: base, cpus: 1}}"), hypervisor));

      assertThat(Bench.edits(plan(bench, hypervisor))).containsExactly("WAIT vm:test restart");
      Xml after = hypervisor.compute().domain("test").orElseThrow().definition();
      assertThat(after.child("devices")).hasToString(before.child("devices").toString());
      assertThat(after.text("memory")).isEqualTo(before.text("memory"));
    }
  }

  @Test
  void aNetworkReadsBackAsItWasDeclared() {
    NetworkShape shape =
        new NetworkShape(
            "routed",
            Optional.of(Subnet.parse("10.7.0.0/24")),
            Optional.of("10.7.0.100"),
            true,
            List.of("10.7.0.53"),
            Optional.of("lab.test"),
            Optional.of("http://10.7.0.100:8080/boot.ipxe"));
    Mark mark = Mark.of(new Owner("lab", () -> Optional.of("CA")), UUID.randomUUID());
    try (Hypervisor hypervisor = new NativeHypervisor(URI)) {
      hypervisor.networking().defineNetwork(shape.definition("a", mark));

      Xml definition = hypervisor.networking().networks().get(0).definition();

      assertThat(NetworkShape.read(definition)).isEqualTo(shape);
      assertThat(Mark.read(definition, "lab")).contains(mark);
    }
  }

  @Test
  void aRefusalIsAFailureInLibvirtsWords() {
    try (Hypervisor hypervisor = new NativeHypervisor(URI)) {
      hypervisor.storage().createVolume("default-pool", Volume.definitionOf("a.qcow2", 1 << 20));

      assertThatThrownBy(
              () ->
                  hypervisor
                      .storage()
                      .createVolume("default-pool", Volume.definitionOf("a.qcow2", 1)))
          .isInstanceOf(Failure.class)
          .hasMessageContainingAll("could not make the volume a.qcow2", "exists");
    }
  }

  @Test
  void theDoctorStopsAtADaemonThatIsNotThere(@TempDir Path folder) {
    List<Check> checks =
        Libvirt.check("qemu+unix:///system?socket=" + folder.resolve("none"), "default", List.of());

    assertThat(checks)
        .extracting(Check::status)
        .containsExactly(Check.Status.OK, Check.Status.FAILED);
    assertThat(checks.get(1).finding()).contains("cannot reach libvirt");
  }

  @Test
  void aRunningNetworkTakesAndGivesUpAReservation() {
    try (Hypervisor hypervisor = new NativeHypervisor(URI)) {
      UUID uuid = hypervisor.networking().networks().get(0).uuid();
      Reservation reservation = new Reservation("52:54:00:00:00:07", "192.168.122.7");

      hypervisor.networking().reserve(uuid, reservation);

      assertThat(Reservation.allOf(hypervisor.networking().networks().get(0).current()))
          .containsExactly(reservation);
      assertThatThrownBy(() -> hypervisor.networking().reserve(uuid, reservation))
          .hasMessageContainingAll("reservation of 192.168.122.7", "existing");

      hypervisor.networking().release(uuid, reservation);

      assertThat(Reservation.allOf(hypervisor.networking().networks().get(0).current())).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "qemu:///system, true",
    "qemu+ssh://ops@far.test/system, false",
    "qemu+unix:///system?socket=/run/forwarded, false"
  })
  void onlyAHypervisorOnThisMachineIsAskedAboutThroughIt(String uri, boolean local) {
    assertThat(LocalHost.isAt(uri)).isEqualTo(local);
  }

  private static MachinePlan plan(Bench bench, Hypervisor hypervisor) {
    MachinePlan.Builder plan = new MachinePlan.Builder();
    bench.providerOn(hypervisor).plan(new Selection(List.of(bench.node("test")), true), plan);
    return plan.build();
  }
}
