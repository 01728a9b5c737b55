package dev.drover.controller.cluster.kubeadm;

import com.google.common.collect.ImmutableList;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.drover.common.Failure;
import dev.drover.controller.cluster.Api;
import dev.drover.controller.cluster.Artifacts;
import dev.drover.controller.cluster.Json;
import dev.drover.controller.cluster.NodeFile;
import dev.drover.controller.cluster.Program;
import dev.drover.controller.cluster.Shell;
import dev.drover.proto.Cluster;
import dev.drover.proto.Content;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The container runtime: a release of upstream's, or else the distribution's own package. */
final class Containerd {
  static final String UNIT = "containerd.service";
  static final String SOCKET = "unix:///run/containerd/containerd.sock";

  private static final String CONFIG = "/etc/containerd/config.toml";
  private static final String HOSTS = "/etc/containerd/certs.d";
  private static final String RUNC =
      "https://github.com/opencontainers/runc/releases/download/v1.3.4/";
  private static final Pattern HOST = Pattern.compile("\\*|[\\w\\[][\\w.:\\]-]*");
  private static final String SERVICE =
      """
      [Unit]
      Description=containerd container runtime
      After=network.target dbus.service

      [Service]
      Type=notify
      ExecStart=/usr/local/bin/containerd
      Restart=always
      RestartSec=5
      Delegate=yes
      KillMode=process
      TasksMax=infinity
      OOMScoreAdjust=-999

      [Install]
      WantedBy=multi-user.target
      """;

  private final Cluster cluster;

  Containerd(Cluster cluster) {
    this.cluster = cluster;
  }

  /** containerd's client, among Kubernetes's images and containers. */
  static Program ctr(String... arguments) {
    return Program.of("ctr", "--namespace", "k8s.io").and(arguments);
  }

  /** A registry's name becomes that of a folder. */
  void requireSupported() {
    for (String host : cluster.getRegistriesMap().keySet()) {
      if (!HOST.matcher(host).matches()) {
        throw new Failure(
            "'" + host + "' in `registries` is not a host", "write HOST, HOST:PORT or \"*\"");
      }
    }
  }

  /** The release, with no {@code v}; empty for the distribution's package. */
  String version() {
    return cluster.getContainerd().getVersion().replaceFirst("^v", "");
  }

  List<NodeFile> programs(Artifacts artifacts, String architecture) {
    if (version().isEmpty()) {
      return List.of();
    }
    String release =
        "https://github.com/containerd/containerd/releases/download/v%1$s/containerd-%1$s-linux-%2$s.tar.gz"
            .formatted(version(), architecture);
    Content runc = artifacts.file(RUNC + "runc." + architecture, RUNC + "runc.sha256sum");
    return ImmutableList.<NodeFile>builder()
        .addAll(
            NodeFile.programs(
                "/usr/local/bin", artifacts.archive(release, release + ".sha256sum", 1)))
        .add(NodeFile.program("/usr/local/sbin/runc", runc))
        .add(NodeFile.text("/etc/systemd/system/" + UNIT, SERVICE))
        .build();
  }

  /** The package is installed in a unit of its own, which outlives a restart of the agent. */
  void installPackage(Shell node) {
    Program found =
        Program.of("sh", "-c", "PATH=/usr/sbin:/usr/bin; command -v containerd && command -v ctr");
    if (version().isEmpty() && !node.succeeds(found)) {
      node.run(
          Tool.exclusive("systemd-run", "--quiet", "--wait", "--pipe", "--collect", "sh", "-s")
              .withInput(Program.scriptText(Tool.class, "install-containerd.sh")));
    }
  }

  /** Has the containerd that will run read the staged configuration. */
  void checkStaged(Shell node) {
    String program = version().isEmpty() ? "containerd" : Tool.staged("/usr/local/bin/containerd");
    // What it prints holds the registries' passwords.
    node.run(
        "sh", "-c", "\"$0\" --config \"$1\" config dump >/dev/null", program, Tool.staged(CONFIG));
  }

  /**
   * Its configuration.
   *
   * @param sandboxImage the pause image that kubeadm expects
   */
  List<NodeFile> files(String sandboxImage) {
    requireSupported();
    SortedMap<String, Cluster.Registry> registries = new TreeMap<>(cluster.getRegistriesMap());
    List<NodeFile> files = new ArrayList<>();
    files.add(NodeFile.secret(CONFIG, Toml.write(configuration(sandboxImage, registries))));
    registries.forEach(
        (host, registry) -> {
          if (registry.getMirrorsCount() > 0) {
            String folder = host.equals("*") ? "_default" : host;
            files.add(NodeFile.text(HOSTS + "/" + folder + "/hosts.toml", mirrors(registry)));
          }
        });
    return files;
  }

  /** Every containerd reads version 2 of the format. The manifest may ask for version 3. */
  private JsonObject configuration(String sandboxImage, Map<String, Cluster.Registry> registries) {
    JsonObject written = Json.of(cluster.getContainerd().getConfig());
    JsonObject config = new JsonObject();
    config.addProperty("version", 2);
    JsonObject runtime;
    JsonObject images;
    if (Api.text(written, "version").equals("3")) {
      runtime = Json.table(config, "plugins", "io.containerd.cri.v1.runtime");
      images = Json.table(config, "plugins", "io.containerd.cri.v1.images");
      Json.table(images, "pinned_images").addProperty("sandbox", sandboxImage);
    } else {
      runtime = Json.table(config, "plugins", "io.containerd.grpc.v1.cri");
      images = runtime;
      images.addProperty("sandbox_image", sandboxImage);
    }
    JsonObject runc = Json.table(runtime, "containerd", "runtimes", "runc");
    runc.addProperty("runtime_type", "io.containerd.runc.v2");
    Json.table(runc, "options").addProperty("SystemdCgroup", true);
    JsonObject registry = Json.table(images, "registry");
    registry.addProperty("config_path", HOSTS);
    registries.forEach((host, access) -> logIn(host, access, registry));
    return Json.merge(config, written);
  }

  /** containerd looks credentials up by the host that it calls, so no mirror gets another's. */
  private static void logIn(String host, Cluster.Registry access, JsonObject registry) {
    if (access.hasUsername() || access.hasPassword()) {
      String called = host.equals("docker.io") ? "registry-1.docker.io" : host;
      JsonObject login = Json.table(registry, "configs", called, "auth");
      login.addProperty("username", access.getUsername());
      login.addProperty("password", access.getPassword());
    }
  }

  private static String mirrors(Cluster.Registry registry) {
    JsonObject hosts = new JsonObject();
    for (String url : registry.getMirrorsList()) {
      JsonObject mirror = Json.table(hosts, "host", url);
      mirror.add("capabilities", JsonParser.parseString("[\"pull\", \"resolve\"]"));
      // containerd would add a second /v2 to the URL of a project in Harbor and its like.
      if (url.contains("/v2/")) {
        mirror.addProperty("override_path", true);
      }
    }
    return Toml.write(hosts);
  }
}
