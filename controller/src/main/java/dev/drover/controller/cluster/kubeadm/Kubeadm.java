package dev.drover.controller.cluster.kubeadm;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import com.google.gson.JsonObject;
import dev.drover.common.Failure;
import dev.drover.controller.cluster.Api;
import dev.drover.controller.cluster.Distribution;
import dev.drover.controller.cluster.Installation;
import dev.drover.controller.cluster.Member;
import dev.drover.controller.cluster.NodeFiles;
import dev.drover.controller.cluster.Phase;
import dev.drover.controller.cluster.Program;
import dev.drover.controller.cluster.Setup;
import dev.drover.controller.cluster.Shell;
import dev.drover.proto.Content;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Kubernetes as kubeadm makes it, with etcd on the servers. */
public final class Kubeadm implements Distribution {
  private final Setup setup;
  private final Documents documents;
  private final Staging staging;
  private final Snapshots snapshots;

  public Kubeadm(Setup setup) {
    this.setup = setup;
    this.documents = new Documents(setup);
    this.staging = new Staging(setup, documents);
    this.snapshots = new Snapshots(setup, documents, staging);
  }

  @Override
  public void requireSupported() {
    documents.requireSupported();
    new Containerd(setup.definition()).requireSupported();
    Iterables.concat(setup.servers(), setup.workers())
        .forEach(member -> Settings.of(setup.definition(), member));
  }

  @Override
  public Optional<Installation> observe(Member member) {
    return new Membership(member.shell()).read();
  }

  @Override
  public String configuration(Member member) {
    documents.requireSupported();
    return staging.digest(member);
  }

  @Override
  public Map<String, String> fixedSettings() {
    JsonObject cluster = documents.clusterConfiguration();
    return ImmutableMap.of(
        "endpoint", documents.endpoint().toString(),
        "pod_cidr", setup.definition().getPodCidr(),
        "service_cidr", setup.definition().getServiceCidr(),
        "networking.dnsDomain", Api.text(cluster, "networking", "dnsDomain"),
        "kube-proxy", Api.text(cluster, "proxy", "disabled").equals("true") ? "off" : "on");
  }

  @Override
  public void stage(Member member) {
    staging.stage(member, observe(member).isPresent());
  }

  /** Nothing joins a server before it has a record, so an init that was cut short is undone. */
  @Override
  public void init(Member server) {
    if (observe(server).isEmpty()) {
      enter(
          server,
          Program.of(Tool.KUBEADM, "init", "--config", Documents.FILE)
              .and("--skip-token-print", "--skip-phases=show-join-command"));
    }
  }

  @Override
  public void join(Member member, Optional<Member> peer) {
    if (observe(member).isPresent()) {
      return;
    }
    if (documents.endpoint().equals(Documents.api(member))) {
      throw new Failure(
          member.name() + " cannot join, as the cluster's endpoint is its own address",
          "bring it back with `drover cluster restore`");
    }
    try (Invitation invitation = new Invitation(documents, member, peer.orElseThrow())) {
      enter(member, invitation.join());
    }
  }

  /** Neither init nor join can be resumed, so what an earlier attempt left is cleared first. */
  private void enter(Member member, Program kubeadm) {
    Shell node = member.shell();
    Membership membership = new Membership(node);
    if (membership.isUnsettled()) {
      node.run(Tool.script("reset.sh"));
    }
    node.run("systemctl", "enable", "--quiet", Kubelet.UNIT);
    membership.enter(kubeadm, documents.version(), configuration(member));
  }

  @Override
  public void activate(Member member) {
    Shell node = member.shell();
    Membership membership = new Membership(node);
    Installation former = membership.read().orElseThrow();
    String configuration = configuration(member);
    boolean reconfigures = !former.configuration().equals(configuration);
    if (reconfigures) {
      // From here on it runs neither, so even going back to the former settings is a change.
      membership.write(former.version(), "");
    }
    boolean upgrades = !former.version().equals(documents.version());
    if (upgrades) {
      upgrade(member);
    }
    Staging.install(node);
    Tool.restart(node, Kubelet.UNIT);
    if (upgrades && member.isServer()) {
      new StaticPods(member, setup.waiting()).awaitNewKubelet();
    }
    if (reconfigures && member.isServer()) {
      reconfigure(member);
    }
    membership.write(documents.version(), configuration);
  }

  /** The first server to come raises the cluster's version, and the other members follow it. */
  private void upgrade(Member member) {
    Shell node = member.shell();
    Tool.run(node, Program.of("systemctl", "start", Kubelet.UNIT), Kubelet.UNIT);
    boolean isFirst = member.isServer() && !clusterHasVersion(member);
    Program upgrade =
        isFirst
            ? Tool.stagedKubeadm("upgrade", "apply", "--yes")
            : Tool.stagedKubeadm("upgrade", "node");
    Tool.run(node, Tool.reading(documents.upgrade(member), upgrade), Kubelet.UNIT);
  }

  private boolean clusterHasVersion(Member server) {
    new StaticPods(server, setup.waiting()).awaitHealth();
    return Tool.api(server)
        .get("configmap", "--namespace", "kube-system", "kubeadm-config")
        .map(map -> Api.text(map, "data", Settings.CLUSTER))
        .stream()
        .flatMap(String::lines)
        .anyMatch(("kubernetesVersion: " + documents.version())::equals);
  }

  private void reconfigure(Member server) {
    StaticPods pods = new StaticPods(server, setup.waiting());
    pods.reconfigure();
    pods.awaitHealth();
    // Later joins and upgrades read the cluster's own copy.
    server.shell().run(Tool.phase("upload-config", "all"));
    // kube-proxy must not be newer than any API server.
    if (server.name().equals(setup.servers().get(setup.servers().size() - 1).name())) {
      server.shell().run(Tool.phase("addon", "all"));
    }
  }

  @Override
  public Optional<String> trouble(Member server) {
    return new StaticPods(server, setup.waiting()).trouble();
  }

  /** Kubernetes cannot revoke a kubelet's certificate; it is of little use without its Node. */
  @Override
  public void expel(String node, boolean wasServer, Member peer) {
    if (wasServer) {
      // etcd refuses while it cannot tell that the rest have been in touch for some seconds.
      setup.waiting().retry("etcd to let go of " + node, () -> new Etcd(peer).remove(node));
    }
  }

  @Override
  public void uninstall(Shell node) {
    if (!node.exists(Tool.STATE)) {
      return;
    }
    new Membership(node).forget();
    if (node.exists(Tool.KUBEADM)) {
      node.run(Tool.script("reset.sh"));
    }
    node.run(Tool.script("stop-services.sh"));
    NodeFiles files = Tool.files(node);
    files.want(List.of());
    files.install();
    node.attempt(Program.of("systemctl", "try-restart", Containerd.UNIT));
    node.run("rm", "-rf", Tool.STATE);
  }

  @Override
  public Program kubectl(Member server) {
    return Tool.api(server).kubectl();
  }

  @Override
  public String kubeconfigPath() {
    return Tool.ADMIN_KUBECONFIG;
  }

  @Override
  public HostAndPort apiFromNodes() {
    return documents.endpoint();
  }

  @Override
  public String unit(Member member) {
    return Kubelet.UNIT;
  }

  @Override
  public String snapshot(Member server) {
    return snapshots.save(server);
  }

  @Override
  public List<Phase> restore(Content snapshot) {
    return snapshots.restore(snapshot);
  }
}
