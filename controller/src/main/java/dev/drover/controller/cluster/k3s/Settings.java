package dev.drover.controller.cluster.k3s;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.protobuf.Struct;
import dev.drover.controller.cluster.Json;
import dev.drover.controller.cluster.Member;
import dev.drover.controller.cluster.Setup;
import dev.drover.proto.Cluster;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the manifest says of k3s, in k3s's own words. JSON will do for its YAML files. */
record Settings(Setup setup) {
  /**
   * k3s compares these only when a server joins, and refuses it if they differ. So one that changed
   * would keep out every later server until all others had been restarted.
   */
  private static final List<String> SAME_ON_ALL_SERVERS =
      List.of(
          "cluster-dns",
          "cluster-domain",
          "disable-cloud-controller",
          "disable-helm-controller",
          "disable-network-policy",
          "egress-selector-mode",
          "embedded-registry",
          "flannel-backend",
          "flannel-external-ip",
          "flannel-ipv6-masq",
          "secrets-encryption",
          "secrets-encryption-provider",
          "supervisor-metrics");

  /** With any of these, k3s works out the node's address itself. */
  private static final List<String> ADDRESS_SOURCES =
      List.of("node-ip", "flannel-iface", "vpn-auth", "vpn-auth-file");

  private static final Pattern FULL_TOKEN = Pattern.compile("^K10(?:\\p{XDigit}{64})?::server:");
  private static final Pattern NO_PASSWORD = Pattern.compile("K10.*|[a-z0-9]{6}\\.[a-z0-9]{16}");

  /** A member's config.yaml. */
  JsonObject config(Member member) {
    JsonObject config = member.isServer() ? ofAllServers() : ofAllWorkers();
    overlay(config, member.settings().getConfig());
    config.addProperty("node-name", member.name());
    // By itself k3s takes the address of the default route, which the others may not reach.
    if (ADDRESS_SOURCES.stream().noneMatch(config::has)
        && !InetAddresses.forString(member.ipAddress()).isLoopbackAddress()) {
      config.addProperty("node-ip", member.ipAddress());
    }
    if (member.isServer()) {
      Stream.of(member.address(), setup.endpoint().map(HostAndPort::getHost).orElse(""))
          .filter(name -> !name.isEmpty())
          .forEach(name -> append(config, "tls-san", new JsonPrimitive(name)));
      config.addProperty("token", serverToken());
      config.addProperty("agent-token", setup.workerToken());
    } else {
      config.addProperty("token", setup.workerToken());
    }
    if (cluster().hasJoin()) {
      config.addProperty("server", cluster().getJoin().getUrl());
      // Drover cannot reach this cluster's API, so the node labels itself.
      new TreeMap<>(member.settings().getLabelsMap())
          .forEach(
              (key, value) -> append(config, "node-label", new JsonPrimitive(key + "=" + value)));
    }
    return config;
  }

  /** The registries.yaml of every member, if the manifest names a registry. */
  Optional<JsonObject> registries() {
    JsonObject file = new JsonObject();
    new TreeMap<>(cluster().getRegistriesMap())
        .forEach(
            (host, registry) -> {
              for (String mirror : registry.getMirrorsList()) {
                append(Json.table(file, "mirrors", host), "endpoint", new JsonPrimitive(mirror));
              }
              if (registry.hasUsername() || registry.hasPassword()) {
                JsonObject login = Json.table(file, "configs", host, "auth");
                login.addProperty("username", registry.getUsername());
                login.addProperty("password", registry.getPassword());
              }
            });
    return file.isEmpty() ? Optional.empty() : Optional.of(file);
  }

  Map<String, String> fixed() {
    Map<String, String> fixed = new TreeMap<>();
    if (cluster().hasJoin()) {
      return fixed;
    }
    JsonObject config = ofAllServers();
    fixed.put("pod_cidr", cluster().getPodCidr());
    fixed.put("service_cidr", cluster().getServiceCidr());
    fixed.put("servicelb", items(config, "disable").anyMatch("servicelb"::equals) ? "off" : "on");
    SAME_ON_ALL_SERVERS.forEach(key -> fixed.put(key, items(config, key).collect(joining(","))));
    fixed.values().removeIf(value -> value.isEmpty() || value.equals("false"));
    return fixed;
  }

  /** The user's token may be k3s's long form, of which this is the last part. */
  String serverPassword() {
    return FULL_TOKEN.matcher(setup.serverToken()).replaceFirst("");
  }

  /** k3s would take some passwords for tokens of another kind, unless it is told. */
  private String serverToken() {
    String password = serverPassword();
    return NO_PASSWORD.matcher(password).matches() ? "K10::server:" + password : password;
  }

  private JsonObject ofAllServers() {
    JsonObject config = new JsonObject();
    if (cluster().hasCilium()) {
      config.addProperty("flannel-backend", "none");
      config.addProperty("disable-kube-proxy", true);
      config.addProperty("disable-network-policy", true);
    }
    overlay(config, cluster().getServerConfig());
    // Both would give addresses to the same services.
    if (cluster().getCilium().hasAddressPool()
        && items(config, "disable").noneMatch("servicelb"::equals)) {
      append(config, "disable", new JsonPrimitive("servicelb"));
    }
    config.addProperty("cluster-cidr", cluster().getPodCidr());
    config.addProperty("service-cidr", cluster().getServiceCidr());
    return config;
  }

  private JsonObject ofAllWorkers() {
    JsonObject config = new JsonObject();
    overlay(config, cluster().getWorkerConfig());
    return config;
  }

  /** As k3s reads a later file: a key replaces, and {@code key+} appends. Null takes a key out. */
  private static void overlay(JsonObject config, Struct later) {
    Json.of(later)
        .asMap()
        .forEach(
            (key, value) -> {
              if (value.isJsonNull()) {
                config.remove(key);
              } else if (key.endsWith("+")) {
                append(config, key.substring(0, key.length() - 1), value);
              } else {
                config.add(key, value);
              }
            });
  }

  private static void append(JsonObject config, String key, JsonElement more) {
    JsonArray list = listOf(config, key);
    if (more instanceof JsonArray items) {
      list.addAll(items);
    } else {
      list.add(more);
    }
    config.add(key, list);
  }

  /** k3s also splits each item of these lists at its commas. */
  private static Stream<String> items(JsonObject config, String key) {
    return listOf(config, key).asList().stream()
        .filter(JsonElement::isJsonPrimitive)
        .flatMap(item -> Splitter.on(',').trimResults().splitToStream(item.getAsString()));
  }

  private static JsonArray listOf(JsonObject config, String key) {
    if (config.get(key) instanceof JsonArray list) {
      return list;
    }
    JsonArray list = new JsonArray();
    Optional.ofNullable(config.get(key)).ifPresent(list::add);
    return list;
  }

  private Cluster cluster() {
    return setup.definition();
  }
}
