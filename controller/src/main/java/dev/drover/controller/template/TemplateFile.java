package dev.drover.controller.template;

import java.nio.file.Path;

/**
 * A template that is a file of its own.
 *
 * @param name what messages call it
 * @param secret whether it was a vault, so that its result is secret and no message quotes it
 * @param nameable whether a message may give its name
 */
public record TemplateFile(Path name, String text, boolean secret, boolean nameable) {
  public TemplateFile(Path name, String text, boolean secret) {
    this(name, text, secret, true);
  }

  TemplateFile unnamed() {
    return new TemplateFile(name, text, secret, false);
  }

  @Override
  public String toString() {
    return name.toString();
  }
}
