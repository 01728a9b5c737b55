package dev.drover.controller.manifest;

import static java.util.Objects.requireNonNull;

import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.ProbeLayers.Said;
import dev.drover.controller.manifest.ProbeLayers.Variant;
import dev.drover.controller.manifest.layer.Layer;
import dev.drover.controller.manifest.layer.Layers;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.problem.Problem;
import dev.drover.controller.manifest.problem.Problems;
import dev.drover.controller.manifest.render.FactValues;
import dev.drover.controller.manifest.render.Renderer;
import dev.drover.controller.manifest.render.Truth;
import dev.drover.controller.manifest.schema.Decoder;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Mapping.Entry;
import dev.drover.controller.manifest.tree.Pending;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.Scope;
import dev.drover.controller.template.Unknown;
import dev.drover.proto.Facts;
import dev.drover.proto.Probe;
import dev.drover.proto.ProbeResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** The questions for one node. They may read its facts, but no secret and no other answer. */
final class NodeProbes {
  /** What one declaration asks, by the keys under which the answers come back. */
  private record Questions(Map<String, Probe> byKey, boolean looped) {}

  /** Empty for a probe of which not all is known. One whose {@code when} is false is left out. */
  private final Map<String, Optional<Questions>> declared = new TreeMap<>();

  private final Map<String, Position> positions = new HashMap<>();
  private final List<Problem> clashes = new ArrayList<>();
  private final Renderer renderer;
  private final Decoder decoder;

  /**
   * A role that may count gets its probes answered: they only read, and may decide whether it does.
   */
  NodeProbes(Layers layers, Renderer renderer, Inputs inputs, Problems problems) {
    this.renderer = renderer;
    this.decoder = Decoder.ofWhole(inputs, problems);
    Function<Layer, Truth> conditions = layers.conditions(renderer.quiet());
    Map<String, ProbeLayers> byName = new LinkedHashMap<>();
    for (Layer layer : layers.all()) {
      Optional<Value> written = layer.settings().get("probes");
      if (written.isPresent() && conditions.apply(layer) != Truth.FALSE) {
        Value names = renderer.outline(written.get());
        if (names instanceof Pending) {
          renderer.requireKnown(names, "the names of `probes`");
        }
        for (Entry entry : Mapping.expect(names, "`probes`", problems).entries()) {
          byName
              .computeIfAbsent(entry.name(), name -> new ProbeLayers(layers))
              .add(
                  new Said(
                      layer, conditions.apply(layer) == Truth.TRUE, fieldsOf(entry, problems)));
        }
      }
    }
    byName.forEach(
        (name, probe) -> {
          add(name, probe.merged());
          findClash(name, probe.variants());
        });
  }

  /** Those that are known, by the keys of their answers. */
  Map<String, Probe> toAsk() {
    Map<String, Probe> all = new TreeMap<>();
    declared.values().forEach(known -> known.ifPresent(questions -> all.putAll(questions.byKey())));
    return all;
  }

  /** For when the node's facts are there, so that nothing more will become known. */
  void requireKnown(Problems problems) {
    clashes.forEach(problems::add);
    declared.forEach(
        (name, questions) -> {
          if (questions.isEmpty()) {
            problems.add(
                requireNonNull(positions.get(name)),
                "a probe cannot depend on a secret, another probe or an address that the manifest lacks",
                "use variables and facts alone here");
          }
        });
  }

  /** The value of {@code facts.probes}. What has not been answered is unknown. */
  Scope answersIn(Facts facts) {
    Map<String, Object> answers = new TreeMap<>();
    declared.forEach(
        (name, known) ->
            answers.put(
                name, known.map(questions -> answer(questions, facts)).orElse(Unknown.UNKNOWN)));
    return Scope.of(answers);
  }

  private static Object answer(Questions questions, Facts facts) {
    List<Object> answers = new ArrayList<>();
    questions
        .byKey()
        .forEach(
            (key, probe) -> {
              ProbeResult result = facts.getProbesMap().get(key);
              boolean open = result == null || (probe.getRequired() && !result.getOk());
              answers.add(open ? Unknown.UNKNOWN : FactValues.of(requireNonNull(result)));
            });
    return questions.looped() ? answers : answers.get(0);
  }

  /** A probe that is one expression, and not known, is a probe of which the command is not. */
  private Mapping fieldsOf(Entry probe, Problems problems) {
    Position position = probe.key().position();
    Value fields = renderer.outline(probe.value());
    return fields instanceof Pending
        ? new Mapping(List.of(new Entry(Text.literal("run", position), fields)), position)
        : Mapping.expect(fields, "a probe", problems).at(position);
  }

  private void add(String name, Mapping written) {
    Truth asked = isAsked(written);
    if (asked != Truth.FALSE) {
      positions.put(name, written.position());
      declared.put(name, asked == Truth.TRUE ? questionsOf(name, written) : Optional.empty());
    }
  }

  private Truth isAsked(Mapping written) {
    return written.get("when").map(renderer::test).orElse(Truth.TRUE);
  }

  /** All probes are asked at once, so no answer can choose between two questions of one name. */
  private void findClash(String name, List<Variant> variants) {
    Function<Variant, Optional<Questions>> asked =
        variant ->
            isAsked(variant.fields()) == Truth.TRUE
                ? questionsOf(name, variant.fields())
                : Optional.empty();
    variants.stream()
        .skip(1)
        .filter(other -> !asked.apply(other).equals(asked.apply(variants.get(0))))
        .findFirst()
        .ifPresent(
            other ->
                clashes.add(
                    new Problem(
                        other.position(),
                        "the probe `%s` differs here and at %s, and whether the role `%s` counts is not known when probes are asked"
                            .formatted(
                                name,
                                variants.get(0).position(),
                                other.layer().role().orElseThrow()),
                        "give each probe its own name")));
  }

  private Optional<Questions> questionsOf(String name, Mapping written) {
    Optional<Value> loop = written.get("for_each");
    if (loop.isEmpty()) {
      return decode(written, renderer).map(probe -> new Questions(Map.of(name, probe), false));
    }
    Optional<List<?>> items = renderer.items(loop.get());
    Map<String, Probe> byKey = new LinkedHashMap<>();
    for (Object item : items.orElse(List.of())) {
      decode(written, renderer.with("item", item))
          .ifPresent(probe -> byKey.put(name + "[" + byKey.size() + "]", probe));
    }
    return items.filter(all -> all.size() == byKey.size()).map(all -> new Questions(byKey, true));
  }

  private Optional<Probe> decode(Mapping written, Renderer withItem) {
    if (!(withItem.render(written.without("when", "for_each")) instanceof Mapping fields)
        || !fields.isKnown()
        || fields.isSecret()) {
      return Optional.empty();
    }
    Probe.Builder probe = Probe.newBuilder();
    decoder.decode(ProbeLayers.SHAPE, fields, probe);
    return Optional.of(probe.build());
  }
}
