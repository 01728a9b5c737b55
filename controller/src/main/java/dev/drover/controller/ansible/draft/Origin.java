package dev.drover.controller.ansible.draft;

import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.problem.Position;
import java.util.List;
import java.util.function.Supplier;

/**
 * A task, as the report and the manifest's comments show it.
 *
 * @param title its name, or nothing
 * @param setsState whether it changes the node, rather than variables or the course of the run
 * @param source its lines, without passwords
 */
public record Origin(
    Position position,
    String title,
    String module,
    boolean setsState,
    Supplier<List<String>> source) {

  /** The refusal of a task that is at odds with this one. */
  public Untranslatable rivalry(String suggestion) {
    return new Untranslatable("it and " + place() + " would undo each other", suggestion);
  }

  public String place() {
    return position.file().normalize() + ":" + position.line();
  }
}
