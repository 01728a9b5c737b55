package dev.drover.controller.ansible.variable;

import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.manifest.tree.Value;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What gives a variable its value in Ansible. */
public sealed interface Definition {
  /** A value. Two are the same only if they are one object. */
  final class Given implements Definition {
    /** How the value is to be read. */
    public enum Form {
      /** In Ansible's terms: it is rendered in the scope of whoever reads it. */
      LAZY,
      /** In the manifest's terms already, as a fact is rendered when it is set. */
      SETTLED,
      /** Lazy, and one expression that may come to nothing. */
      LAZY_PARTIAL,
      /** Settled, and one expression that may come to nothing. */
      SETTLED_PARTIAL;

      boolean isLazy() {
        return this == LAZY || this == LAZY_PARTIAL;
      }

      boolean isPartial() {
        return this == LAZY_PARTIAL || this == SETTLED_PARTIAL;
      }
    }

    final String name;
    final Value value;
    final VariableTable home;
    final Form form;

    Given(String name, Value value, VariableTable home, Form form) {
      this.name = name;
      this.value = value;
      this.home = home;
      this.form = form;
    }

    /** Its value in Ansible's terms, unless a task or a condition has had a part in it. */
    public Optional<Value> asWritten() {
      return Optional.of(value).filter(unused -> form == Form.LAZY);
    }
  }

  /** A variable that a manifest cannot have, so that no task that reads it can be translated. */
  record Lost(String reason, String suggestion) implements Definition {}

  /**
   * A fact that holds the path of one of some files on the controller. Only an include can read it.
   *
   * @param selector gives the name of that file, in the manifest's terms
   * @param listed whether the path is the one item of a list
   */
  record FoundFile(Value selector, Map<String, Path> files, boolean listed) implements Definition {}

  /** A task's registered result, whose parts a manifest has under other names. */
  record Registered(Function<Reads.Read, Reads.Replacement> reader) implements Definition {}
}
