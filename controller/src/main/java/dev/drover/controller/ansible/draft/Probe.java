package dev.drover.controller.ansible.draft;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.manifest.tree.Value;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A read-only question that a task asked.
 *
 * @param field {@code path} or {@code run}
 * @param subject the path, or the command as a line for the shell
 */
public record Probe(
    String name, String field, Value subject, Terms terms, Origin origin, DraftRole role) {
  /**
   * When and how it is asked.
   *
   * @param loop the expression of its {@code for_each}
   * @param required whether it has no answer until it succeeds
   * @param mayWait whether earlier tasks may have to make it succeed
   * @param folders where it searches, if it is a {@code find}
   * @param notes how that differs from Ansible
   */
  public record Terms(
      List<String> when,
      Optional<String> loop,
      boolean required,
      boolean mayWait,
      Set<String> folders,
      List<String> notes) {}

  private static final Pattern READ = Pattern.compile("\\bfacts\\.probes\\.(\\w+)");

  /** The expression that gives its answer. */
  public String answer() {
    return "facts.probes." + name;
  }

  public boolean isPath() {
    return field.equals("path");
  }

  public boolean isSearch() {
    return !terms.folders().isEmpty();
  }

  /** Its keys in the manifest. */
  public Map<String, Value> fields() {
    Map<String, Value> fields = new LinkedHashMap<>();
    terms.loop().ifPresent(loop -> fields.put("for_each", Trees.text(loop)));
    if (!terms.when().isEmpty()) {
      fields.put("when", Trees.text(Jinja.allOf(terms.when())));
    }
    fields.put(field, subject);
    if (terms.required()) {
      fields.put("required", Trees.scalar(true));
    }
    return fields;
  }

  Probe named(String other) {
    return new Probe(other, field, subject, terms, origin, role);
  }

  /** Whether one entry of the manifest can stand for both. */
  boolean canShareWith(Probe other) {
    return YamlText.flow(subject).equals(YamlText.flow(other.subject))
        && terms.loop().equals(other.terms.loop())
        && terms.folders().equals(other.terms.folders())
        && terms.required() == other.terms.required()
        && (role.equals(other.role) || terms.when().equals(other.terms.when()));
  }

  /** The same question, asked wherever either of two tasks would. */
  Probe or(Probe other) {
    List<String> mine = terms.when();
    List<String> theirs = other.terms.when();
    if (theirs.containsAll(mine) || mine.containsAll(theirs)) {
      return theirs.containsAll(mine) ? this : other;
    }
    String either = Jinja.operand(Jinja.allOf(mine)) + " or " + Jinja.operand(Jinja.allOf(theirs));
    return new Probe(
        name,
        field,
        subject,
        new Terms(
            List.of(either),
            terms.loop(),
            terms.required(),
            terms.mayWait(),
            terms.folders(),
            terms.notes()),
        origin,
        role);
  }

  /** The names of the probes that some values read. */
  public static Set<String> readBy(List<Value> values) {
    Set<String> names = new LinkedHashSet<>();
    values.forEach(
        value ->
            READ.matcher(YamlText.flow(value)).results().forEach(read -> names.add(read.group(1))));
    return names;
  }
}
