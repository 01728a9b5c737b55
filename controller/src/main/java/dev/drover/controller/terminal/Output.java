package dev.drover.controller.terminal;

import dev.drover.common.Printable;
import java.io.PrintWriter;
import java.util.function.Consumer;

/**
 * Standard output or standard error. Whatever goes through {@link #line} is made harmless first, so
 * no caller has to remember which text came from a node.
 */
public record Output(PrintWriter writer, boolean isTerminal, boolean colour) {
  /** A part of a line. */
  public record Span(Style style, String text) {}

  public static Span span(Style style, String text) {
    return new Span(style, text);
  }

  public static Span plain(String text) {
    return new Span(Style.PLAIN, text);
  }

  public void line(String text) {
    line(plain(text));
  }

  public void line(Span... spans) {
    StringBuilder line = new StringBuilder();
    for (Span span : spans) {
      String text = Printable.of(span.text());
      line.append(colour ? span.style().applyTo(text) : text);
    }
    raw(line.toString().stripTrailing() + "\n");
  }

  /** Each line of {@code text}, behind the same indentation. */
  public void lines(String indent, Style style, String text) {
    text.lines().forEach(line -> line(plain(indent), span(style, line)));
  }

  /** Passes on what {@code printing} prints in large pieces, as each may be a server's message. */
  public void inBulk(Consumer<Output> printing) {
    try (PrintWriter bulk = new PrintWriter(new Bulk(this::raw))) {
      printing.accept(new Output(bulk, isTerminal, colour));
    }
  }

  /** Text of Drover's own, as it is. */
  public void raw(String text) {
    writer.print(text);
    writer.flush();
  }
}
