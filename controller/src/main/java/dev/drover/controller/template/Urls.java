package dev.drover.controller.template;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ansible's {@code urlsplit}. Like Python, and unlike {@link java.net.URI}, it takes any text. */
final class Urls {
  private static final Pattern URL =
      Pattern.compile(
          "(?s)(?:(?<scheme>[A-Za-z][A-Za-z0-9+.-]*):)?(?://(?<netloc>[^/?#]*))?(?<path>[^?#]*)"
              + "(?:\\?(?<query>[^#]*))?(?:#(?<fragment>.*))?");
  private static final Pattern AUTHORITY =
      Pattern.compile(
          "(?s)(?:(?<username>[^:]*)(?::(?<password>.*))?@)?(?<hostname>\\[[^\\]]*]|[^:]*)(?::(?<port>[0-9]{0,5}))?");

  private Urls() {}

  static Object split(Call call) {
    Map<String, Object> parts = partsOf(call.text());
    String query = call.text("query", "");
    Object answer = query.isEmpty() ? parts : parts.get(query);
    if (answer == null) {
      throw new Mistake(
          "a URL has no such part", query, "use one of " + String.join(", ", parts.keySet()));
    }
    return answer;
  }

  private static Map<String, Object> partsOf(String text) {
    Matcher url = URL.matcher(text);
    Matcher authority = AUTHORITY.matcher(url.matches() ? nullToEmpty(url.group("netloc")) : "");
    if (!authority.matches()) {
      throw new Mistake("`urlsplit` got a port that is no number", "check the URL");
    }
    Map<String, Object> parts = new TreeMap<>();
    for (String name : List.of("netloc", "path", "query", "fragment")) {
      parts.put(name, nullToEmpty(url.group(name)));
    }
    for (String name : List.of("username", "password")) {
      parts.put(name, requireNonNullElse(authority.group(name), None.NONE));
    }
    String host = Ascii.toLowerCase(authority.group("hostname")).replaceAll("^\\[|]$", "");
    String port = nullToEmpty(authority.group("port"));
    parts.put("scheme", Ascii.toLowerCase(nullToEmpty(url.group("scheme"))));
    parts.put("hostname", host.isEmpty() ? None.NONE : host);
    parts.put("port", port.isEmpty() ? None.NONE : Long.valueOf(port));
    return parts;
  }
}
