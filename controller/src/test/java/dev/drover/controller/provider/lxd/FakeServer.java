package dev.drover.controller.provider.lxd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.drover.common.content.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Stands in for what the lab cannot run: a server with VMs, of either flavour. */
final class FakeServer implements Transport {
  private static final Gson GSON = new Gson();
  private static final String PROFILE =
      """
      {"devices": {"root": {"type": "disk", "path": "/", "pool": "default"},
                   "eth0": {"type": "nic", "network": "lxdbr0", "name": "eth0"}}}
      """;

  final Map<String, JsonObject> instances = new TreeMap<>();
  final Map<String, JsonObject> networks = new TreeMap<>();
  final Map<String, JsonObject> images = new TreeMap<>();
  final List<Request> writes = new ArrayList<>();
  String server = "lxd";
  String driver = "lxc | qemu";

  /** How many more commands are refused because a VM's own agent is not up. */
  int deafFor;

  /** With which every command in a guest ends. */
  int exitStatus;

  Consumer<Request> afterWrite = request -> {};

  FakeServer() {
    networks.put("eno1", object("{'name': 'eno1', 'type': 'physical'}"));
    networks.put(
        "lxdbr0",
        object(
            "{'name': 'lxdbr0', 'type': 'bridge', 'managed': true, 'config': {'ipv4.address': '10.1.0.1/24'}}"));
  }

  static JsonObject object(String json) {
    return Json.parse(json).element().getAsJsonObject();
  }

  static String bodyOf(Request request) {
    try {
      return request.body().asCharSource(UTF_8).read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Request> writesTo(String target) {
    return writes.stream().filter(request -> request.target().startsWith(target)).toList();
  }

  @Override
  public Response exchange(Request request) {
    List<String> path =
        Splitter.on('/').splitToList(request.target().replaceAll("^/1.0/?|\\?.*", ""));
    if (request.method().equals("GET")) {
      return read(path);
    }
    writes.add(request);
    Response response = write(request, path);
    afterWrite.accept(request);
    return response;
  }

  @Override
  public void close() {}

  private Response read(List<String> path) {
    return switch (path.get(0)) {
      case "" ->
          sync(
              Map.of(
                  "auth",
                  "trusted",
                  "environment",
                  Map.of("server", server, "driver", driver, "kernel_architecture", "x86_64")));
      case "operations", "storage-pools" -> sync(Map.of());
      case "profiles" -> sync(profile(path.get(1)));
      default -> {
        Map<String, JsonObject> things = collection(path);
        if (path.size() == 1) {
          yield sync(things.values());
        }
        yield things.containsKey(path.get(1))
            ? sync(things.get(path.get(1)))
            : error(404, "not found");
      }
    };
  }

  private Response write(Request request, List<String> path) {
    String body = bodyOf(request);
    if (path.size() > 2) {
      return act(instances.get(path.get(1)), path.get(2), body);
    } else if (request.method().equals("DELETE")) {
      collection(path).remove(path.get(1));
    } else if (path.get(0).equals("images")) {
      String fingerprint = Sha256.hex(Sha256.of(body.getBytes(UTF_8)));
      String file =
          request.headers().get(server.equals("incus") ? "X-Incus-filename" : "X-LXD-filename");
      images.put(
          fingerprint,
          object(
              GSON.toJson(
                  Map.of(
                      "fingerprint", fingerprint, "filename", file, "type", "virtual-machine"))));
    } else {
      return store(collection(path), object(body));
    }
    return sync(Map.of());
  }

  @SuppressWarnings("ReferenceEquality")
  private Response store(Map<String, JsonObject> things, JsonObject thing) {
    String name = thing.get("name").getAsString();
    if (things == networks) {
      thing.addProperty("managed", true);
    } else if (!things.containsKey(name)) {
      thing.addProperty("status", "Stopped");
    } else if (!option(thing, "limits.nonsense").isEmpty()) {
      return error(400, "Unknown configuration key: limits.nonsense");
    } else if (isRefusedWhileRunning(things.get(name), thing)) {
      return error(400, "cannot be updated when VM is running");
    }
    if (things == instances) {
      JsonObject before = things.get(name);
      String userData = "cloud-init.user-data";
      if (before == null || !option(before, userData).equals(option(thing, userData))) {
        thing
            .getAsJsonObject("config")
            .addProperty("volatile.cloud-init.instance-id", "id" + writes.size());
      }
      JsonObject expanded = object(PROFILE).getAsJsonObject("devices");
      for (String profile : Definition.read(new Json(thing)).profiles()) {
        expanded.asMap().putAll(profile(profile).getAsJsonObject("devices").asMap());
      }
      expanded.asMap().putAll(thing.getAsJsonObject("devices").asMap());
      thing.add("expanded_devices", expanded);
      thing.add("expanded_config", thing.get("config"));
    }
    things.put(name, thing);
    return sync(Map.of());
  }

  private static JsonObject profile(String name) {
    return object(
        switch (name) {
          case "default" -> PROFILE;
          case "sealed" -> "{devices: {keys: {type: tpm}}}";
          default -> "{devices: {}}";
        });
  }

  private static boolean isRefusedWhileRunning(JsonObject before, JsonObject after) {
    return Instance.read(new Json(before)).isOn()
        && Stream.of("limits.memory", Instance.PROTECTION)
            .anyMatch(key -> !option(before, key).equals(option(after, key)));
  }

  private static String option(JsonObject instance, String key) {
    return new Json(instance).get("config").text(key);
  }

  private Response act(JsonObject instance, String action, String body) {
    if (action.equals("state")) {
      instance.addProperty(
          "status", Json.parse(body).text("action").equals("start") ? "Running" : "Stopped");
      instance.getAsJsonObject("config").addProperty("volatile.last_state.power", "RUNNING");
    } else if (deafFor > 0) {
      deafFor--;
      return error(400, "LXD VM agent isn't currently running");
    }
    return sync(Map.of("return", exitStatus));
  }

  private Map<String, JsonObject> collection(List<String> path) {
    return Map.of("instances", instances, "networks", networks, "images", images).get(path.get(0));
  }

  private static Response sync(Object metadata) {
    return new Response(200, "", GSON.toJson(Map.of("type", "sync", "metadata", metadata)));
  }

  private static Response error(int status, String error) {
    return new Response(status, "", GSON.toJson(Map.of("type", "error", "error", error)));
  }
}
