package dev.drover.controller.manifest.render;

import com.google.common.base.Suppliers;
import com.google.common.collect.MapMaker;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Sequence;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.None;
import dev.drover.controller.template.Outcome;
import dev.drover.controller.template.Scalar;
import dev.drover.controller.template.Scope;
import dev.drover.controller.template.Secret;
import dev.drover.controller.template.TemplateFailure;
import dev.drover.controller.template.TemplateFiles;
import dev.drover.controller.template.Templates;
import dev.drover.controller.template.Unknown;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** What all the renderers of one site share. It is safe to use from many threads. */
public final class Evaluator {
  private final Supplier<Templates> templates;
  private final Map<Value, Object> constants;
  private final BiFunction<Position, Vaults, TemplateFiles> files;
  private final Vaults vaults;

  /** To this one, what a vault holds is unknown, as secrets are before a node is compiled. */
  public Evaluator(Path manifest, Inputs inputs) {
    this((origin, vaults) -> new NearbyFiles(origin, manifest, inputs, vaults), inputs);
  }

  private Evaluator(BiFunction<Position, Vaults, TemplateFiles> files, Inputs inputs) {
    this(
        Suppliers.memoize(Templates::new),
        new MapMaker().weakKeys().makeMap(),
        files,
        new Vaults(inputs, /* open= */ false));
  }

  private Evaluator(
      Supplier<Templates> templates,
      Map<Value, Object> constants,
      BiFunction<Position, Vaults, TemplateFiles> files,
      Vaults vaults) {
    this.templates = templates;
    this.constants = constants;
    this.files = files;
    this.vaults = vaults;
  }

  /** For a site that is not written yet: every other file that a template names is unknown. */
  public static Evaluator withoutFiles(Inputs inputs) {
    return new Evaluator((origin, vaults) -> (folder, name) -> Unknown.UNKNOWN, inputs);
  }

  public Evaluator openingVaults() {
    return new Evaluator(
        templates, constants, files, new Vaults(vaults.inputs(), /* open= */ true));
  }

  /** What a template or a vault comes to, with its type. */
  Outcome<Object> value(Text text, Scope scope) {
    return text.isVaulted()
        ? vaults.value(text)
        : evaluate(text, engine -> engine.value(text.text(), scope));
  }

  /** The same, as text. */
  Outcome<String> text(Text text, Scope scope) {
    if (text.isVaulted()) {
      return vaults.value(text) instanceof Outcome.Known<Object> known
          ? new Outcome.Known<>(Templates.print(known.value()), true)
          : new Outcome.AfterApply<>();
    }
    return vaults
        .template(text.positionOfLine(1), text.text())
        .map(
            file ->
                evaluate(
                    text,
                    engine ->
                        file.secret()
                            ? engine.render(file, scope)
                            : engine.render(file.text(), scope)))
        .orElseGet(Outcome.AfterApply::new);
  }

  /** Asks the engine about a text, and says where it is if that fails. */
  <T> Outcome<T> evaluate(Text text, Function<Templates, Outcome<T>> question) {

    try {
      return question.apply(templates.get().reading(files.apply(text.position(), vaults)));
    } catch (TemplateFailure e) {
      Position position =
          e.file()
              .map(file -> new Position(file, e.line(), 1))
              .orElseGet(() -> text.positionOfLine(e.line()));
      throw new ManifestException(position, e.problem(), e.nextStep());
    }
  }

  /** A variable with no template in it is the same for every node, so it is converted once. */
  Object constant(Value value) {
    return value instanceof Text
        ? toData(value)
        : constants.computeIfAbsent(value, Evaluator::toData);
  }

  /** A value with no template in it, as a template sees it. */
  static Object toData(Value value) {
    if (value instanceof Text text) {
      Object data = text.style() == Text.Style.PLAIN ? Scalar.ofPlain(text.text()) : text.text();
      return text.nature() == Text.Nature.SECRET ? new Secret(data) : data;
    }
    if (value instanceof Sequence sequence) {
      return sequence.items().stream().map(Evaluator::toData).toList();
    }
    if (value instanceof Mapping mapping) {
      Map<String, Object> map = new LinkedHashMap<>();
      mapping.entries().forEach(entry -> map.put(entry.name(), toData(entry.value())));
      boolean secretKey = mapping.entries().stream().anyMatch(entry -> entry.key().isSecret());
      return secretKey ? new Secret(map) : map;
    }
    return Unknown.UNKNOWN;
  }

  /** What a template gave, as a tree that is all at the template's position. */
  static Value toTree(Object data, boolean secret, Position position) {
    Text.Nature nature = secret ? Text.Nature.SECRET : Text.Nature.COMPUTED;
    if (data instanceof String string) {
      return new Text(string, Text.Style.QUOTED, nature, position);
    }
    if (data instanceof List<?> list) {
      return new Sequence(
          list.stream().map(item -> toTree(item, secret, position)).toList(), position);
    }
    if (data instanceof Map<?, ?> map) {
      List<Mapping.Entry> entries = new ArrayList<>();
      map.forEach(
          (key, value) ->
              entries.add(
                  new Mapping.Entry(
                      new Text(key.toString(), Text.Style.QUOTED, nature, position),
                      toTree(value, secret, position))));
      return new Mapping(entries, position);
    }
    String printed = data instanceof None ? "" : Templates.print(data);
    return new Text(printed, Text.Style.PLAIN, nature, position);
  }
}
