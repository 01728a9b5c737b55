package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.source.Escapes;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds, in a task's conditions, one that asks whether its work is done. */
final class Guards {
  private static final String PROBE = "facts\\.probes\\.(?<probe>\\w+)";
  private static final String TEXT = "(?<text>'[^']*'|\"[^\"]*\"|[\\w.]+)";

  private record Shape(Pattern condition, String field, String guard) {
    Shape(String condition, String field, String guard) {
      this(Pattern.compile(condition), field, guard);
    }

    Matcher partsOf(String written) {
      return condition.matcher(written.replaceAll("(" + Jinja.STRING + ")|[()]", "$1").strip());
    }

    Optional<Probe> probeIn(String written, Call call) {
      Matcher parts = partsOf(written);
      // A default also holds where the probe is not asked, and a guard always is.
      return parts.matches()
          ? call.draft()
              .probe(parts.group("probe"))
              .filter(
                  probe ->
                      !written.contains("default") || call.when().containsAll(probe.terms().when()))
          : Optional.empty();
    }
  }

  /** In a guard, the first argument is the probe's subject, and the second is the text. */
  private static final List<Shape> SHAPES =
      List.of(
          new Shape("not " + PROBE + "\\.exists(?: ?\\| ?bool)?", "creates", "%s"),
          new Shape("not " + PROBE + "\\.exists \\| defaultfalse", "creates", "%s"),
          new Shape(PROBE + "\\.exists (?:==|is) [fF]alse", "creates", "%s"),
          new Shape(PROBE + "\\.rc (?:!=|>) 0", "unless", "%s"),
          new Shape("not " + PROBE + "\\.ok", "unless", "%s"),
          new Shape(PROBE + "\\.rc == 1", "unless", "(%s); [ $? != 1 ]"),
          new Shape(TEXT + " not in " + PROBE + "\\.stdout", "unless", "(%s) | grep -qF -- %s"),
          new Shape(
              TEXT + " not in " + PROBE + "\\.stdout\\.splitlines",
              "unless",
              "(%s) | grep -qxF -- %s"),
          new Shape(
              TEXT + " in " + PROBE + "\\.stdout\\.splitlines",
              "unless",
              "! (%s) | grep -qxF -- %s"),
          new Shape(
              PROBE + "\\.stdout\\.find" + TEXT + " == -1", "unless", "(%s) | grep -qF -- %s"),
          new Shape(
              PROBE + "\\.stdout(?: == (?:''|\"\")| ?\\| ?length == 0)",
              "unless",
              "[ -n \"$(%s)\" ]"),
          new Shape(PROBE + "\\.stdout ?\\| ?int == 0", "unless", "[ \"$(%s)\" -ne 0 ]"),
          new Shape(PROBE + "\\.stdout ?\\| ?int > 0", "unless", "! [ \"$(%s)\" -gt 0 ]"),
          new Shape(PROBE + "\\.stdout != " + TEXT, "unless", "[ \"$(%s)\" = %s ]"));

  private Guards() {}

  /**
   * Turns the first such condition into a field. It is then asked at the command's turn, as in
   * Ansible.
   */
  static Map<String, Value> take(Call call) {
    for (String condition : call.when()) {
      for (Shape shape : SHAPES) {
        Optional<Probe> probe = shape.probeIn(condition, call);
        if (probe.isPresent()) {
          drop(condition, probe.get(), call);
          Matcher parts = shape.partsOf(condition);
          String text =
              shape.condition().pattern().contains("<text>") && parts.matches()
                  ? quoted(parts.group("text"))
                  : "";
          return Map.of(
              shape.field(),
              Trees.text(shape.guard().formatted(Trees.string(probe.get().subject()), text)));
        }
      }
    }
    return Map.of();
  }

  /**
   * Takes away a condition that asks only whether the task's own path is missing, if there is one.
   */
  static boolean takeMissing(Call call, Value path) {
    for (String condition : call.when()) {
      for (Shape shape : SHAPES) {
        Optional<Probe> probe =
            shape
                .probeIn(condition, call)
                .filter(asked -> shape.field().equals("creates"))
                .filter(asked -> YamlText.flow(asked.subject()).equals(YamlText.flow(path)));
        if (probe.isPresent()) {
          drop(condition, probe.get(), call);
          call.drop(probe.get().answer() + ".exists is defined");
          return true;
        }
      }
    }
    return false;
  }

  private static void drop(String condition, Probe probe, Call call) {
    call.drop(condition);
    call.effects.add(() -> call.draft().answer(probe.name(), false));
  }

  private static String quoted(String code) {
    return Words.quote(
        code.matches("['\"].*")
            ? Trees.text(Escapes.decode(code.substring(1, code.length() - 1)))
            : Trees.expression(code));
  }
}
