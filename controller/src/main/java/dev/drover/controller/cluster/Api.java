package dev.drover.controller.cluster;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.List;
import java.util.Optional;

/**
 * A cluster's API, through kubectl on one healthy server.
 *
 * @param kubeconfigPath on that server, for other clients such as helm
 */
public record Api(Member server, Program kubectl, String kubeconfigPath) {
  /** Where a server listens, with either distribution. */
  public static final int PORT = 6443;

  public Shell shell() {
    return server.shell();
  }

  /** Runs kubectl, which must succeed, and returns what it printed. */
  public String run(String... arguments) {
    return shell().run(kubectl.and(arguments));
  }

  /** What {@code kubectl get} finds; empty if it finds nothing. */
  public Optional<JsonObject> get(String... arguments) {
    String json =
        shell().run(kubectl.and("get", "--ignore-not-found", "-o", "json").and(arguments));
    return json.isBlank()
        ? Optional.empty()
        : Optional.of(JsonParser.parseString(json).getAsJsonObject());
  }

  /** The value at a path of keys in an object; empty if any of them is missing. */
  public static Optional<JsonElement> at(JsonElement root, String... keys) {
    JsonElement value = root;
    for (String key : keys) {
      value = value instanceof JsonObject object ? object.get(key) : null;
    }
    return Optional.ofNullable(value).filter(found -> !found.isJsonNull());
  }

  /** The text at a path of keys, or nothing. */
  public static String text(JsonElement root, String... keys) {
    return at(root, keys).map(JsonElement::getAsString).orElse("");
  }

  /** The list at a path of keys, or an empty one. */
  public static List<JsonElement> list(JsonElement root, String... keys) {
    return at(root, keys).map(found -> found.getAsJsonArray().asList()).orElse(List.of());
  }

  /** Whether an object's status has this condition, and it is true. */
  public static boolean holds(JsonElement object, String condition) {
    return list(object, "status", "conditions").stream()
        .anyMatch(
            each -> text(each, "type").equals(condition) && text(each, "status").equals("True"));
  }
}
