package dev.drover.controller.ansible.play;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A call of the {@code first_found} lookup, whose terms are a variable with one definition.
 *
 * @param lenient whether it may find nothing
 * @param listed whether it gives a list
 */
record FirstFound(Value terms, boolean lenient, boolean listed) {
  private static final Pattern CALL =
      Pattern.compile(
          "(?<function>lookup|query|q)\\(\\s*['\"](?:ansible\\.builtin\\.)?first_found['\"]\\s*,\\s*(?<terms>\\w+)"
              + "(?:\\s*,\\s*(?:(?<lenient>errors\\s*=\\s*['\"]ignore['\"]|skip\\s*=\\s*[tT]rue)"
              + "|(?<listed>wantlist\\s*=\\s*[tT]rue)))*\\s*\\)");

  /** The call that is all of a value, if it is one. */
  static Optional<FirstFound> in(Value value, Task task) {
    return Optional.of(value)
        .filter(Text.class::isInstance)
        .flatMap(text -> Jinja.onlyExpression(Trees.string(text)))
        .map(CALL::matcher)
        .filter(Matcher::matches)
        .flatMap(
            call ->
                Trees.mapAt(task.keys(), "vars")
                    .get(call.group("terms"))
                    .or(() -> writtenOut(call.group("terms"), task))
                    .map(
                        terms ->
                            new FirstFound(
                                terms,
                                call.group("lenient") != null,
                                call.group("listed") != null
                                    || !call.group("function").equals("lookup"))));
  }

  private static Optional<Value> writtenOut(String variable, Task task) {
    return task.context().binder().definitionOf(variable).orElse(null)
            instanceof Definition.Given given
        ? given.asWritten().filter(terms -> !(terms instanceof Text))
        : Optional.empty();
  }

  FileChoice choice(Task task, String kind) {
    return FileChoice.among(terms, lenient, kind, task.keys().position(), task.context());
  }
}
