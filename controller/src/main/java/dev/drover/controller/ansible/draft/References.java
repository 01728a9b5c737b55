package dev.drover.controller.ansible.draft;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Slugs;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Sequence;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the ids by which one entry names others, so that they follow the variables. */
final class References {
  private final Map<Declaration, List<Value>> ids = new HashMap<>();
  private final Set<String> helperNames = new HashSet<>();

  /** Turns an entry's links into fields. */
  void resolve(Declaration holder) {
    holder.links.forEach(
        (field, targets) -> {
          Map<String, Value> references = new LinkedHashMap<>();
          targets.stream()
              .flatMap(
                  target ->
                      from(holder, target)
                          .map(
                              id ->
                                  field.equals("on_change")
                                      ? provided(id, holder.provisos.get(target))
                                      : id))
              .forEach(id -> references.put(YamlText.flow(id), id));
          Sequence list = Trees.list(references.values());
          holder.set(field, list);
          // An empty `on_change` would be a command with no guard.
          if (field.equals("on_change")
              && list.items().stream()
                  .allMatch(id -> Jinja.onlyExpression(Trees.string(id)).isPresent())) {
            holder.laterConditions.add(Jinja.expressionOf(list) + " | flatten | length > 0");
          }
        });
  }

  private static Value provided(Value id, @Nullable String condition) {
    return condition == null
        ? id
        : Trees.expression(Jinja.operandOf(id) + " if " + Jinja.operand(condition) + " else []");
  }

  /** A reference to what a node does not have at all would be an error. */
  private Stream<Value> from(Declaration holder, Declaration target) {
    DraftRole theirs = target.circumstances().role();
    List<Value> all = ids.computeIfAbsent(target, this::idsOf);
    if (theirs.hosts.containsAll(holder.circumstances().role().hosts)) {
      return all.stream();
    }
    return all.stream()
        .map(
            id ->
                Trees.expression(
                    "%s if %s in node.roles else []"
                        .formatted(Jinja.operandOf(id), Jinja.quote(theirs.name))));
  }

  private List<Value> idsOf(Declaration target) {
    Circumstances where = target.circumstances();
    if (target.kind() == Kind.SYSTEM) {
      return List.of(Trees.text(Kind.SYSTEM.singular()));
    }
    if (!target.name.templated()
        || (where.loop().isEmpty() && !Jinja.hasTags(target.name) && isPlain(target))) {
      return prefixed(target, target.name.flattened().stream().map(Trees::string).toList());
    }
    boolean spelledOut =
        where.loop().orElse(null) instanceof Sequence items
            && !items.templated()
            && Reads.namesIn(target.name).equals(Set.of("item"))
            && where.trials().size() >= items.items().size()
            && where.when().stream().noneMatch(References::readsItem);
    return Preview.texts(where.trials(), target.name)
        .filter(names -> spelledOut)
        .map(names -> prefixed(target, names))
        .orElseGet(() -> List.of(Trees.expression(helper(target) + ".splitlines()")));
  }

  /** Whether each name is one text, which can be rendered whether or not the entry counts. */
  private static boolean isPlain(Declaration target) {
    List<Preview.Trial> trials = target.circumstances().trials();
    if (target.kind() != Kind.PACKAGE && target.circumstances().when().isEmpty()) {
      return true;
    }
    return trials.size() >= target.circumstances().role().hosts.size()
        && target.name.flattened().stream()
            .allMatch(
                name ->
                    trials.stream()
                        .allMatch(
                            trial -> trial.value(name).filter(Text.class::isInstance).isPresent()));
  }

  private static List<Value> prefixed(Declaration target, Collection<String> names) {
    return names.stream()
        .<Value>map(name -> Trees.text(target.kind().singular() + ":" + name))
        .toList();
  }

  /** Defines a variable with one id on each line, and gives its name. */
  private String helper(Declaration target) {
    Circumstances where = target.circumstances();
    String prefix = target.kind().singular() + ":";
    List<String> lines =
        target.kind() == Kind.PACKAGE && !Jinja.hasTags(target.name)
            ? within(
                "for name in [%s] | flatten".formatted(Jinja.expressionOf(target.name)),
                List.of(prefix + "{{ name }}"))
            : target.name.flattened().stream()
                .map(name -> prefix + keepingItsLine(Trees.string(name)))
                .toList();
    lines = onlyIf(where.when().stream().filter(References::readsItem).toList(), lines);
    if (where.loop().isPresent()) {
      Value loop = where.loop().get();
      lines =
          within(
              "for item in "
                  + (loop instanceof Text code
                      ? Jinja.operand(code.text())
                      : Jinja.expressionOf(loop)
                          + (loop instanceof Mapping ? " | dict2items" : "")),
              lines);
    }
    lines =
        onlyIf(where.when().stream().filter(condition -> !readsItem(condition)).toList(), lines);
    String slug = Slugs.of(target.origin().title(), target.kind().section()).replace('-', '_');
    String name = Slugs.firstFree("ids_" + slug, "_", helperNames::add);
    where.role().helpers.put(name, Trees.text(String.join("\n", lines)));
    return name;
  }

  /** A tag at the end of a line would swallow the line's ending. */
  private static String keepingItsLine(String template) {
    return template.endsWith("%}") ? template + "{{ '' }}" : template;
  }

  private static List<String> onlyIf(List<String> conditions, List<String> lines) {
    return conditions.isEmpty() ? lines : within("if " + Jinja.allOf(conditions), lines);
  }

  private static List<String> within(String tag, List<String> lines) {
    List<String> all = new ArrayList<>(lines);
    all.add(0, "{% " + tag + " %}");
    all.add("{% end" + tag.substring(0, tag.indexOf(' ')) + " %}");
    return all;
  }

  private static boolean readsItem(String condition) {
    return Reads.namesIn(Trees.expression(condition)).contains("item");
  }
}
