package dev.drover.controller.template;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** YAML filters. They work on nodes, so that numbers keep their spelling and no class is named. */
final class YamlFilters {
  private static final String OPTIONS = "indent? width? sort_keys? default_flow_style?";
  private static final Resolver RESOLVER = new Resolver();

  /** Booleans to Go's YAML 1.1 readers, such as Helm's, though not to SnakeYAML. */
  private static final Set<String> SHORT_BOOLEANS = Set.of("y", "Y", "n", "N");

  /** Aliases and shared lists can make few items stand for very many. */
  private int items;

  private YamlFilters() {}

  static void addTo(Builtins filters) {
    filters.add("to_yaml", OPTIONS, call -> write(call, 2, FlowStyle.AUTO));
    filters.add("to_nice_yaml", OPTIONS, call -> write(call, 4, FlowStyle.BLOCK));
    filters.add("from_yaml", "", YamlFilters::readOne);
    filters.add("from_yaml_all", "", call -> readAll(call.text()));
  }

  private static String write(Call call, int usualIndent, FlowStyle usualStyle) {
    FlowStyle chosen = call.flag("default_flow_style") ? FlowStyle.FLOW : FlowStyle.BLOCK;
    Node root =
        new YamlFilters()
            .toNode(
                call.value(),
                call.has("default_flow_style") ? chosen : usualStyle,
                call.flag("sort_keys", true));
    DumperOptions options = new DumperOptions();
    options.setIndent(Math.max(2, Math.min(9, call.integer("indent", usualIndent))));
    options.setWidth(call.integer("width", options.getWidth()));
    StringWriter text = new StringWriter();
    new Yaml(options).serialize(root, text);
    return text.toString();
  }

  private Node toNode(Object value, FlowStyle style, boolean sorted) {
    Limits.requireItems(++items);
    if (value instanceof List<?> list) {
      List<Node> nodes = list.stream().map(item -> toNode(item, style, sorted)).toList();
      return new SequenceNode(Tag.SEQ, nodes, styleFor(nodes, style));
    }
    if (value instanceof Map) {
      List<NodeTuple> entries = new ArrayList<>();
      (sorted ? new TreeMap<>(Values.map(value)) : Values.map(value))
          .forEach(
              (key, item) -> entries.add(new NodeTuple(scalar(key), toNode(item, style, sorted))));
      List<Node> nodes = entries.stream().map(NodeTuple::getValueNode).toList();
      return new MappingNode(Tag.MAP, entries, styleFor(nodes, style));
    }
    return scalar(value);
  }

  /** Python's automatic style: on one line where there are only scalars. */
  private static FlowStyle styleFor(List<Node> nodes, FlowStyle style) {
    if (style != FlowStyle.AUTO) {
      return style;
    }
    return nodes.stream().allMatch(ScalarNode.class::isInstance) ? FlowStyle.FLOW : FlowStyle.BLOCK;
  }

  private static Node scalar(Object value) {
    if (value instanceof String text) {
      ScalarStyle style =
          SHORT_BOOLEANS.contains(text) ? ScalarStyle.SINGLE_QUOTED : ScalarStyle.PLAIN;
      return new ScalarNode(Tag.STR, text, null, null, style);
    }
    String text = Printer.portable(value);
    return new ScalarNode(
        RESOLVER.resolve(NodeId.scalar, text, true), text, null, null, ScalarStyle.PLAIN);
  }

  private static Object readOne(Call call) {
    if (!(call.value() instanceof String text)) {
      return call.value();
    }
    List<Object> documents = readAll(text);
    if (documents.size() > 1) {
      throw new Mistake("`from_yaml` got several documents", "use `from_yaml_all`");
    }
    return documents.isEmpty() ? None.NONE : documents.get(0);
  }

  private static List<Object> readAll(String text) {
    YamlFilters reader = new YamlFilters();
    List<Object> documents = new ArrayList<>();
    try {
      YamlNodes.read(text).forEach(document -> documents.add(reader.toValue(document)));
    } catch (YAMLException e) {
      String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new Mistake("`from_yaml` got text that is not YAML", cause, "correct it");
    }
    return documents;
  }

  private Object toValue(Node node) {
    Limits.requireItems(++items);
    if (node instanceof SequenceNode sequence) {
      return new ArrayList<>(sequence.getValue().stream().map(this::toValue).toList());
    }
    if (node instanceof MappingNode mapping) {
      Map<String, Object> map = new LinkedHashMap<>();
      for (NodeTuple entry : mapping.getValue()) {
        map.put(Printer.text(toValue(entry.getKeyNode())), toValue(entry.getValueNode()));
      }
      return map;
    }
    ScalarNode scalar = (ScalarNode) node;
    return scalar.getTag().equals(Tag.STR) ? scalar.getValue() : Scalar.ofPlain(scalar.getValue());
  }
}
