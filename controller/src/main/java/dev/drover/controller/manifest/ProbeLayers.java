package dev.drover.controller.manifest;

import dev.drover.controller.manifest.layer.Layer;
import dev.drover.controller.manifest.layer.Layers;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.schema.Shape;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Mapping.Entry;
import dev.drover.proto.Probe;
import java.util.ArrayList;
import java.util.List;

/**
 * What the layers of a node say about one probe, lowest first. They merge before they are rendered,
 * as one layer's {@code for_each} gives another's fields their {@code item}.
 */
final class ProbeLayers {
  static final Shape SHAPE = Shape.of(Probe.getDescriptor());

  /**
   * @param certain whether the layer is known to count
   */
  record Said(Layer layer, boolean certain, Mapping fields) {}

  /** The probe as it would be if that layer decided it, at the place where that layer has it. */
  record Variant(Layer layer, Mapping fields) {
    Position position() {
      return fields.position();
    }
  }

  private final Layers layers;
  private final List<Said> all = new ArrayList<>();

  ProbeLayers(Layers layers) {
    this.layers = layers;
  }

  void add(Said said) {
    all.add(said);
  }

  /** The probe if all layers count. */
  Mapping merged() {
    return merge(all);
  }

  /** The probe without any role that may not count, and with each such role in turn. */
  List<Variant> variants() {
    List<Variant> variants = new ArrayList<>();
    List<Said> certain = all.stream().filter(Said::certain).toList();
    if (!certain.isEmpty()) {
      variants.add(new Variant(certain.get(certain.size() - 1).layer(), merge(certain)));
    }
    List<Said> open = all.stream().filter(said -> !said.certain()).toList();
    for (Said role : open) {
      if (open.stream().noneMatch(other -> lists(other, role))) {
        List<Said> counting =
            all.stream()
                .filter(said -> said.certain() || said.equals(role) || lists(role, said))
                .toList();
        variants.add(new Variant(role.layer(), merge(counting).at(role.fields().position())));
      }
    }
    // Alone, a layer that only amends the probe asks nothing.
    variants.removeIf(variant -> !variant.fields().has("run") && !variant.fields().has("path"));
    return variants;
  }

  private boolean lists(Said higher, Said lower) {
    return layers.overrides(higher.layer(), lower.layer());
  }

  private static Mapping merge(List<Said> layers) {
    List<Entry> entries = new ArrayList<>();
    for (Said said : layers) {
      Mapping given = said.fields().only(said.fields()::has);
      entries.removeIf(
          lower -> given.names().stream().anyMatch(key -> SHAPE.areRivals(key, lower.name())));
      entries.addAll(given.entries());
    }
    return new Mapping(entries, layers.get(layers.size() - 1).fields().position());
  }
}
