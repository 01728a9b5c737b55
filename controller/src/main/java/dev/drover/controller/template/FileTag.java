package dev.drover.controller.template;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.tag.Tag;
import com.hubspot.jinjava.tree.TagNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Jinja's {@code include}, {@code import} and {@code from}. Jinjava's read the disk themselves. */
final class FileTag implements Tag {
  private static final long serialVersionUID = 1L;

  private final String name;

  FileTag(String name) {
    this.name = name;
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public @Nullable String getEndTagName() {
    return null;
  }

  @Override
  public String interpret(TagNode tag, JinjavaInterpreter running) {
    Interpreter interpreter = (Interpreter) running;
    Evaluation evaluation = interpreter.evaluation();
    Rendering rendering = evaluation.rendering();
    FileClause clause = FileClause.parse(name, tag.getHelpers());
    Object wanted = interpreter.resolveELExpression(clause.file(), tag.getLineNumber());
    Optional<TemplateFile> found = firstOf(wanted, rendering);
    if (found.isEmpty() && clause.optional()) {
      return "";
    }
    TemplateFile file = found.orElseThrow(() -> Lookups.missing("templates", wanted));
    Evaluation other = evaluation.of(file, clause.withContext());
    Supplier<String> run =
        () -> rendering.templates().parseIncluded(file.text(), evaluation.dialect()).run(other);
    String text = rendering.descend(() -> other.placing(run));
    bind(clause, other.locals().exports(), evaluation.locals());
    return name.equals("include") ? text : "";
  }

  private void bind(FileClause clause, Map<String, Object> exports, Locals locals) {
    clause
        .names()
        .forEach(
            (alias, original) ->
                locals.set(
                    alias,
                    name.equals("import")
                        ? new Library(exports)
                        : exports.getOrDefault(original, new Undefined(original))));
  }

  /** A list names several files, of which the first that exists counts. */
  private static Optional<TemplateFile> firstOf(Object wanted, Rendering rendering) {
    for (Object each : wanted instanceof List<?> several ? several : List.of(wanted)) {
      String name = Printer.text(each);
      if (Splitter.on('/').splitToList(name).contains("..")) {
        throw new Mistake(
            "a template's name cannot hold `..`", "name it from a `templates` folder down");
      }
      // To Jinja, a leading slash too stands for the folders that are searched.
      Optional<TemplateFile> found =
          rendering.find("templates", "./" + CharMatcher.is('/').trimLeadingFrom(name));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }
}
