package dev.drover.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.lab.rig.Container;
import dev.drover.lab.rig.Job;
import dev.drover.lab.rig.Lab;
import dev.drover.lab.rig.Site;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real clusters. Each takes minutes to make, so each test follows one through several changes. */
@Tag("kubernetes")
class KubeadmEndToEndTest {
  private static final String FORMER_SERVER =
      """
      apiVersion: v1
      kind: Node
      metadata: {name: s2, labels: {node-role.kubernetes.io/control-plane: ""}}
      """;

  @RegisterExtension final Site site = new Site();

  @BeforeEach
  void describeTheCluster() {
    site.shell("lab-kubeadm-site");
  }

  @Test
  void threeServersAndAWorkerRunAChartAndThenShrink() {
    List<Container> nodes = addNodes("s1", "s2", "s3", "w1");
    Container first = nodes.get(0);
    Container third = nodes.get(2);
    Container worker = nodes.get(3);

    assertThat(site.apply().operations("lab", "changed"))
        .containsSubsequence("init:s1", "join:s2", "join:s3", "join:w1", "chart:hello");
    assertThat(readyNodes()).containsExactly("s1", "s2", "s3", "w1");
    assertThat(etcdVoters()).containsExactlyInAnyOrder("s1", "s2", "s3");
    assertThat(greeting()).isEqualTo("from the manifest");
    assertThat(kubectl("get pods -o jsonpath={..nodeName}")).isEqualTo("w1");
    assertThat(worker.shell("ls /etc/kubernetes/pki")).isEqualTo("ca.crt");
    assertThat(kubectl("get secrets -n kube-system -o yaml"))
        .doesNotContain("kubeadm-certs", "usage-bootstrap-authentication");

    List<String> before = nodes.stream().map(KubeadmEndToEndTest::processes).toList();
    site.apply().assertUnchanged();
    assertThat(nodes.stream().map(KubeadmEndToEndTest::processes)).isEqualTo(before);

    site.drover("node", "remove", "w1", "--yes", "--allow-destroy").succeeds();
    assertThat(greeting()).isEqualTo("from the manifest");
    assertThat(kubectl("get pods -o jsonpath={..nodeName}")).startsWith("s");
    assertThat(processes(worker)).doesNotContain("kubelet", "busybox");
    assertThat(worker.has("/usr/local/bin/kubelet")).isFalse();
    assertThat(worker.read("/etc/containerd/config.toml")).doesNotContain("disable_cgroup");

    site.describe(
        "include: [cluster.yaml]\nrollout: {drain: true}\n",
        "roles: [kubernetes]\nchecks: {well: {path: /etc/well, timeout: 1s}}");
    site.tryApply("--limit", "s3").exitsWith(1);
    assertThat(kubectl("get node s3 -o jsonpath={.spec.unschedulable}")).isEqualTo("true");
    third.shell("touch /etc/well");
    site.apply("--limit", "s3");
    assertThat(readyNodes()).containsExactly("s1", "s2", "s3");

    site.drover("node", "remove", "s3", "--yes", "--allow-destroy").succeeds();
    assertThat(readyNodes()).containsExactly("s1", "s2");
    assertThat(etcdVoters()).containsExactlyInAnyOrder("s1", "s2");
    assertThat(third.has("/var/lib/etcd/member")).isFalse();
    assertThat(first.has("/var/lib/etcd/member")).isTrue();
  }

  @Test
  void aClusterOutlivesAKilledControllerAnUpgradeABadSettingAndARestore() {
    edit("version: v1.34.3", "version: v1.33.4");
    edit("^    containerd:", "&\\n      version: " + site.shell("cat $LAB/containerd-version"));
    Container server = addNodes("s1", "w1").get(0);
    Job killed = site.start("apply", "--yes");
    Lab.await("kubeadm has made a CA", () -> server.has("/etc/kubernetes/pki/ca.crt"));
    killed.kill();
    site.apply();
    assertThat(kubeletVersions()).isEqualTo("v1.33.4 v1.33.4");
    assertThat(server.unit("containerd", "ExecStart")).contains("/usr/local/bin/containerd");

    edit("version: v1.33.4", "version: v1.34.3");
    assertThat(site.apply().operations("lab", "changed"))
        .containsSubsequence("snapshot", "upgrade:s1", "upgrade:w1");
    assertThat(kubeletVersions()).isEqualTo("v1.34.3 v1.34.3");
    assertThat(kubectl("version")).contains("Server Version: v1.34.3");

    edit("dns: {", "scheduler: {extraArgs: [{name: misspelt, value: x}]}\\n        &");
    assertThat(site.tryApply("--cluster-timeout", "15s").exitsWith(1).printed())
        .contains("kube-scheduler", "unknown flag: --misspelt");
    edit("name: misspelt, value: x", "name: profiling, value: \"false\"");
    edit("maxPods: 50", "maxPods: 60");
    assertThat(site.apply().operations("lab", "changed")).contains("restart:s1", "restart:w1");
    assertThat(server.shell("pgrep -a kube-scheduler")).contains("--profiling=false");
    assertThat(kubectl("get --raw /api/v1/nodes/w1/proxy/configz")).contains("\"maxPods\":60");

    kubectl("create configmap before");
    // As if the snapshot were from before w1 joined, and from before another server left.
    kubectl("delete node w1");
    site.write("former.yaml", FORMER_SERVER);
    kubectl("create -f former.yaml");
    site.drover("cluster", "snapshot", "-o", "saved").succeeds();
    kubectl("create configmap after");
    site.drover("cluster", "restore", "saved", "--yes", "--allow-destroy").succeeds();
    site.apply();
    assertThat(kubectl("get configmaps -o name")).contains("before").doesNotContain("after");
    assertThat(kubectl("get nodes -o name").lines()).containsExactly("node/s1", "node/w1");
    assertThat(readyNodes()).containsExactly("s1", "w1");
    site.apply().assertUnchanged();
  }

  private List<Container> addNodes(String... names) {
    List<Container> nodes = Stream.of(names).map(site::addNode).toList();
    site.describe("include: [cluster.yaml]\n", "roles: [kubernetes]");
    return nodes;
  }

  private void edit(String pattern, String replacement) {
    site.shell("sed -i 's|%s|%s|' cluster.yaml".formatted(pattern, replacement));
  }

  /** Through the kubeconfig that Drover wrote. */
  private String kubectl(String arguments) {
    return site.shell(
        "$LAB/programs/kubectl --kubeconfig kubeconfig --cache-dir cache " + arguments);
  }

  private List<String> readyNodes() {
    return kubectl("get nodes --no-headers | awk '$2 == \"Ready\" { print $1 }'").lines().toList();
  }

  private String kubeletVersions() {
    return kubectl("get nodes -o jsonpath={..kubeletVersion}");
  }

  private List<String> etcdVoters() {
    String list =
        "etcdctl --cacert %1$s/ca.crt --cert %1$s/peer.crt --key %1$s/peer.key member list"
            .formatted("/etc/kubernetes/pki/etcd");
    return kubectl(
            "exec -n kube-system etcd-s1 -- "
                + list
                + " | awk -F ', ' '$6 == \"false\" { print $3 }'")
        .lines()
        .toList();
  }

  /** What the chart's pod finds in its environment, once it runs. */
  private String greeting() {
    kubectl("rollout status deployment/hello --timeout=2m");
    return kubectl("exec deployment/hello -- busybox sh -c 'echo $GREETING'");
  }

  private static String processes(Container node) {
    return node.shell("pgrep -l '^(kube-|kubelet|etcd|containerd|busybox)' || true");
  }
}
