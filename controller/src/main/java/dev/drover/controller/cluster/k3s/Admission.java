package dev.drover.controller.cluster.k3s;

import com.google.common.net.HostAndPort;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.drover.common.Failure;
import dev.drover.controller.cluster.Api;
import dev.drover.controller.cluster.Json;
import dev.drover.controller.cluster.Member;
import dev.drover.controller.cluster.Setup;
import java.util.Optional;

/** Lets nodes into a cluster, and takes them out. */
record Admission(Setup setup) {
  /** {@code K10} and the hash of the cluster's authority, with which a long token starts. */
  private static final int TOKEN_PREFIX_LENGTH = 67;

  void found(Member server) {
    JsonObject entry = entry(server);
    entry.addProperty("cluster-init", true);
    enter(server, entry, Optional.of(server));
    // If its data were ever lost, this would have it found a second cluster.
    server.shell().run("rm", "-f", Layout.ENTRY);
  }

  void join(Member member, Optional<Member> peer) {
    enter(member, peer.map(server -> through(server, member)).orElseGet(() -> entry(member)), peer);
  }

  /** Restarts a worker and its pods, as it is installed, with a new way to its servers. */
  void redirect(Member worker, Member peer) {
    write(worker, through(peer, worker));
    worker.shell().run(Layout.script("stop.sh"));
    new Service(worker).start();
  }

  void expel(String node, boolean wasServer, Member peer) {
    Api api = Layout.api(peer);
    if (wasServer) {
      setup
          .waiting()
          .until(
              "etcd to let go of " + node,
              () -> new Etcd(api).askToRemove(node),
              new Service(peer)::journal);
    }
    // While this is there, k3s admits no other machine under the node's name.
    api.run(
        "delete",
        "secret",
        "--namespace=kube-system",
        node + ".node-password.k3s",
        "--ignore-not-found");
  }

  /** Waits until a member has come up and, as the witness sees it, has its Node and its vote. */
  void await(Member member, Optional<Member> witness) {
    Service service = new Service(member);
    setup
        .waiting()
        .until(
            member.name() + " to be a member",
            () -> service.notRunning().or(() -> witness.flatMap(each -> missing(member, each))),
            service::journal);
  }

  private void enter(Member member, JsonObject entry, Optional<Member> witness) {
    write(member, entry);
    new Service(member).activate();
    await(member, witness);
  }

  private static Optional<String> missing(Member member, Member witness) {
    Optional<JsonObject> node = Layout.api(witness).get("node", member.name());
    if (node.isEmpty()) {
      return Optional.of("it has no Node yet");
    }
    return member.isServer() && !Api.holds(node.get(), "EtcdIsVoter")
        ? Optional.of("its etcd member does not vote yet")
        : Optional.empty();
  }

  /** With the hash in its token, the node gives its password to no one but this cluster. */
  private JsonObject through(Member peer, Member member) {
    String prefix =
        peer.shell().run("head", "-c", "" + TOKEN_PREFIX_LENGTH, Layout.DATA + "/server/token");
    if (!prefix.matches("K10\\p{XDigit}{64}")) {
      throw new Failure(
          "the token file of " + peer.name() + " is not as k3s writes it", "restart k3s there");
    }
    String login =
        member.isServer()
            ? "server:" + new Settings(setup).serverPassword()
            : "node:" + setup.workerToken();
    JsonObject entry = entry(member);
    entry.addProperty("server", "https://" + HostAndPort.fromParts(peer.ipAddress(), Api.PORT));
    entry.addProperty("token", prefix + "::" + login);
    return entry;
  }

  /** Taints are there from the Node's first moment, before any pod can be placed on it. */
  private static JsonObject entry(Member member) {
    JsonArray taints = new JsonArray();
    member.settings().getTaintsList().forEach(taints::add);
    JsonObject entry = new JsonObject();
    entry.add("node-taint+", taints);
    return entry;
  }

  private static void write(Member member, JsonObject entry) {
    member.shell().put(Layout.ENTRY, Json.write(entry) + "\n", 0600);
  }
}
