package dev.drover.controller.ansible.variable;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Untranslatable;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Calls of {@code lookup}. Only one that names a file outright can be followed. */
final class Lookups {
  private static final Set<String> FUNCTIONS = Set.of("lookup", "query", "q", "now");
  private static final Pattern OF_A_FILE =
      Pattern.compile(
          "\\s*\\(\\s*['\"](?:ansible\\.builtin\\.)?file['\"]\\s*,\\s*(['\"])([^'\"\\\\{]+)\\1(?=\\s*(?:\\)|,\\s*[lr]strip\\b))");

  private Lookups() {}

  static boolean isOne(Reads.Read read) {
    return read.isCall() && FUNCTIONS.contains(read.name());
  }

  /** {@code files} brings a file into the site, and gives its name there. */
  static Reads.Replacement follow(Reads.Read read, UnaryOperator<String> files) {
    Matcher call = OF_A_FILE.matcher(read.rest());
    if (!call.lookingAt()) {
      throw new Untranslatable(
          "it calls `"
              + read.name()
              + "`, which an import follows only to a file that is named outright",
          "use a variable, a secret or a file's `source`");
    }
    return new Reads.Replacement(
        read.name() + "('file', " + Jinja.quote(files.apply(call.group(2))), call.end());
  }
}
