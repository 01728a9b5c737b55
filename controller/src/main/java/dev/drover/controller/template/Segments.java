package dev.drover.controller.template;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts a template where Jinja does. Jinjava's own scanner ends an expression at the first two
 * closing braces, even those of a nested map, misses {@code {%- endraw %}}, and loses count of
 * lines under {@code trim_blocks}; so what it gets is put together again from these.
 */
final class Segments {
  enum Kind {
    TEXT,
    EXPRESSION,
    TAG
  }

  /** Text, or what stands between a pair of delimiters, with any {@code -} at its ends. */
  record Segment(Kind kind, String body, int line) {
    boolean trims() {
      return kind != Kind.TEXT && (body.startsWith("-") || body.endsWith("-"));
    }
  }

  private static final Pattern USUAL_OPENING = Dialect.USUAL.opening();
  private static final Pattern RAW = Pattern.compile("[-+]?\\s*raw\\s*-?");
  private static final String END_OF_RAW = "([-+]?\\s*endraw\\s*[-+]?)";
  private static final Pattern AMBIGUOUS_BRACE = Pattern.compile("\\{(?=[{%#]|\\z)");
  private static final CharMatcher NEWLINE = CharMatcher.is('\n');

  /** Jinja lets a colon end a tag that opens a block. */
  private static final Pattern PYTHONS_COLON =
      Pattern.compile("(?s)\\A(-?\\s*+(?:if|elif|else|for|macro|filter|with)\\b.*):(?=\\s*+-?\\z)");

  private static final CharMatcher INDENT = CharMatcher.anyOf(" \t");

  private final String source;
  private final Dialect dialect;
  private final List<Segment> segments = new ArrayList<>();
  private int position;
  private int line;

  private Segments(String source, Dialect dialect, int firstLine) {
    this.source = source;
    this.dialect = dialect;
    this.line = firstLine;
  }

  static List<Segment> of(String source, Dialect dialect, int firstLine) {
    Segments scanner = new Segments(source, dialect, firstLine);
    Matcher opening =
        (dialect.equals(Dialect.USUAL) ? USUAL_OPENING : dialect.opening()).matcher(source);
    while (opening.find(scanner.position)) {
      if (opening.group().equals(dialect.expression().start())) {
        scanner.textUpTo(opening.start());
        scanner.code(Kind.EXPRESSION, dialect.expression());
      } else if (opening.group().equals(dialect.tag().start())) {
        scanner.textBeforeBlock(opening.start(), opening.end());
        scanner.code(Kind.TAG, dialect.tag());
      } else {
        scanner.textBeforeBlock(opening.start(), opening.end());
        scanner.comment();
      }
    }
    scanner.textUpTo(source.length());
    return scanner.segments;
  }

  /** The same template, with each segment on its own line number, for Jinjava to parse. */
  static String forJinjava(List<Segment> segments) {
    StringBuilder source = new StringBuilder();
    if (!segments.isEmpty() && segments.get(0).line() > 1) {
      source.append("{%").append(silentTag("\n")).append("%}");
    }
    for (Segment segment : segments) {
      source.append(
          switch (segment.kind()) {
            case TEXT -> AMBIGUOUS_BRACE.matcher(segment.body()).replaceAll("{{ '{' }}");
            case EXPRESSION -> "{{" + segment.body() + "}}";
            case TAG -> "{%" + segment.body() + "%}";
          });
    }
    return source.toString();
  }

  private void textUpTo(int end) {
    if (end > position) {
      add(Kind.TEXT, source.substring(position, end).replace("\n", dialect.newline()), end);
    }
  }

  /** Jinja's {@code lstrip_blocks}: a tag that starts its line loses its indentation. */
  private void textBeforeBlock(int opening, int body) {
    int indent = position + INDENT.trimTrailingFrom(source.substring(position, opening)).length();
    boolean startsLine = indent == 0 || source.charAt(indent - 1) == '\n';
    textUpTo(
        dialect.lstripBlocks() && startsLine && !source.startsWith("+", body) ? indent : opening);
    position = opening;
  }

  private void code(Kind kind, Dialect.Delimiters delimiters) {
    String closing = delimiters.end();
    // Within brackets of its own kind, a closing delimiter closes only those.
    int bracket = Math.max(0, "}])".indexOf(closing.charAt(0)));
    StringBuilder written = new StringBuilder();
    int depth = 0;
    int index = position + delimiters.start().length();
    while (depth > 0 || !source.startsWith(closing, index)) {
      int last = lastOfToken(index, closing);
      char c = source.charAt(index);
      depth += c == "{[(".charAt(bracket) ? 1 : c == "}])".charAt(bracket) ? -1 : 0;
      written.append(source, index, last + 1).append(c == '}' || c == '{' ? " " : "");
      index = last + 1;
    }
    String body = written.toString();
    int end = index + closing.length();
    if (kind == Kind.EXPRESSION) {
      add(kind, body, end);
    } else if (RAW.matcher(body).matches()) {
      add(kind, silentTag(body), end);
      raw();
    } else {
      add(kind, PYTHONS_COLON.matcher(CharMatcher.is('+').trimFrom(body)).replaceFirst("$1"), end);
      trimBlock(body);
    }
  }

  private int lastOfToken(int index, String closing) {
    if (index == source.length()) {
      throw unclosed(closing);
    }
    boolean quoted = source.charAt(index) == '\'' || source.charAt(index) == '"';
    int last = quoted ? ExpressionScanner.closingQuote(source, index) : index;
    if (last < 0) {
      throw new TemplateFailure(line, "a string has no closing quote", "close it");
    }
    return last;
  }

  private void comment() {
    String closing = dialect.comment().end();
    int start = position + dialect.comment().start().length();
    int end = source.indexOf(closing, start);
    if (end < 0) {
      throw unclosed(closing);
    }
    String body = source.substring(start, end);
    add(Kind.TAG, silentTag(body), end + closing.length());
    trimBlock(body);
  }

  private void raw() {
    Dialect.Delimiters tag = dialect.tag();
    Matcher end =
        Pattern.compile(Pattern.quote(tag.start()) + END_OF_RAW + Pattern.quote(tag.end()))
            .matcher(source);
    if (!end.find(position)) {
      throw unclosed("{% endraw %}");
    }
    textBeforeBlock(end.start(), end.start(1));
    add(Kind.TAG, silentTag(end.group(1)), end.end());
    trimBlock(end.group(1));
  }

  /** Ansible's {@code trim_blocks}: the line ending after a tag is not printed. */
  private void trimBlock(String body) {
    if (dialect.trimBlocks()
        && source.startsWith("\n", position)
        && !body.endsWith("-")
        && !body.endsWith("+")) {
      add(Kind.TAG, silentTag("\n"), position + 1);
    }
  }

  /** A tag that does nothing, but trims and spans lines as {@code body} does. */
  private static String silentTag(String body) {
    return (body.startsWith("-") ? "-" : "")
        + " do none "
        + NEWLINE.retainFrom(body)
        + (body.length() > 1 && body.endsWith("-") ? "-" : "");
  }

  private void add(Kind kind, String body, int end) {
    segments.add(new Segment(kind, body, line));
    line += NEWLINE.countIn(source.substring(position, end));
    position = end;
  }

  private TemplateFailure unclosed(String closing) {
    return new TemplateFailure(
        line,
        "the closing `" + closing + "` is missing",
        "add it, or put text that only looks like Jinja between {% raw %} and {% endraw %}");
  }
}
