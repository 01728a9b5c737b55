package dev.drover.controller.manifest;

import dev.drover.controller.manifest.problem.Position;
import dev.drover.proto.NodeState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one node should be, and where the manifest says so.
 *
 * @param positions where each resource is declared, by its id as reports write it
 * @param sources one for each resource of the state, in the same order, worked out as it is read
 */
public record CompiledNode(NodeState state, Map<String, Position> positions, List<Source> sources) {
  /**
   * How a resource is declared.
   *
   * @param role the role that declares it, unless the node itself does
   */
  public record Source(String id, Position position, Optional<String> role, List<Field> fields) {}

  /**
   * One field of a resource, fit to be shown.
   *
   * @param value as a manifest would write it, perhaps on several lines; or {@code (secret)}, or
   *     {@code (known after apply)}
   * @param variables those that its template's expressions start with
   */
  public record Field(
      String name,
      String value,
      Position position,
      Optional<String> role,
      List<Variable> variables) {}

  /** A variable, and the one of its declarations that counts for the node. */
  public record Variable(String name, Position position) {}
}
