package dev.drover.controller.cluster.kubeadm;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static dev.drover.controller.cluster.Examples.cluster;
import static dev.drover.controller.cluster.Examples.server;
import static dev.drover.controller.cluster.Examples.setup;
import static dev.drover.controller.cluster.Examples.struct;
import static dev.drover.controller.cluster.Examples.worker;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.drover.common.Failure;
import dev.drover.controller.cluster.Api;
import dev.drover.controller.cluster.Examples.Recorder;
import dev.drover.controller.cluster.Member;
import dev.drover.proto.Cluster;
import dev.drover.proto.Content;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubeadmTest {
  private final Member first = server("s1", "192.0.2.1");
  private final Member second = server("s2", "192.0.2.2");
  private final Member worker = worker("{}");

  @Test
  void neitherTheVersionNorAnotherServerChangesTheConfiguration() {
    assertThat(
            new Kubeadm(setup(cluster().setVersion("v1.35.0"), first, second)).configuration(first))
        .isEqualTo(kubeadm(cluster()).configuration(first));
  }

  @Test
  void aSettingOfTheControlPlaneRestartsNoWorker() {
    Kubeadm before = kubeadm(cluster());
    Kubeadm after =
        kubeadm(
            cluster()
                .setServerConfig(struct("{ClusterConfiguration: {apiServer: {certSANs: [a]}}}")));

    assertThat(after.configuration(first)).isNotEqualTo(before.configuration(first));
    assertThat(after.configuration(worker)).isEqualTo(before.configuration(worker));
  }

  @Test
  void aNewPasswordOrContainerdRestartsAWorker() {
    Cluster.Registry login = Cluster.Registry.newBuilder().setPassword("new").build();
    Cluster.Containerd release = Cluster.Containerd.newBuilder().setVersion("2.1.5").build();

    assertThat(
            Stream.of(
                    cluster(),
                    cluster().putRegistries("a.example", login),
                    cluster().setContainerd(release))
                .map(each -> kubeadm(each).configuration(worker)))
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({
    "api.example, api.example:6443",
    "api.example:443, api.example:443",
    "fd00::1, [fd00::1]:6443"
  })
  void theEndpointGetsItsPort(String written, String expected) {
    assertThat(kubeadm(cluster().setEndpoint(written)).apiFromNodes()).hasToString(expected);
  }

  @Test
  void withNoEndpointTheFirstServerIsFixedAsThatAndCannotJoin() {
    assertThat(kubeadm(cluster()).fixedSettings()).containsEntry("endpoint", "192.0.2.1:6443");
    assertThatThrownBy(() -> kubeadm(cluster()).join(first, Optional.of(second)))
        .hasMessageContaining("the cluster's endpoint is its own address");
  }

  @Test
  void ciliumTurnsKubeProxyOff() {
    Cluster.Builder cilium = cluster().setCilium(Cluster.Cilium.getDefaultInstance());

    assertThat(kubeadm(cilium).fixedSettings()).containsEntry("kube-proxy", "off");
    assertThat(kubeadm(cluster()).fixedSettings()).containsEntry("kube-proxy", "on");
  }

  @Test
  void aWorkerGetsATokenAndNoCertificateKey() {
    kubeadm(cluster()).join(worker, Optional.of(first));

    assertThat(Recorder.of(worker).inputOf("kubeadm join"))
        .contains(Recorder.TOKEN)
        .doesNotContain("certificateKey");
    assertThat(Recorder.of(first).programs.toString())
        .contains("secret bootstrap-token-abcdef")
        .doesNotContain("upload-certs");
  }

  @Test
  void aServersKeyAndTokenAreInNoCommandLine() {
    kubeadm(cluster()).join(second, Optional.of(first));

    JsonElement join = JsonParser.parseString(Recorder.of(second).inputOf("kubeadm join"));
    String key = Api.text(join, "controlPlane", "certificateKey");
    assertThat(key).hasSize(64);
    assertThat(Recorder.of(first).inputOf("upload-certs")).contains(key);
    assertThat(Recorder.of(first).programs.toString() + Recorder.of(second).programs)
        .doesNotContain(key, Recorder.TOKEN);
  }

  @Test
  void someoneElsesClusterIsNeitherResetNorUninstalled() {
    Recorder node = Recorder.of(first);
    node.paths.add("/var/lib/etcd/member");

    assertThatThrownBy(() -> kubeadm(cluster()).init(first))
        .hasMessageContaining("s1 belongs to a cluster that Drover did not make");
    kubeadm(cluster()).uninstall(node);
    assertThat(node.programs).isEmpty();
  }

  @Test
  void aRestoreDeletesOnlyFormerServersAndHasItsOwnWorkersRegisterAgain() {
    Kubeadm kubeadm = new Kubeadm(setup(cluster(), List.of(first), List.of(worker)));

    runRestorePhase(kubeadm, "prune");
    assertThat(Recorder.of(first).programs.toString())
        .contains(
            "delete nodes --selector=node-role.kubernetes.io/control-plane",
            "--field-selector=metadata.name!=s1,metadata.name!=w1");

    runRestorePhase(kubeadm, "workers");
    assertThat(Recorder.of(worker).programs).isEmpty();

    Recorder.of(worker).paths.add(Tool.STATE);
    runRestorePhase(kubeadm, "workers");
    assertThat(Recorder.of(worker).programs.toString()).contains("restart --no-block kubelet");
  }

  @Test
  void aVersionThatIsTooOldIsRefusedInThePlan() {
    assertThatThrownBy(() -> kubeadm(cluster().setVersion("v1.31.9")).requireSupported())
        .hasMessageContaining("v1.32.0 or later");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {KubletConfiguration: {}} | KubeletConfiguration
          {patches: {kube-apiservr: {}}} | kube-apiserver
          {kubeletExtraArgs: [{name: v, value: 2}]} | is not a map
          {kubeletExtraArgs: {v: [2]}} | is not text
          {ignorePreflightErrors: Swap} | is not a list
          {ClusterConfiguration: {networking: {podSubnet: x}}} | use the cluster's `pod_cidr`
          """)
  void aWrongSettingIsRefusedWithItsRemedy(String settings, String expected) {
    Kubeadm kubeadm = kubeadm(cluster().setServerConfig(struct(settings)));

    assertThatThrownBy(kubeadm::requireSupported)
        .isInstanceOf(Failure.class)
        .hasMessageContaining(expected);
  }

  @Test
  void aRegistryThatIsNoHostIsRefusedInThePlan() {
    Cluster.Builder cluster =
        cluster().putRegistries("https://a.example", Cluster.Registry.getDefaultInstance());

    assertThatThrownBy(kubeadm(cluster)::requireSupported).hasMessageContaining("is not a host");
  }

  @Test
  void oneNodeCannotSetWhatIsTheWholeClusters() {
    Kubeadm kubeadm = new Kubeadm(setup(cluster(), first, worker("{ClusterConfiguration: {}}")));

    assertThatThrownBy(kubeadm::requireSupported)
        .hasMessageContainingAll("kubernetes.config of w1", "move it to server_config");
  }

  private static void runRestorePhase(Kubeadm kubeadm, String name) {
    kubeadm.restore(Content.getDefaultInstance()).stream()
        .filter(phase -> phase.name().equals(name))
        .collect(onlyElement())
        .work()
        .run();
  }

  private Kubeadm kubeadm(Cluster.Builder cluster) {
    return new Kubeadm(setup(cluster, first));
  }
}
