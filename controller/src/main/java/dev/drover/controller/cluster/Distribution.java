package dev.drover.controller.cluster;

import com.google.common.net.HostAndPort;
import dev.drover.proto.Content;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One way to run Kubernetes, for one cluster. It knows what to do on a node; when, in what order
 * and whether it is safe is decided for it. It is used from several threads, and whatever changes a
 * node may be called again after it was cut short.
 */
public interface Distribution {
  /** Throws for a version or a setting that it cannot run. It needs no node, and no address. */
  void requireSupported();

  /** Changes nothing. Empty for a node that holds no data of any cluster. */
  Optional<Installation> observe(Member member);

  /**
   * A digest of the configuration that the member should run with. It asks no node, and must not
   * depend on the version, or on which other members there are: a new digest means a restart.
   */
  String configuration(Member member);

  /** Settings, by their names in the manifest, that cannot change once the cluster is founded. */
  Map<String, String> fixedSettings();

  /** Puts the binaries, images and configuration on the node, where nothing uses them yet. */
  void stage(Member member);

  /** Founds the cluster on a staged server, and returns once its API answers. */
  void init(Member server);

  /**
   * Joins a staged node, and returns once it is a member: for a server, once it votes. It need not
   * be Ready, as there may be no network yet.
   *
   * @param peer a healthy server; empty only for a cluster that runs elsewhere
   */
  void join(Member member, Optional<Member> peer);

  /**
   * Restarts a member, or starts a stopped one, on what is staged. A server that needs others for a
   * quorum may be started together with them, so this does not wait for its health.
   */
  void activate(Member member);

  /** Changes nothing. Empty if the server's API answers and its etcd member votes; else why not. */
  Optional<String> trouble(Member server);

  /**
   * Takes a node's etcd member and credentials out of the cluster. The node itself may be dead,
   * rebuilt or gone already. Its Node object is deleted afterwards, and then it is uninstalled.
   */
  void expel(String node, boolean wasServer, Member peer);

  /** Stops and removes all of Kubernetes and its data from a node, which may have none. */
  void uninstall(Shell node);

  /** kubectl on a server, as the cluster's administrator, talking to that server's own API. */
  Program kubectl(Member server);

  /** Where a server keeps its administrator's kubeconfig, with the certificates embedded. */
  String kubeconfigPath();

  /** Where the API is for a pod on any node's own network, with no kube-proxy. */
  HostAndPort apiFromNodes();

  /** The systemd unit whose journal tells why a member is not well. */
  String unit(Member member);

  /** Saves all that a restore needs besides the token, and returns its one file on that server. */
  String snapshot(Member server);

  /**
   * Makes all servers, which are staged and may be blank, hold the snapshot's cluster. The first
   * phase refuses a bad snapshot, and touches nothing that runs.
   */
  List<Phase> restore(Content snapshot);
}
