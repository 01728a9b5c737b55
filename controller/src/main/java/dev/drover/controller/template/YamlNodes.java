package dev.drover.controller.template;

import com.google.common.collect.ImmutableList;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.nodes.Node;

/** YAML that is data, with its {@code <<} keys merged. */
public final class YamlNodes {
  private YamlNodes() {}

  /** A value has an alias of itself in it. SnakeYAML would never finish merging one. */
  public static final class HoldsItself extends MarkedYAMLException {
    private static final long serialVersionUID = 1L;

    private HoldsItself(Mark value) {
      super(null, null, "a value holds itself", value);
    }
  }

  /** The documents of a text. Whatever is wrong with it is a {@link YAMLException}. */
  public static List<Node> read(String text) {
    YamlEscapes.allowSlash();
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setCodePointLimit(Limits.CHARACTERS);
    try {
      refuseCycles(new Yaml(options).parse(new StringReader(text)));
      return ImmutableList.copyOf(new Yaml(options).composeAll(new StringReader(text)));
    } catch (NumberFormatException e) {
      throw new YAMLException("an escape names no character", e);
    }
  }

  private static void refuseCycles(Iterable<Event> events) {
    Deque<CollectionStartEvent> open = new ArrayDeque<>();
    for (Event event : events) {
      if (event instanceof CollectionStartEvent start) {
        open.push(start);
      } else if (event instanceof CollectionEndEvent) {
        open.pop();
      } else if (event instanceof AliasEvent alias) {
        for (CollectionStartEvent holder : open) {
          if (alias.getAnchor().equals(holder.getAnchor())) {
            throw new HoldsItself(holder.getStartMark());
          }
        }
      }
    }
  }
}
