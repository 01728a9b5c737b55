package dev.drover.controller.terminal;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.drover.common.Printable;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** What {@code --json} prints. A document only ever gains keys within its version. */
public final class Json {
  private static final int VERSION = 1;

  private Json() {}

  public static JsonObject document() {
    JsonObject document = new JsonObject();
    document.addProperty("version", VERSION);
    return document;
  }

  public static void print(Output out, JsonObject document) {
    write(out, document);
  }

  /**
   * Prints a document that is too large to hold. Its {@code key} gets the {@code parts}, each of
   * which is asked for once, and so may be made only then.
   */
  static void print(Output out, JsonObject document, String key, Map<String, JsonObject> parts) {
    Map<String, Object> whole = new LinkedHashMap<>(document.asMap());
    whole.put(key, parts);
    write(out, whole);
  }

  private static void write(Output out, Object document) {
    Gson gson =
        new GsonBuilder().setPrettyPrinting().serializeNulls().disableHtmlEscaping().create();
    // What Printable spells out can only stand inside a string, where JSON reads it back.
    out.inBulk(
        bulk -> {
          try (LineWriter lines = new LineWriter(line -> bulk.raw(Printable.of(line) + "\n"))) {
            gson.toJson(document, lines);
          }
        });
  }

  public static <T> JsonArray array(Collection<T> items, Function<T, JsonElement> convert) {
    JsonArray array = new JsonArray();
    items.forEach(item -> array.add(convert.apply(item)));
    return array;
  }

  public static JsonArray strings(Collection<String> items) {
    return array(items, JsonPrimitive::new);
  }

  public static JsonObject sorted(Map<String, String> values) {
    JsonObject object = new JsonObject();
    new TreeMap<>(values).forEach(object::addProperty);
    return object;
  }

  /** A message of strings, numbers, booleans, lists and maps, with every field present. */
  public static JsonObject of(Message message) {
    JsonObject object = new JsonObject();
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      Object value = message.getField(field);
      object.add(field.getName(), field.isMapField() ? ofEntries((List<?>) value) : ofValue(value));
    }
    return object;
  }

  private static JsonObject ofEntries(List<?> entries) {
    Map<String, JsonElement> sorted = new TreeMap<>();
    for (Object entry : entries) {
      JsonObject pair = of((Message) entry);
      sorted.put(pair.get("key").getAsString(), pair.get("value"));
    }
    JsonObject object = new JsonObject();
    sorted.forEach(object::add);
    return object;
  }

  private static JsonElement ofValue(Object value) {
    if (value instanceof Message message) {
      return of(message);
    }
    if (value instanceof List<?> list) {
      return array(list, Json::ofValue);
    }
    if (value instanceof Number number) {
      return new JsonPrimitive(number);
    }
    return value instanceof Boolean flag
        ? new JsonPrimitive(flag)
        : new JsonPrimitive(value.toString());
  }
}
