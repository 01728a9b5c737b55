package dev.drover.controller.manifest.render;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.drover.common.Failure;
import dev.drover.controller.template.Scope;
import dev.drover.proto.Facts;
import dev.drover.proto.ProbeResult;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A node's facts, as templates see them. */
public final class FactValues {
  private static final Pattern LIKE_A_PATH = Pattern.compile("^[/~]|(?:^|/)\\.\\.(?:$|/)");

  private FactValues() {}

  /** The value of {@code facts}, with that of {@code facts.probes}. */
  public static Object of(Facts facts, Object answers) {
    requireNoPaths(facts);
    Map<String, Object> values = fields(facts);
    values.put("probes", answers);
    return Scope.of(values);
  }

  public static Object of(ProbeResult answer) {
    return fields(answer);
  }

  /** A manifest may choose a file by a fact, and a node must not steer that to any other file. */
  private static void requireNoPaths(Facts facts) {
    Stream.of(facts, facts.getOs(), facts.getDefaultIpv4(), facts.getDefaultIpv6())
        .map(FactValues::fields)
        .flatMap(fields -> fields.entrySet().stream())
        .filter(fact -> fact.getValue() instanceof String name && LIKE_A_PATH.matcher(name).find())
        .findFirst()
        .ifPresent(
            fact -> {
              throw new Failure(
                  "the node reports a path as its " + fact.getKey(),
                  "look into the node; no template is given such a fact");
            });
  }

  private static Map<String, Object> fields(Message message) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      Object value = message.getField(field);
      fields.put(field.getName(), field.isMapField() ? sorted((List<?>) value) : data(value));
    }
    return fields;
  }

  private static Map<String, Object> sorted(List<?> entries) {
    Map<String, Object> map = new TreeMap<>();
    for (Object entry : entries) {
      Map<String, Object> pair = fields((Message) entry);
      map.put(String.valueOf(pair.get("key")), requireNonNull(pair.get("value")));
    }
    return map;
  }

  private static Object data(Object value) {
    if (value instanceof Message message) {
      return fields(message);
    }
    if (value instanceof List<?> list) {
      return list.stream().map(FactValues::data).toList();
    }
    return value instanceof Integer number ? Long.valueOf(number) : value;
  }
}
