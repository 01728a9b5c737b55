package dev.drover.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.FormatMethod;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.drover.common.content.Sha256;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;

/** Statements of one line each, so that an addition to a format only adds lines. */
public final class Listing {
  private final SortedSet<String> lines = new TreeSet<>();

  public SortedSet<String> lines() {
    return lines;
  }

  @FormatMethod
  public void add(String format, Object... arguments) {
    lines.add(format.formatted(arguments).strip());
  }

  /** A line for each value within a message, a list, a map or an optional. */
  public void addValues(String path, Object value) {
    if (value instanceof Message message) {
      assertThat(message.getUnknownFields().asMap()).as("unknown fields of " + path).isEmpty();
      message.getAllFields().forEach((field, inner) -> addField(path, field, inner));
    } else if (value instanceof Collection<?> items) {
      int place = 0;
      for (Object item : items) {
        addValues(path + "[" + place++ + "]", item);
      }
    } else if (value instanceof Map<?, ?> map) {
      map.forEach((key, inner) -> addValues(path + "[" + key + "]", inner));
    } else if (value instanceof Optional<?> optional) {
      optional.ifPresent(inner -> addValues(path, inner));
    } else if (value instanceof ByteString bytes) {
      add("%s = %d bytes, %.12s", path, bytes.size(), Sha256.hex(Sha256.of(bytes)));
    } else {
      add("%s = %s", path, TextFormat.escapeBytes(ByteString.copyFromUtf8(value.toString())));
    }
  }

  /** A line for each key within a document, with its type. A null may become anything. */
  public void addShape(String path, JsonElement json) {
    if (json instanceof JsonObject object) {
      object.asMap().forEach((key, inner) -> addShape(path + "." + key, inner));
    } else if (json instanceof JsonArray array) {
      array.forEach(item -> addShape(path + "[]", item));
    } else if (json instanceof JsonPrimitive value) {
      add("%s: %s", path, value.isString() ? "text" : value.isNumber() ? "number" : "boolean");
      return;
    }
    add("%s", path);
  }

  private void addField(String path, FieldDescriptor field, Object value) {
    String name = path + "." + field.getName();
    if (!field.isMapField()) {
      addValues(name, value);
      return;
    }
    List<FieldDescriptor> sides = field.getMessageType().getFields();
    for (Object each : (List<?>) value) {
      Message entry = (Message) each;
      addValues(name + "[" + entry.getField(sides.get(0)) + "]", entry.getField(sides.get(1)));
    }
  }
}
