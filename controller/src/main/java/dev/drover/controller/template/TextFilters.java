package dev.drover.controller.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.html.HtmlEscapers;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Filters from text to text. */
final class TextFilters {
  private static final Pattern WORD = Pattern.compile("[^-\\s({\\[<]+");
  private static final Pattern SAFE_IN_SHELL = Pattern.compile("[\\w@%+=:,./-]+");

  private TextFilters() {}

  static void addTo(Builtins filters) {
    filters.add("lower", "", Texts::lower);
    filters.add("upper", "", Texts::upper);
    filters.add("capitalize", "", call -> Texts.capitalize(call.text()));
    filters.add("title", "", call -> Texts.capitalizeEach(WORD, call.text()));
    filters.add("trim", "chars?", call -> Texts.stripped(call).trimFrom(call.text()));
    filters.add("replace", "old new count?", Texts::replace);
    filters.add("split", "sep? maxsplit?", Texts::split);
    filters.add("format", "...", TextFilters::format);
    filters.add("indent", "width? first? blank?", TextFilters::indent);
    filters.add("comment", Comments.PARAMETERS, Comments::comment);
    filters.add("quote", "", call -> quote(Printer.output(call.value())));
    filters.add("safe", "", Call::value);
    filters.add("escape e", "", call -> escape(call.text()));
    filters.add("urlencode", "", TextFilters::encodeForUrl);
    filters.add("basename", "", call -> call.text().substring(call.text().lastIndexOf('/') + 1));
    filters.add("dirname", "", call -> directoryOf(call.text()));
    filters.add("splitext", "", call -> splitExtension(call.text()));
    filters.add("path_join", "", TextFilters::joinPath);
    filters.add("urlsplit", "query?", Urls::split);
  }

  private static Object format(Call call) {
    Arguments<Object> given = call.rest();
    return Formats.percent(
        call.text(), given.named().isEmpty() ? given.positional() : List.of(given.named()));
  }

  private static String indent(Call call) {
    String indent =
        call.value("width") instanceof String text
            ? text
            : Texts.repeat(" ", call.integer("width", 4));
    List<String> lines = (call.text() + "\n").lines().toList();
    Limits.requireCharacters((double) indent.length() * lines.size());
    return (call.flag("first") ? indent : "")
        + lines.get(0)
        + lines.stream()
            .skip(1)
            .map(line -> line.isEmpty() && !call.flag("blank") ? "\n" : "\n" + indent + line)
            .collect(joining());
  }

  private static String quote(String word) {
    return SAFE_IN_SHELL.matcher(word).matches() ? word : "'" + word.replace("'", "'\"'\"'") + "'";
  }

  private static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text).replace("&quot;", "&#34;");
  }

  private static String encodeForUrl(Call call) {
    if (!(call.value() instanceof Map)) {
      return forQuery(call.text()).replace("+", "%20").replace("%2F", "/");
    }
    return call.map().entrySet().stream()
        .map(entry -> forQuery(entry.getKey()) + "=" + forQuery(Printer.text(entry.getValue())))
        .collect(joining("&"));
  }

  private static String forQuery(String text) {
    return URLEncoder.encode(text, UTF_8).replace("*", "%2A").replace("%7E", "~");
  }

  private static String directoryOf(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1).replaceFirst("(?<=[^/])/+\\z", "");
  }

  private static Tuple splitExtension(String path) {
    int name = path.lastIndexOf('/') + 1;
    int dot = path.lastIndexOf('.');
    boolean extended = dot > name && !path.substring(name, dot).matches("\\.+");
    return extended
        ? Tuple.pair(path.substring(0, dot), path.substring(dot))
        : Tuple.pair(path, "");
  }

  private static String joinPath(Call call) {
    String path = "";
    for (Object item : call.value() instanceof String text ? List.of(text) : call.list()) {
      String part = Printer.text(item);
      String separator = path.isEmpty() || path.endsWith("/") ? "" : "/";
      path = part.startsWith("/") ? part : path + separator + part;
    }
    return path;
  }
}
