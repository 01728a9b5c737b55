package dev.drover.controller.cluster.kubeadm;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.drover.common.Failure;
import dev.drover.controller.cluster.Api;
import dev.drover.controller.cluster.Json;
import dev.drover.controller.cluster.Member;
import dev.drover.controller.cluster.Setup;
import dev.drover.proto.Cluster;
import java.util.List;
import java.util.Optional;

/** kubeadm's own configuration documents, for one cluster. */
final class Documents {
  static final String FILE = "/etc/kubernetes/drover/kubeadm.yaml";
  static final String PATCHES = "/etc/kubernetes/drover/patches";

  /** The first release whose kubeadm takes these documents, and needs no crictl. */
  private static final int OLDEST_MINOR = 32;

  private static final String KUBEADM_API = "kubeadm.k8s.io/v1beta4";

  private final Setup setup;
  private final Cluster cluster;

  Documents(Setup setup) {
    this.setup = setup;
    this.cluster = setup.definition();
  }

  /** The minor number of a version such as {@code v1.34.3}. */
  static int minor(String version) {
    return Integer.parseInt(Splitter.on('.').splitToList(version).get(1));
  }

  void requireSupported() {
    if (minor(cluster.getVersion()) < OLDEST_MINOR) {
      throw new Failure(
          "Kubernetes " + cluster.getVersion() + " is too old for Drover's use of kubeadm",
          "set `version` to v1." + OLDEST_MINOR + ".0 or later");
    }
  }

  String version() {
    return cluster.getVersion();
  }

  /** Where all members reach the API. Without an {@code endpoint}, that is the first server. */
  HostAndPort endpoint() {
    return setup.endpoint().orElseGet(() -> api(setup.servers().get(0)));
  }

  static HostAndPort api(Member server) {
    return HostAndPort.fromParts(server.ipAddress(), Api.PORT);
  }

  /** The ClusterConfiguration, but for its version. */
  JsonObject clusterConfiguration() {
    JsonObject document = document(KUBEADM_API, Settings.CLUSTER);
    document.addProperty("clusterName", setup.name());
    document.addProperty("controlPlaneEndpoint", endpoint().toString());
    JsonObject networking = Json.table(document, "networking");
    networking.addProperty("podSubnet", cluster.getPodCidr());
    networking.addProperty("serviceSubnet", cluster.getServiceCidr());
    networking.addProperty("dnsDomain", "cluster.local");
    Json.table(document, "proxy").addProperty("disabled", cluster.hasCilium());
    return Json.merge(document, Settings.shared(cluster).map(Settings.CLUSTER));
  }

  JsonObject proxyConfiguration() {
    return Json.merge(
        document("kubeproxy.config.k8s.io/v1alpha1", Settings.PROXY),
        Settings.shared(cluster).map(Settings.PROXY));
  }

  /** What {@code kubeadm init} and each of its phases read. */
  String init(Member member) {
    return withCluster(initConfiguration(member));
  }

  /** The same, with the key under which the cluster's certificates are to be uploaded. */
  String uploadOfCertificates(Member server, String certificateKey) {
    JsonObject document = initConfiguration(server);
    document.addProperty("certificateKey", certificateKey);
    return withCluster(document);
  }

  /**
   * What {@code kubeadm join} reads.
   *
   * @param certificateKey only for a server
   */
  String join(Member member, String kubeconfigPath, String token, Optional<String> certificateKey) {
    JsonObject document = registration("JoinConfiguration", member);
    Json.table(document, "discovery").addProperty("tlsBootstrapToken", token);
    Json.table(document, "discovery", "file").addProperty("kubeConfigPath", kubeconfigPath);
    certificateKey.ifPresent(
        key -> {
          JsonObject controlPlane = Json.table(document, "controlPlane");
          controlPlane.addProperty("certificateKey", key);
          advertise(member, controlPlane);
        });
    return Json.write(document);
  }

  /** What {@code kubeadm upgrade} reads. It runs before the staged files are installed. */
  String upgrade(Member member) {
    JsonObject document = document(KUBEADM_API, "UpgradeConfiguration");
    Settings settings = Settings.of(cluster, member);
    JsonArray ignored = settings.ignoredChecks().deepCopy();
    // kubeadm asks for the version of CoreDNS even where it was told to install none.
    if (Api.text(clusterConfiguration(), "dns", "disabled").equals("true")
        && !ignored.contains(new JsonPrimitive("all"))) {
      ignored.add("CoreDNSUnsupportedPlugins");
      ignored.add("CoreDNSMigration");
    }
    for (String command : List.of("apply", "node")) {
      Json.table(document, command).add(Settings.IGNORED_CHECKS, ignored);
      patch(settings, Tool.staged(PATCHES), Json.table(document, command));
    }
    Json.table(document, "apply").addProperty("kubernetesVersion", version());
    return Json.write(document);
  }

  static JsonObject document(String apiVersion, String kind) {
    JsonObject document = new JsonObject();
    document.addProperty("apiVersion", apiVersion);
    document.addProperty("kind", kind);
    return document;
  }

  private JsonObject initConfiguration(Member member) {
    JsonObject document = registration("InitConfiguration", member);
    advertise(member, document);
    // Each join gets its own token. The one that init insists on would otherwise live for a day.
    document.add("bootstrapTokens", JsonParser.parseString("[{\"ttl\": \"1s\"}]"));
    return document;
  }

  private String withCluster(JsonObject initConfiguration) {
    JsonObject clusterConfiguration = clusterConfiguration();
    clusterConfiguration.addProperty("kubernetesVersion", version());
    return Json.stream(List.of(initConfiguration, clusterConfiguration, proxyConfiguration()));
  }

  private JsonObject registration(String kind, Member member) {
    Settings settings = Settings.of(cluster, member);
    JsonObject document = document(KUBEADM_API, kind);
    JsonObject node = Json.table(document, "nodeRegistration");
    node.addProperty("name", member.name());
    node.addProperty("criSocket", Containerd.SOCKET);
    // The manifest alone gives taints, so that a cluster of only servers can run pods.
    node.add("taints", new JsonArray());
    node.add(Settings.IGNORED_CHECKS, settings.ignoredChecks());
    patch(settings, PATCHES, document);
    return document;
  }

  private static void advertise(Member member, JsonObject parent) {
    Json.table(parent, "localAPIEndpoint").addProperty("advertiseAddress", member.ipAddress());
  }

  private static void patch(Settings settings, String folder, JsonObject parent) {
    if (!settings.map(Settings.PATCHES).isEmpty()) {
      Json.table(parent, "patches").addProperty("directory", folder);
    }
  }
}
