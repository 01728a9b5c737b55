package dev.drover.controller.cluster.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import com.google.gson.Gson;
import com.google.gson.JsonElement;
import dev.drover.common.Failure;
import dev.drover.common.file.FileErrors;
import dev.drover.controller.cluster.Api;
import dev.drover.controller.cluster.Operation;
import dev.drover.controller.cluster.Phase;
import dev.drover.controller.input.OperatorFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;

/** An administrator's kubeconfig, named after the cluster, for an address that can be reached. */
record Kubeconfig(LiveCluster cluster) {
  private static final Gson JSON = new Gson();
  private static final String TEXT =
      """
      apiVersion: v1
      kind: Config
      current-context: %1$s
      clusters:
        - name: %1$s
          cluster:
            server: %2$s
            certificate-authority-data: "%3$s"
      users:
        - name: %1$s
          user:
            client-certificate-data: "%4$s"
            client-key-data: "%5$s"
      contexts:
        - name: %1$s
          context: {cluster: %1$s, user: %1$s}
      """;

  /** Writing the file that the manifest names, if it is missing or no longer lets its user in. */
  Optional<Operation> plan(Optional<Api> api) {
    if (!cluster.setup().definition().hasKubeconfig()) {
      return Optional.empty();
    }
    Path file = Path.of(cluster.setup().definition().getKubeconfig());
    Optional<String> present = read(file);
    present.ifPresent(text -> requireOwn(file, text));
    if (present.isPresent() && present.equals(api.map(this::text)) && isPrivate(file)) {
      return Optional.empty();
    }
    Phase write = Phase.always("write", () -> write(file, text(cluster.api())));
    return Optional.of(
        Operation.of("kubeconfig", List.of(write)).to(Map.of("path", file.toString())));
  }

  String text(Api api) {
    JsonElement theirs = parse(api.shell().run("cat", "--", api.kubeconfigPath()));
    HostAndPort address =
        cluster
            .setup()
            .endpoint()
            .orElseGet(() -> HostAndPort.fromParts(api.server().address(), Api.PORT));
    return TEXT.formatted(
        JSON.toJson(cluster.setup().name()),
        JSON.toJson("https://" + address),
        base64(theirs, "clusters", "cluster", "certificate-authority-data"),
        base64(theirs, "users", "user", "client-certificate-data"),
        base64(theirs, "users", "user", "client-key-data"));
  }

  /** Replaces no file but one that holds this cluster alone. */
  void write(Path file, String text) {
    read(file).ifPresent(present -> requireOwn(file, present));
    try {
      cluster.files().makeParents(file);
      cluster.files().write(file, out -> out.write(text.getBytes(UTF_8)));
    } catch (IOException e) {
      throw FileErrors.explain(e);
    }
  }

  private void requireOwn(Path file, String text) {
    List<String> names =
        Api.list(parse(text), "clusters").stream().map(each -> Api.text(each, "name")).toList();
    if (!text.isBlank() && !names.equals(List.of(cluster.setup().name()))) {
      throw new Failure(
          "%s holds something other than the cluster %s".formatted(file, cluster.setup().name()),
          "give the cluster a kubeconfig file of its own; KUBECONFIG can list several");
    }
  }

  /** Only base64 is taken over: a kubeconfig can also name commands for its reader to run. */
  private String base64(JsonElement kubeconfig, String list, String part, String key) {
    return Api.list(kubeconfig, list).stream()
        .map(entry -> Api.text(entry, part, key))
        .filter(data -> data.matches("[A-Za-z0-9+/=]+"))
        .findFirst()
        .orElseThrow(
            () -> new Failure("the server's kubeconfig has no " + key, "restart that server"));
  }

  private static JsonElement parse(String yaml) {
    try {
      return JSON.toJsonTree(new Yaml(new SafeConstructor(new LoaderOptions())).load(yaml));
    } catch (YAMLException e) {
      // The parser's message would quote the file, which holds a key.
      return JSON.toJsonTree(null);
    }
  }

  private Optional<String> read(Path file) {
    try {
      return cluster.files().exists(file)
          ? Optional.of(cluster.files().read(file).toStringUtf8())
          : Optional.empty();
    } catch (IOException e) {
      throw FileErrors.explain(e);
    }
  }

  private boolean isPrivate(Path file) {
    try {
      return cluster.files().presence(file) == OperatorFiles.Presence.PRIVATE;
    } catch (IOException e) {
      throw FileErrors.explain(e);
    }
  }
}
