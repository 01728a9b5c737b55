package dev.drover.controller.cluster.addon;

import static dev.drover.controller.cluster.addon.TestCluster.chart;
import static dev.drover.controller.cluster.addon.TestCluster.ids;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.drover.controller.cluster.Api;
import dev.drover.controller.cluster.Examples;
import dev.drover.controller.cluster.Member;
import dev.drover.controller.cluster.Operation;
import dev.drover.controller.cluster.Program;
import dev.drover.proto.Cluster;
import dev.drover.proto.KubernetesNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What can be told without a cluster. {@link AddonsEndToEndTest} has the rest. */
final class ClusterAddonsTest {
  private static final String OBJECT = "{apiVersion: v1, kind: Secret, metadata: {name: %s}}";

  private TestCluster cluster;

  @BeforeEach
  void makeCluster(@TempDir Path folder) {
    cluster = new TestCluster(folder);
  }

  @Test
  void aClusterWithNoAddonsIsAskedNothing() {
    Member server = cluster.members.get(0);
    Api api = new Api(server, Program.of("kubectl"), "config");
    assertThat(cluster.plan(api)).isEmpty();
    assertThat(cluster.addons().unready(api)).isEmpty();
    assertThat(Examples.Recorder.of(server).programs).isEmpty();
  }

  @Test
  void aClusterThatIsNotThereYetIsToGetEverythingInOrderAndThePlanShowsNoSecret() {
    cilium().setGatewayApi(true).setAddressPool("192.0.2.224/27");
    cluster.write("artifacts/b.example/all.yaml", "\uFEFF" + OBJECT.formatted("b"));
    cluster
        .definition
        .putCharts("z", chart("z", "{password: hunter2}").build())
        .putCharts("a", chart("a", "{}").build())
        .addManifests(cluster.write("all.yaml", OBJECT.formatted("a")))
        .addManifests("https://me:hunter2@b.example/all.yaml?token=hunter2")
        .setFlux(flux().setSopsAgeKey("hunter2"));
    assertThat(ids(blindPlan()))
        .containsExactly(
            "gateway-api",
            "cilium",
            "address-pool",
            "chart:z",
            "chart:a",
            "manifest:all.yaml",
            "manifest:all.yaml#2",
            "flux",
            "flux:sync");
    assertThat(blindPlan().toString()).doesNotContain("hunter2");
  }

  @Test
  void aBadManifestIsNamedInThePlanAndHoldsUpNothingBeforeIt() {
    cilium();
    cluster.definition.addManifests(cluster.folder.resolve("a.yaml").toString());
    assertThat(ids(blindPlan())).containsExactly("cilium", "manifests");
    assertThat(blindPlan().get(1).note()).contains("a.yaml does not exist");
    cluster.write("a.yaml", "# nothing yet");
    assertThat(blindPlan().get(1).note()).contains("holds no object");
    cluster.write("a.yaml", OBJECT.formatted("same"));
    cluster.definition.addManifests(cluster.write("b.yaml", OBJECT.formatted("same")));
    assertThat(blindPlan().get(1).note()).contains("secret/same is in", "a.yaml", "b.yaml");
  }

  @Test
  void aFolderWithNoManifestSaysWhatItLacks() {
    cluster.write("notes.txt", "no object");
    cluster.definition.addManifests(cluster.folder.toString());

    assertThat(blindPlan().get(0).note()).contains("a folder with no *.yaml");
  }

  @Test
  void ciliumNeedsNoKubeProxyAndNeverHasItsDefaultPool() {
    cilium();
    assertThat(values())
        .isEqualTo(
            JsonParser.parseString(
                """
                {kubeProxyReplacement: true, k8sServiceHost: "127.0.0.1", k8sServicePort: 6444,
                 ipam: {mode: kubernetes, operator: {clusterPoolIPv4PodCIDRList: ["10.42.0.0/16"]}},
                 operator: {replicas: 1, rollOutPods: true}, rollOutCiliumPods: true,
                 envoy: {rollOutPods: true}, hubble: {enabled: false}}
                """));
  }

  @Test
  void aUsersValuesAreMergedOverDroversKeyByKey() {
    cilium().setHubble(true).setValues(Examples.struct("{hubble: {ui: {enabled: false}}}"));
    assertThat(Api.text(values(), "hubble", "ui", "enabled")).isEqualTo("false");
    assertThat(Api.text(values(), "hubble", "relay", "enabled")).isEqualTo("true");
    assertThat(Api.text(values(), "hubble", "tls", "auto", "method")).isEqualTo("cronJob");
  }

  @ParameterizedTest
  @CsvSource({
    "gpu:NoSchedule, 1",
    "gpu:PreferNoSchedule, 2",
    "node-role.kubernetes.io/control-plane:NoSchedule, 2"
  })
  void aSecondOperatorNeedsASecondNodeThatTakesIt(String taint, String operators) {
    cilium();
    KubernetesNode tainted = KubernetesNode.newBuilder().addTaints(taint).build();
    cluster.members.add(new Member("s2", true, "", tainted, cluster.members.get(0).shell()));
    assertThat(Api.text(values(), "operator", "replicas")).isEqualTo(operators);
  }

  @ParameterizedTest
  @CsvSource({"1.16.0, v1.1.0", "1.19.5, v1.4.1", "1.20.0-rc.1, v1.6.1", "1.21.0, v1.6.1"})
  void theGatewayApiHasTheVersionThatGoesWithCiliums(String version, String gatewayApi) {
    cilium().setVersion(version).setGatewayApi(true);
    assertThat(blindPlan().get(0).after()).containsEntry("version", gatewayApi);
  }

  @Test
  void fluxNamesOnlyTheKeysThatItIsGiven() {
    assertThat(sync(flux())).contains("\"path\": \"./\"").doesNotContain("secretRef", "Secret");
    assertThat(sync(flux().setPath("./a").setSopsAgeKey("k")))
        .contains("\"path\": \"./a\"", "\"age.agekey\": \"aw==\"", "\"provider\": \"sops\"");
  }

  @ParameterizedTest
  @CsvSource({
    // generation, observed, strategy, partition, existing, wanted, updated, ready
    "2;1;;;2;2;2;2, has not begun its rollout",
    "2;2;;;2;2;2;, has 0 of 2 pods ready",
    "2;2;;;3;2;2;2, has not replaced all of its old pods",
    "2;2;RollingUpdate;;;2;1;2, has not replaced all of its old pods",
    "2;2;RollingUpdate;1;2;2;1;2, ''",
    "2;2;OnDelete;;;2;;2, ''",
    "1;1;;;;0;;, ''"
  })
  void aWorkloadIsReadyOnceItsRolloutIsOver(String figures, String trouble) {
    List<String> values = List.of(("Deployment;web;app;;;;;" + figures).split(";", -1));
    assertThat(new Workload(new Query.Row(Workload.QUERY.columns(), values)).trouble().orElse(""))
        .isEqualTo(trouble.isEmpty() ? "" : "the Deployment web/app " + trouble);
  }

  private Cluster.Cilium.Builder cilium() {
    return cluster.definition.getCiliumBuilder().setVersion("1.19.5");
  }

  private static Cluster.Flux.Builder flux() {
    return Cluster.Flux.newBuilder().setUrl("https://git.example/fleet").setVersion("v2.9.4");
  }

  private String sync(Cluster.Flux.Builder flux) {
    return new Flux(flux.build(), cluster.setup().artifacts()).bundles().get(1).identity();
  }

  private JsonObject values() {
    return new Cilium(cluster.setup(), TestCluster.API_FROM_NODES).release().values();
  }

  private List<Operation> blindPlan() {
    return cluster
        .addons()
        .plan(
            Optional.empty(),
            () -> {
              throw new AssertionError("a plan asked for a server");
            });
  }
}
