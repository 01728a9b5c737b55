package dev.drover.controller.cluster.k3s;

import com.google.common.net.HostAndPort;
import dev.drover.controller.cluster.Distribution;
import dev.drover.controller.cluster.Installation;
import dev.drover.controller.cluster.Member;
import dev.drover.controller.cluster.NodeFiles;
import dev.drover.controller.cluster.Phase;
import dev.drover.controller.cluster.Program;
import dev.drover.controller.cluster.Setup;
import dev.drover.controller.cluster.Shell;
import dev.drover.proto.Content;
import dev.drover.proto.Executed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Kubernetes as k3s runs it. Even a lone server has etcd, so that others can join it later. */
public final class K3s implements Distribution {
  /** On a server its own API server listens here, and on a worker a balancer over all of them. */
  private static final HostAndPort LOCAL_API = HostAndPort.fromParts("127.0.0.1", 6444);

  private final Settings settings;
  private final Staging staging;
  private final Admission admission;
  private final Snapshots snapshots;

  public K3s(Setup setup) {
    this.settings = new Settings(setup);
    this.staging = new Staging(setup, settings);
    this.admission = new Admission(setup);
    this.snapshots = new Snapshots(setup, admission);
  }

  /** The manifest's own checks know k3s's flags, and leave nothing to refuse. */
  @Override
  public void requireSupported() {}

  @Override
  public Optional<Installation> observe(Member member) {
    return new Service(member).observe();
  }

  @Override
  public String configuration(Member member) {
    return staging.digest(member);
  }

  @Override
  public Map<String, String> fixedSettings() {
    return settings.fixed();
  }

  @Override
  public void stage(Member member) {
    staging.stage(member);
  }

  @Override
  public void init(Member server) {
    admission.found(server);
  }

  @Override
  public void join(Member member, Optional<Member> peer) {
    admission.join(member, peer);
  }

  @Override
  public void activate(Member member) {
    new Service(member).activate();
  }

  /** An API server is ready only while its own etcd member serves reads, which a learner cannot. */
  @Override
  public Optional<String> trouble(Member server) {
    Executed answer =
        server.shell().attempt(kubectl(server).and("get", "--raw=/readyz", "--request-timeout=5s"));
    return answer.getStatus() == 0
        ? Optional.empty()
        : Optional.of("its API is not ready: " + Shell.lastLines(answer));
  }

  @Override
  public void expel(String node, boolean wasServer, Member peer) {
    admission.expel(node, wasServer, peer);
  }

  @Override
  public void uninstall(Shell node) {
    node.run(Layout.script("wipe.sh").within(Duration.ofMinutes(30)));
    if (node.exists(Layout.STATE)) {
      NodeFiles files = Layout.files(node);
      files.want(List.of());
      files.install();
      node.run("rm", "-rf", Layout.STATE);
    }
  }

  @Override
  public Program kubectl(Member server) {
    return Layout.api(server).kubectl();
  }

  @Override
  public String kubeconfigPath() {
    return Layout.KUBECONFIG;
  }

  @Override
  public HostAndPort apiFromNodes() {
    return LOCAL_API;
  }

  @Override
  public String unit(Member member) {
    return new Service(member).unit();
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
