package dev.drover.controller.cluster.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.common.Failure;
import dev.drover.controller.cluster.Installation;
import dev.drover.controller.cluster.Meeting;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.proto.ResourceReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClustersTest {
  @AutoClose FakeSite site;
  private FakeMachines machines;

  @BeforeEach
  void foundCluster() throws IOException {
    site = new FakeSite();
    machines = site.machines;
    assertThat(site.apply()).isEmpty();
  }

  @Test
  void serversJoinOneByOneBeforeTheWorkersAndTheNextApplyIsEmpty() {
    assertThat(site.steps()).startsWith("init s1", "join s2", "join s3").hasSize(5);

    site.apply();
    assertThat(machines.log).isEmpty();
  }

  @Test
  void workersAreStagedAndJoinSideBySide() {
    Meeting staging = new Meeting(2);
    Meeting joining = new Meeting(2);
    machines.duringStage = staging::attend;
    machines.duringJoin = joining::attend;
    site.workers.addAll(List.of("w3", "w4"));

    assertThat(site.apply()).isEmpty();

    assertThat(staging.tookPlace()).isTrue();
    assertThat(joining.tookPlace()).isTrue();
  }

  @Test
  void anUpgradeStagesAllThenSnapshotsThenGoesServerByServerThenWorkers() {
    site.workers.remove("w2");
    site.apply();
    site.definition.setVersion(FakeSite.NEW);

    assertThat(site.apply()).isEmpty();

    assertThat(String.join(", ", machines.log))
        .isEqualTo(
            "stage, stage, stage, stage, snapshot, drain s1, restart s1, uncordon s1,"
                + " drain s2, restart s2, uncordon s2, drain s3, restart s3, uncordon s3,"
                + " drain w1, restart w1, uncordon w1");
  }

  @Test
  void aFailedUpgradeStopsWithTheClusterUpAndIsTakenUpFirst() {
    site.definition.setVersion(FakeSite.NEW);
    machines.breaksOnRestart.add("s2");

    List<ResourceReport> problems = site.apply();

    assertThat(problems.get(0).getId()).isEqualTo("upgrade:s2");
    assertThat(problems.get(0).getMessage()).contains("the last line of s2");
    assertThat(machines.installed.get("s3"))
        .isEqualTo(new Installation(true, FakeSite.OLD, "endpoint "));

    site.apply();
    assertThat(site.steps()).doesNotContain("restart s3", "snapshot");
    machines.breaksOnRestart.clear();
    assertThat(site.apply()).isEmpty();
  }

  @Test
  void aFailedJoinStopsTheJoinsAfterIt() {
    site.servers.addAll(List.of("s4", "s5"));
    machines.breaksOnRestart.add("s4");

    assertThat(site.apply())
        .extracting(ResourceReport::getId)
        .containsExactly("join:s4", "join:s5");
    assertThat(machines.voters).containsExactly("s1", "s2", "s3");
  }

  @Test
  void aSecondServerThatFailedToJoinCanBeTakenOutAgain() {
    site.servers.retainAll(List.of("s1"));
    site.apply();
    site.servers.add("s2");
    machines.breaksOnRestart.add("s2");
    assertThat(site.apply()).extracting(ResourceReport::getId).containsExactly("join:s2");
    site.servers.remove("s2");

    assertThat(site.apply()).isEmpty();
  }

  @Test
  void aSecondServerThatFailedWithItsVoteIsMendedWithNoQuorum() {
    site.servers.retainAll(List.of("s1"));
    site.apply();
    site.servers.add("s2");
    machines.breaksOnRestart.add("s2");
    site.apply();
    machines.voters.add("s2");
    machines.installed.put("s2", new Installation(false, FakeSite.OLD, ""));
    machines.breaksOnRestart.clear();

    assertThat(site.apply()).isEmpty();
  }

  @Test
  void aBadSnapshotLeavesTheClusterItsTokens() {
    String token = site.token();

    assertThat(site.restore("").get(0).getMessage()).isEqualTo("this is no snapshot");

    assertThat(site.token()).isEqualTo(token);
    assertThat(site.planned()).isEmpty();
  }

  @Test
  void afterARestoreWasCutShortNoServerIsStartedUntilOneIsSeenThrough() {
    machines.killAfter(2 * site.servers.size());
    assertThatThrownBy(() -> site.restore("data")).isInstanceOf(FakeMachines.Killed.class);
    machines.killAfter(Integer.MAX_VALUE);

    assertThat(site.apply().get(0).getMessage()).contains("a restore was cut short");

    site.restore("data");
    assertThat(site.token()).isEqualTo("theirs");
    assertThat(site.apply()).isEmpty();
  }

  @Test
  void noServerRestartsWhileAnotherIsAway() {
    site.definition.setEndpoint("api.test");
    machines.unreachable.add("s3");

    assertThat(site.apply().get(0).getMessage()).contains("s1 stays up", "s3 is not healthy");
    assertThat(site.steps()).isEmpty();
  }

  @Test
  void aServerStaysUpIfAnotherFailsWhileItIsDrained() {
    machines.duringDrain = () -> machines.unreachable.add("s3");
    assertThatThrownBy(() -> site.clusters().disrupt("s1", () -> machines.log.add("reboot")))
        .hasMessageContaining("s1 stays up");
    assertThat(machines.log).doesNotContain("reboot");

    machines.unreachable.clear();
    site.definition.setVersion(FakeSite.NEW);
    assertThat(site.apply().get(0).getMessage()).contains("s1 stays up");
    assertThat(site.steps()).contains("drain s1").doesNotContain("restart s1");
  }

  @Test
  void aDrainThatMeetsARestartingApiIsTriedAgain() {
    site.patience = Duration.ofMinutes(1);
    machines.duringDrain =
        () -> {
          machines.duringDrain = () -> {};
          throw new Failure("pods is forbidden", "look");
        };
    machines.log.clear();

    site.clusters().disrupt("s1", () -> machines.log.add("reboot"));

    assertThat(machines.log).containsExactly("drain s1", "drain s1", "reboot", "uncordon s1");
  }

  @Test
  void withUnderThreeServersThePlanWarnsOfARestart() {
    site.servers.retainAll(List.of("s1"));
    site.apply();
    site.definition.setEndpoint("api.test");

    assertThat(site.plan().lines())
        .filteredOn(line -> line.getMessage().contains("under three servers"))
        .extracting(ResourceReport::getId)
        .containsExactly("restart:s1");
  }

  @Test
  void aRebootIsDrainedAndGrantedOnlyWhileTheOtherServersAreHealthy() {
    machines.log.clear();
    site.clusters().disrupt("s1", () -> machines.log.add("reboot"));
    assertThat(machines.log).containsExactly("drain s1", "reboot", "uncordon s1");

    machines.unreachable.add("s2");
    assertThatThrownBy(() -> site.clusters().disrupt("s1", () -> machines.log.add("again")))
        .hasMessageContaining("s1 stays up");
    assertThat(machines.log).doesNotContain("again");
  }

  @Test
  void aCordonOfSomeoneElsesOutlastsAnUpgrade() {
    machines.cordoned.add("w1");
    site.definition.setVersion(FakeSite.NEW);

    site.apply();

    assertThat(machines.cordoned).containsExactly("w1");
  }

  @Test
  void aRebuiltFirstServerIsClearedAndJoins() {
    machines.installed.remove("s1");

    assertThat(site.apply()).isEmpty();

    assertThat(site.steps()).containsExactly("expel s1", "delete s1", "uninstall s1", "join s1");
  }

  @Test
  void aClusterWhoseServersAreAllBlankIsNotFoundedAgain() {
    site.servers.forEach(machines.installed::remove);

    assertThat(site.apply().get(0).getNextStep()).contains("drover cluster restore");
    assertThat(machines.foundings).isEqualTo(1);
  }

  @Test
  void stoppedServersAreStartedTogether() {
    site.servers.forEach(
        server ->
            machines.installed.put(server, new Installation(false, FakeSite.OLD, "endpoint ")));

    assertThat(site.apply()).isEmpty();

    assertThat(site.steps()).containsExactlyInAnyOrder("start s1", "start s2", "start s3");
  }

  @ParameterizedTest
  @CsvSource({
    "v1.33.3+k3s1, cannot be downgraded",
    "v1.33.4-rc1+k3s1, cannot be downgraded",
    "v1.35.0+k3s1, go to v1.34 first"
  })
  void aVersionThatCannotBeReachedIsRefused(String version, String why) {
    site.definition.setVersion(version);

    assertThatThrownBy(site::plan).isInstanceOf(ManifestException.class).hasMessageContaining(why);
  }

  @Test
  void whatTheDistributionCannotRunIsRefusedByTheFirstPlan() throws IOException {
    try (FakeSite blank = new FakeSite()) {
      blank.machines.duringCheck =
          () -> {
            throw new Failure("no such key", "remove it");
          };

      assertThatThrownBy(blank::plan)
          .isInstanceOf(ManifestException.class)
          .hasMessageContainingAll("drover.yaml", "no such key", "remove it");
    }
  }

  @ParameterizedTest
  @CsvSource({"https://api.test:6443", "https://api.test", "api.test:https", "api.test/k8s"})
  void anEndpointThatIsNoHostIsRefused(String endpoint) {
    site.definition.setEndpoint(endpoint);

    assertThatThrownBy(site::plan)
        .isInstanceOf(ManifestException.class)
        .hasMessageContaining("HOST or HOST:PORT");
  }

  @Test
  void aChangedTokenAndAChangedRangeAreRefusedTogether() {
    site.definition.setToken("another-token").setPodCidr("10.50.0.0/16");

    assertThatThrownBy(site::plan)
        .hasMessageContainingAll("`token`", "put it back to 10.42.0.0/16")
        .hasMessageNotContaining("another-token");
  }

  @Test
  void aNodeOfAnotherClusterIsRefused() {
    machines.installed.put("w3", new Installation(true, FakeSite.OLD, ""));
    site.workers.add("w3");

    assertThatThrownBy(site::plan).hasMessageContaining("drover node remove w3");
  }

  @Test
  void aRemovalThatWouldLoseTheQuorumIsRefused() {
    machines.unreachable.add("s3");
    site.servers.remove("s1");

    assertThatThrownBy(site::plan).hasMessageContaining("without a quorum, with s3 not healthy");
  }

  @Test
  void theLastServersAreNotRemoved() {
    assertThatThrownBy(() -> site.clusters().planRemoval(Set.copyOf(site.servers), Set.of(), false))
        .hasMessageContaining("with no server");
  }

  @Test
  void aDeadServerIsRemovedWithoutItsHelp() {
    machines.unreachable.add("s3");
    site.servers.remove("s3");
    assertThat(site.plan().destroyed()).containsExactly("member:s3");

    assertThat(site.apply()).isEmpty();

    assertThat(machines.voters).containsExactly("s1", "s2");
  }

  @Test
  void aClusterThatLeavesTheManifestIsDestroyedAndCanBeFoundedAnew() {
    Clusters clusters = site.clusters();
    ClusterPlan plan = clusters.plan(List.of(), site.scope(), Set.of()).get(0);
    assertThat(plan.destroyed()).containsExactly("cluster:dev");

    clusters.remove(plan);

    assertThat(machines.installed).isEmpty();
    assertThat(site.planned()).contains("init:s1");
  }

  @Test
  void onlyLabelsThatDroverSetAreTakenOff() {
    site.settings.putLabels("zone", "a").putLabels("disk", "ssd");
    site.apply();
    machines.labels.get("w1").put("theirs", "1");
    site.settings.removeLabels("zone");

    site.apply();

    assertThat(machines.labels.get("w1")).isEqualTo(Map.of("disk", "ssd", "theirs", "1"));
  }

  @Test
  void theKubeconfigIsPrivateNamedAndReachable(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("kubeconfig");
    site.definition.setKubeconfig(file.toString());

    site.apply();

    assertThat(Files.readString(file))
        .contains("current-context: \"dev\"", "\"https://s1.test:6443\"", "\"S0VZ\"")
        .doesNotContain("exec");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(site.planned()).isEmpty();
  }

  @Test
  void aKubeconfigOfOtherClustersIsNotOverwritten(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("config"), "clusters: [{name: work}]\n");
    site.definition.setKubeconfig(file.toString());

    assertThatThrownBy(site::apply).hasMessageContaining("a kubeconfig file of its own");
    assertThat(file).hasContent("clusters: [{name: work}]");
  }
}
