package dev.drover.controller.manifest.resource;

import dev.drover.common.resource.Kind;
import dev.drover.common.resource.ResourceId;
import dev.drover.controller.manifest.layer.Item;
import dev.drover.controller.manifest.layer.Item.Computed;
import dev.drover.controller.manifest.layer.Item.Declaration;
import dev.drover.controller.manifest.layer.Layer;
import dev.drover.controller.manifest.layer.Layers;
import dev.drover.controller.manifest.layer.Part;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Problems;
import dev.drover.controller.manifest.render.Renderer;
import dev.drover.controller.manifest.render.Truth;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Pending;
import dev.drover.controller.manifest.tree.Sequence;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.Unknown;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds which resources a node has, by working out each identity, loop and condition. */
final class Census {
  private static final int MAX_RESOURCES = 100_000;
  private static final Pattern TEMPLATE_PART = Pattern.compile("(?s)\\{[{%].*[%}]}");

  /**
   * A resource that exists, or may.
   *
   * @param candidates those that count, in the order of their layers
   */
  record Found(ResourceId id, List<Candidate> candidates, boolean certain) {}

  private final Layers layers;
  private final Problems problems;
  private final Map<ResourceId, List<Candidate>> candidates = new LinkedHashMap<>();
  private final List<Found> found = new ArrayList<>();
  private final Set<ResourceId> dropped = new HashSet<>();
  private final Set<ResourceId> undecided = new HashSet<>();
  private int declarations;

  Census(Layers layers, Function<Layer, Truth> conditions, Renderer renderer, Problems problems) {
    this.layers = layers;
    this.problems = problems;
    for (Layer layer : layers.all()) {
      Truth counts = conditions.apply(layer);
      Context context =
          new Context(layer, counts, counts == Truth.TRUE ? renderer : renderer.quiet());
      layer.items().forEach(item -> add(item, context));
    }
    candidates.forEach(this::decide);
    found.sort(Comparator.comparing(resource -> resource.id().kind()));
  }

  /** By kind, then in the manifest's order. */
  List<Found> found() {
    return found;
  }

  /** What a {@code when} leaves out. A star stands for a part that was not rendered. */
  Set<ResourceId> dropped() {
    return dropped;
  }

  /** Globs of the identities that are known after apply. */
  Set<ResourceId> undecided() {
    return undecided;
  }

  private record Context(Layer layer, Truth counts, Renderer renderer) {
    Context with(Object item) {
      return new Context(layer, counts, renderer.with("item", item));
    }
  }

  private void add(Item item, Context context) {
    if (item instanceof Declaration declaration) {
      declaration
          .forEach()
          .ifPresentOrElse(
              loop -> addEach(declaration, loop, context), () -> addOne(declaration, context));
    } else if (item instanceof Computed computed) {
      addComputed(computed, context);
    }
  }

  private void addComputed(Computed computed, Context context) {
    Value section = context.renderer().render(computed.template());
    if (section instanceof Pending) {
      leaveOpen(computed.kind(), section, context.counts());
      return;
    }
    boolean oneEntry = section instanceof Mapping entry && entry.has("name");
    Value entries = oneEntry ? new Sequence(List.of(section), section.position()) : section;
    Item.inSection(computed.kind(), entries, problems).forEach(item -> add(item, context));
  }

  private void addEach(Declaration declaration, Value loop, Context context) {
    // The condition may guard the loop itself, as `users is defined` does.
    Renderer withoutItem = context.with(Unknown.UNKNOWN).renderer().quiet();
    Truth possible =
        context.counts().and(declaration.when().map(withoutItem::test).orElse(Truth.TRUE));
    Optional<List<?>> items =
        possible == Truth.FALSE ? Optional.of(List.of()) : context.renderer().items(loop);
    if (items.isEmpty() || items.get().isEmpty()) {
      leaveOpen(declaration.kind(), declaration.name(), Truth.of(items.isEmpty()));
    } else {
      items.get().forEach(item -> addOne(declaration, context.with(item)));
    }
  }

  private void addOne(Declaration written, Context context) {
    Declaration declaration = written;
    if (written.body() instanceof Text template) {
      Value body = context.renderer().render(template);
      declaration = Declaration.of(written.kind(), written.name(), body, problems);
      if (declaration.forEach().isPresent()) {
        add(declaration, context);
        return;
      }
    }
    Optional<Truth> when = declaration.when().map(context.renderer()::test);
    Truth exists = context.counts().and(when.orElse(Truth.TRUE));
    Renderer renderer = exists == Truth.TRUE ? context.renderer() : context.renderer().quiet();
    Part fields = new Part(declaration.body(), context.layer(), context.renderer());
    Value names = renderer.render(declaration.name());
    for (Value name : names instanceof Sequence ? names.flattened() : List.of(names)) {
      // Its `when` may be there for just this case, as `path != ''` is.
      if (exists == Truth.FALSE && name instanceof Text text && text.text().isBlank()) {
        continue;
      }
      if (name instanceof Pending) {
        leaveOpen(declaration.kind(), declaration.name(), exists);

      } else if (name instanceof Text text && isIdentity(declaration.kind(), text)) {
        enter(declaration.kind(), new Candidate(text, fields, when, context.counts()));
      } else if (name instanceof Mapping) {
        problems.add(name.position(), "an identity is text, not a map", "name one of its keys");
      }
    }
  }

  private boolean isIdentity(Kind kind, Text name) {
    if (name.isSecret()) {
      problems.add(Layer.secretIdentity(name));
      return false;
    }
    if (name.text().isBlank() && kind != Kind.SYSTEM) {
      problems.add(name.position(), "this identity is empty", "name the " + kind.singular());
      return false;
    }
    return true;
  }

  private void enter(Kind kind, Candidate candidate) {
    if (++declarations > MAX_RESOURCES) {
      throw new ManifestException(
          candidate.name().position(),
          "a node declares more than " + MAX_RESOURCES + " resources",
          "copy many files as one of `directories` or `archives`");
    }
    ResourceId id = new ResourceId(kind, candidate.name().text());
    if (candidate.layerCounts() == Truth.FALSE) {
      dropped.add(id);
    } else {
      candidates.computeIfAbsent(id, unused -> new ArrayList<>()).add(candidate);
    }
  }

  private void leaveOpen(Kind kind, Value name, Truth exists) {
    String glob =
        name instanceof Text text ? TEMPLATE_PART.matcher(text.text()).replaceAll("*") : "*";
    (exists == Truth.FALSE ? dropped : undecided).add(new ResourceId(kind, glob));
  }

  private void decide(ResourceId id, List<Candidate> declared) {
    if (declared.size() == 1 && declared.get(0).isUnconditional()) {
      found.add(new Found(id, declared, true));
      return;
    }
    List<Candidate> all = withoutFalseVariants(declared);
    List<Candidate> counting = new ArrayList<>();
    boolean certain = true;
    Map<Layer, Truth> stated = new LinkedHashMap<>();
    for (Candidate candidate : all) {
      candidate
          .when()
          .ifPresent(
              when ->
                  stated.merge(
                      candidate.layer(),
                      candidate.layerCounts() == Truth.TRUE ? when : Truth.UNKNOWN,
                      Truth::or));
    }
    Map<Layer, Truth> settled = new HashMap<>();
    for (Candidate candidate : all) {
      Truth truth = truthOf(candidate, stated, settled);
      settled.merge(candidate.layer(), truth, Truth::or);
      if (truth != Truth.FALSE) {
        counting.add(candidate);
        certain &= truth == Truth.TRUE && candidate.layerCounts() == Truth.TRUE;
      }
    }
    if (counting.isEmpty()) {
      dropped.add(id);
    } else {
      found.add(new Found(id, counting, certain));
    }
  }

  /** Of a layer's several variants the false ones go, or if all are false, all their fields. */
  private static List<Candidate> withoutFalseVariants(List<Candidate> declared) {
    Map<Layer, List<Candidate>> byLayer =
        declared.stream()
            .collect(
                Collectors.groupingBy(Candidate::layer, LinkedHashMap::new, Collectors.toList()));
    List<Candidate> kept = new ArrayList<>();
    for (List<Candidate> variants : byLayer.values()) {
      List<Candidate> possible =
          variants.stream()
              .filter(
                  variant ->
                      variants.size() == 1 || !variant.when().equals(Optional.of(Truth.FALSE)))
              .toList();
      kept.addAll(possible.isEmpty() ? List.of(variants.get(0).withoutFields()) : possible);
    }
    return kept;
  }

  /**
   * {@code when} merges as any field does: it can be overridden, and is otherwise inherited.
   *
   * @param stated of each layer that has a {@code when} for the resource, lowest first
   * @param settled of each layer so far
   */
  private Truth truthOf(Candidate candidate, Map<Layer, Truth> stated, Map<Layer, Truth> settled) {
    Optional<Truth> imposed =
        stated.entrySet().stream()
            .filter(other -> layers.overrides(other.getKey(), candidate.layer()))
            .map(Map.Entry::getValue)
            .reduce((lower, higher) -> higher);
    if (imposed.isPresent() || candidate.when().isPresent() || candidate.isBare()) {
      return imposed.or(candidate::when).orElse(Truth.TRUE);
    }
    return settled.entrySet().stream()
        .filter(other -> layers.overrides(candidate.layer(), other.getKey()))
        .map(Map.Entry::getValue)
        .reduce(Truth::or)
        .orElse(Truth.TRUE);
  }
}
