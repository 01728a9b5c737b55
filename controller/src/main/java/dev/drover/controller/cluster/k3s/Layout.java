package dev.drover.controller.cluster.k3s;

import dev.drover.controller.cluster.Api;
import dev.drover.controller.cluster.Member;
import dev.drover.controller.cluster.NodeFiles;
import dev.drover.controller.cluster.Program;
import dev.drover.controller.cluster.Shell;

/** Where things are on a k3s node. */
final class Layout {
  static final String BINARY = "/usr/local/bin/k3s";
  static final String DATA = "/var/lib/rancher/k3s";
  static final String STATE = "/var/lib/drover-k3s";
  static final String CONFIG = "/etc/rancher/k3s/config.yaml";
  static final String REGISTRIES = "/etc/rancher/k3s/registries.yaml";
  static final String KUBECONFIG = "/etc/rancher/k3s/k3s.yaml";

  /** How the node enters its cluster. That depends on other members, so no digest covers it. */
  static final String ENTRY = CONFIG + ".d/90-drover-entry.yaml";

  private Layout() {}

  static NodeFiles files(Shell node) {
    return new NodeFiles(node, STATE);
  }

  static Api api(Member server) {
    return new Api(
        server,
        Program.of(BINARY, "kubectl", "--kubeconfig=" + KUBECONFIG)
            .and("--server=https://127.0.0.1:" + Api.PORT, "--cache-dir=" + STATE + "/cache"),
        KUBECONFIG);
  }

  /** One of the scripts that come with this package. */
  static Program script(String name) {
    return Program.of("sh", "-s").withInput(scriptText(name));
  }

  /** Each script starts with these paths, and with what all of them share. */
  static String scriptText(String name) {
    return "binary=%s data=%s state=%s\nconfig=%s registries=%s kubeconfig=%s\nentry=%s\n"
            .formatted(BINARY, DATA, STATE, CONFIG, REGISTRIES, KUBECONFIG, ENTRY)
        + Program.scriptText(Layout.class, "common.sh")
        + Program.scriptText(Layout.class, name);
  }
}
