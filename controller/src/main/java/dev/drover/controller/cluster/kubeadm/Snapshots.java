package dev.drover.controller.cluster.kubeadm;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.drover.common.Failure;
import dev.drover.common.Formats;
import dev.drover.common.session.SessionLost;
import dev.drover.controller.cluster.Api;
import dev.drover.controller.cluster.Json;
import dev.drover.controller.cluster.Member;
import dev.drover.controller.cluster.Phase;
import dev.drover.controller.cluster.Program;
import dev.drover.controller.cluster.Setup;
import dev.drover.controller.cluster.Shell;
import dev.drover.controller.fleet.SideBySide;
import dev.drover.proto.Content;
import dev.drover.proto.Executed;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A snapshot is a tar file of etcd's data and the keys that all servers share. */
final class Snapshots {
  private static final int FORMAT = 1;
  private static final String ARCHIVE = Tool.STATE + "/snapshot.tar";
  private static final String WORK = Tool.STATE + "/snapshot";
  private static final String DATABASE = "etcd.db";
  private static final String DESCRIPTION = "snapshot.json";
  private static final String KUBERNETES = "/etc/kubernetes";
  private static final String SERVER_LABEL = "node-role.kubernetes.io/control-plane";
  private static final List<String> SHARED_KEYS =
      List.of(
          "pki/ca.crt",
          "pki/ca.key",
          "pki/sa.key",
          "pki/sa.pub",
          "pki/front-proxy-ca.crt",
          "pki/front-proxy-ca.key",
          "pki/etcd/ca.crt",
          "pki/etcd/ca.key");

  private final Setup setup;
  private final Documents documents;
  private final Staging staging;

  Snapshots(Setup setup, Documents documents, Staging staging) {
    this.setup = setup;
    this.documents = documents;
    this.staging = staging;
  }

  String save(Member server) {
    Shell node = server.shell();
    JsonObject description = new JsonObject();
    description.addProperty("format", FORMAT);
    description.addProperty("version", new Membership(node).read().orElseThrow().version());
    node.put(WORK + "/" + DESCRIPTION, Json.write(description), 0600);
    new Etcd(server).save(WORK + "/" + DATABASE);
    node.run(
        Tool.exclusive("tar", "-cf", ARCHIVE, "-C", WORK, DESCRIPTION, DATABASE, "-C", KUBERNETES)
            .and(SHARED_KEYS));
    node.run("rm", "-r", WORK);
    return ARCHIVE;
  }

  /** Nothing stops until every server has its new data ready beside the old. */
  List<Phase> restore(Content snapshot) {
    return List.of(
        onServers("unpack", server -> unpack(server, snapshot)),
        onServers("stop", this::stop),
        onServers("replace", this::replace),
        onServers("start", this::start),
        onServers("settle", this::settle),
        Phase.of("prune", this::deleteFormerServers),
        Phase.of("workers", () -> SideBySide.forEach(setup.workers(), Snapshots::reintroduce)));
  }

  private Phase onServers(String name, Consumer<Member> work) {
    return Phase.of(name, () -> setup.servers().forEach(work));
  }

  private void unpack(Member server, Content snapshot) {
    Shell node = server.shell();
    Tool.run(node, Program.of("systemctl", "start", Containerd.UNIT), Containerd.UNIT);
    node.run("rm", "-rf", WORK, Etcd.DATA + "/restored");
    node.run("install", "-d", "-m", "700", WORK, Etcd.DATA);
    node.put(ARCHIVE, snapshot, 0600);
    Executed unpacked =
        node.attempt(
            Tool.exclusive("tar", "-xf", ARCHIVE, "-C", WORK, DESCRIPTION, DATABASE)
                .and(SHARED_KEYS));
    if (unpacked.getStatus() != 0) {
      throw new Failure(
          "cannot unpack this as a snapshot of a kubeadm cluster:\n" + Shell.lastLines(unpacked),
          "use a file that `drover cluster snapshot` wrote");
    }
    requireFit(JsonParser.parseString(node.run("cat", WORK + "/" + DESCRIPTION)));
    new Etcd(server).restore(WORK + "/" + DATABASE, Etcd.DATA + "/restored", setup.servers());
  }

  private void requireFit(JsonElement description) {
    Formats.requireReadable(
        "the snapshot", Api.at(description, "format").map(JsonElement::getAsInt).orElse(0), FORMAT);
    String version = Api.text(description, "version");
    if (Documents.minor(version) != Documents.minor(documents.version())) {
      throw new Failure(
          "the snapshot is of Kubernetes %s, and the manifest asks for %s"
              .formatted(version, documents.version()),
          "set `version` to " + version + " to restore it, and upgrade afterwards");
    }
  }

  private void stop(Member server) {
    new StaticPods(server, setup.waiting()).stop();
  }

  /** The server's own certificates are made anew, as the snapshot may have another authority. */
  private void replace(Member server) {
    Shell node = server.shell();
    new Membership(node).write(documents.version(), "");
    node.run(Tool.script("replace-data.sh").and(WORK));
    Staging.install(node);
    node.run(Tool.phase("certs", "all"));
    node.run(Tool.phase("kubeconfig", "all"));
  }

  private void start(Member server) {
    new StaticPods(server, setup.waiting()).write();
    server.shell().run(Tool.phase("kubelet-start"));
    Tool.restart(server.shell(), Kubelet.UNIT);
  }

  private void settle(Member server) {
    Shell node = server.shell();
    new StaticPods(server, setup.waiting()).awaitHealth();
    node.run(Tool.phase("upload-config", "all"));
    node.run(Tool.phase("mark-control-plane"));
    // kubeadm passes over the change to a certificate that renews itself if there is none yet.
    setup
        .waiting()
        .until(
            "the kubelet of " + server.name(),
            () ->
                node.exists("/var/lib/kubelet/pki/kubelet-client-current.pem")
                    ? Optional.empty()
                    : Optional.of("it has no certificate of its own yet"),
            () -> node.journal(Kubelet.UNIT));
    node.run(Tool.phase("kubelet-finalize", "all"));
    new Membership(node).write(documents.version(), staging.digest(server));
    node.run("rm", "-rf", WORK, ARCHIVE);
  }

  private void deleteFormerServers() {
    String notDeclared =
        Stream.concat(setup.servers().stream(), setup.workers().stream())
            .map(member -> "metadata.name!=" + member.name())
            .collect(joining(","));
    Tool.api(setup.servers().get(0))
        .run("delete", "nodes", "--selector=" + SERVER_LABEL, "--field-selector=" + notDeclared);
  }

  /** A kubelet registers its Node only as it starts, and the snapshot may be older than that. */
  private static void reintroduce(Member worker) {
    try {
      Shell node = worker.shell();
      if (node.exists(Tool.STATE) && Tool.isActive(node, Kubelet.UNIT)) {
        node.run("systemctl", "restart", "--no-block", Kubelet.UNIT);
      }
    } catch (SessionLost away) {
      // A worker that is down starts afresh by itself, and must not hold up a restore.
    }
  }
}
