package dev.drover.controller.template;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one run of a template has in common with the runs of all that it includes and imports. */
final class Rendering {
  private final Templates templates;
  private final TemplateFiles files;

  private boolean secret;
  private int steps;
  private int depth;
  private int macroDepth;

  Rendering(Templates templates, TemplateFiles files) {
    this.templates = templates;
    this.files = files;
  }

  Templates templates() {
    return templates;
  }

  /**
   * Reads another file. One that was a vault makes the result secret. Once a secret was read, the
   * name may have been made of it, so no message gives it.
   */
  Optional<TemplateFile> find(String folder, String name) {
    Object found = secret ? findUnnamed(folder, name) : files.find(folder, name);
    if (found == Unknown.UNKNOWN) {
      throw new Evaluation.UnknownRead();
    }
    Optional<TemplateFile> file = Optional.ofNullable((TemplateFile) found);
    secret |= file.filter(TemplateFile::secret).isPresent();
    return file;
  }

  private @Nullable Object findUnnamed(String folder, String name) {
    try {
      Object found = files.find(folder, name);
      return found instanceof TemplateFile file ? file.unnamed() : found;
    } catch (RuntimeException namesTheFile) {
      throw new Mistake(
          "a file cannot be read, and its name may hold a secret", "write its name out to see why");
    }
  }

  boolean isSecret() {
    return secret;
  }

  void markSecret() {
    secret = true;
  }

  /** Counts one turn of a loop, one call of a macro or one other template. */
  void step() {
    if (++steps > Limits.STEPS) {
      throw new Mistake(
          "the template loops more than " + Limits.STEPS + " times", "loop over fewer items");
    }
  }

  /** Runs a macro's body, one level further down. */
  <T> T callMacro(Supplier<T> body) {
    step();
    if (++macroDepth > Limits.MACRO_DEPTH) {
      throw new Mistake(
          "macros call each other more than " + Limits.MACRO_DEPTH + " deep", "end the recursion");
    }
    T result = body.get();
    macroDepth--;
    return result;
  }

  /** Runs another template, one level further down. */
  <T> T descend(Supplier<T> work) {
    step();
    if (++depth > Limits.INCLUDE_DEPTH) {
      throw new Mistake(
          "templates include each other more than " + Limits.INCLUDE_DEPTH + " deep",
          "end the loop");
    }
    T result = work.get();
    depth--;
    return result;
  }
}
