package dev.drover.controller.provider.lxd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class EditsTest {
  private Bench bench;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    bench = new Bench(folder);
  }

  @Test
  void whatARunningVmCannotTakeWaitsUntilItIsSwitchedOffAndOn() {
    bench.vm("memory: 1GiB, disk: 10GiB").apply();
    bench.vm("memory: 2GiB, disk: 20GiB, config: {boot.autostart: true}");
    assertThat(bench.changes())
        .containsExactly("UPDATE vm:n1 IMPACT_LIVE", "UPDATE vm:n1 IMPACT_RESTART");
    assertThat(bench.plan().changes().get(0).before())
        .containsExactly(entry("config.boot.autostart", "(unset)"));

    bench.apply();
    assertThat(bench.n1().own().options())
        .contains(entry("boot.autostart", "true"), entry("limits.memory", "1GiB"));
    assertThat(bench.changes()).containsExactly("WAIT vm:n1 IMPACT_RESTART");
    assertThat(bench.controls().needsRestart()).isTrue();

    bench.controls().pressPowerButton();
    bench.controls().switchOn();
    assertThat(bench.n1().own().options()).contains(entry("limits.memory", "2GiB"));
    assertThat(bench.n1().own().device("root")).contains(entry("size", "20GiB"));
    assertThat(bench.controls().needsRestart()).isFalse();
    assertThat(bench.changes()).isEmpty();
  }

  @Test
  void aStagedEditThatIsTakenBackOwesNoRestart() {
    bench.vm("memory: 1GiB").apply();
    bench.vm("memory: 2GiB").apply();

    bench.vm("memory: 1GiB").apply();

    assertThat(bench.controls().needsRestart()).isFalse();
    assertThat(bench.changes()).isEmpty();
  }

  @Test
  void aStagedEditThatTheServerRefusesDoesNotKeepTheVmOff() {
    bench.vm("").apply();
    bench.vm("config: {limits.nonsense: 1}").apply();
    bench.controls().pressPowerButton();

    assertThatThrownBy(() -> bench.controls().switchOn())
        .hasMessageContainingAll("limits.nonsense", "started without");
    assertThat(bench.n1().isRunning()).isTrue();

    bench.vm("").apply();
    assertThat(bench.changes()).isEmpty();
  }

  @Test
  void aVmThatIsOffIsEditedAndThenStarted() {
    bench.vm("memory: 1GiB, profiles: [default, gpu]").apply();
    bench.controls().cutPower();

    bench.vm("memory: 2GiB").apply();

    assertThat(bench.n1().isRunning()).isTrue();
    assertThat(bench.n1().own().profiles()).containsExactly("default");
    assertThat(bench.changes()).isEmpty();
  }

  @Test
  void oneOptionOfAProfilesDeviceIsSetOnACopyOfIt() {
    bench.vm("devices: {eth0: {limits.max: 10Mbit}}").apply();

    assertThat(bench.n1().own().device("eth0"))
        .contains(entry("network", "lxdbr0"), entry("limits.max", "10Mbit"));
    assertThat(bench.changes()).isEmpty();
  }

  @Test
  void aFurtherNetworkIsToldToTheGuestOnce() {
    bench.vm("networks: [lxdbr0]").apply();

    bench.vm("networks: [lxdbr0, wire]").apply();
    bench.controls().cutPower();
    bench.apply();

    assertThat(bench.told).containsExactly(bench.n1().macOf("eth1").orElseThrow() + "=dhcp");
    assertThat(bench.changes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          address: 10.1.0.5, lxd: {networks: [lxdbr0], disk: 9GiB}       | `disk` of the VM n1 cannot be changed from 10GiB to 9GiB
          address: 10.1.0.5, lxd: {networks: [lxdbr0], pool: fast}       | from default to fast
          address: 10.1.0.5, lxd: {networks: [lxdbr0], type: container}  | from vm to container
          address: 10.1.0.6, lxd: {networks: [lxdbr0]}                   | from 10.1.0.5 to 10.1.0.6
          mac: "52:54:00:00:00:01", lxd: {networks: [lxdbr0]}            | to 52:54:00:00:00:01
          lxd: {networks: [wire]}                                        | from lxdbr0 to macvlan on eno1
          """)
  void whatWouldLoseDataOrRenumberIsRefused(String keys, String message) {
    bench
        .describe("n1: {roles: [vm], address: 10.1.0.5, lxd: {networks: [lxdbr0], disk: 10GiB}}")
        .apply();

    assertThat(bench.describe("n1: {roles: [vm], " + keys + "}").refusal())
        .contains(message, "drover node replace n1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          devices: {keys: {type: tpm}} | cpus: 1                                        | true
          devices: {keys: {type: tpm}} | devices: {other: {type: tpm}}                  | true
          devices: {keys: {type: tpm}} | devices: {keys: {type: tpm, path: /dev/tpm1}}  | true
          profiles: [default, sealed]  | profiles: [default]                            | true
          devices: {keys: {type: tpm}} | devices: {keys: {type: tpm}}, cpus: 3          | false
          devices: {keys: {type: tpm}} | profiles: [default, sealed]                    | false
          """)
  void anEditThatErasesATpmsKeysIsDestructiveUntilItIsStaged(
      String before, String after, boolean erases) {
    String loss = "DELETE tpm:n1/keys IMPACT_DESTRUCTIVE";
    bench.vm(before).apply();

    assertThat(bench.vm(after).changes().contains(loss)).isEqualTo(erases);

    bench.apply();
    assertThat(bench.changes()).containsExactly("WAIT vm:n1 IMPACT_RESTART");
  }

  @Test
  void aNetworkOfTheSitesIsPutRight() {
    bench.vm("networks: [net]").apply();
    bench.server.networks.get("net").getAsJsonObject("config").addProperty("ipv4.nat", "false");
    assertThat(bench.changes()).containsExactly("UPDATE network:net IMPACT_LIVE");

    bench.apply();

    assertThat(bench.changes()).isEmpty();
  }
}
