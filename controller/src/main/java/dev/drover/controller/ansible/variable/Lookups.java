package dev.drover.controller.ansible.variable;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Text;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Calls of {@code lookup}. Those of a file, and some of the environment, can be followed. */
public final class Lookups {
  /** Starts the name of the variable that stands for one of the environment. */
  public static final String FROM_ENVIRONMENT = "from_env_";

  private static final Set<String> FUNCTIONS = Set.of("lookup", "query", "q", "now");
  private static final Pattern OF_A_FILE =
      Pattern.compile(
          "\\s*\\(\\s*['\"](?:ansible\\.builtin\\.)?file['\"]\\s*,\\s*(['\"])([^'\"\\\\{]+)\\1(?=\\s*(?:\\)|,\\s*[lr]strip\\b))");

  private static final Pattern OF_A_NAMED_FILE =
      Pattern.compile("\\s*\\(\\s*['\"](?:ansible\\.builtin\\.)?file['\"]\\s*,\\s*(\\w+)\\s*\\)");
  private static final Pattern OF_THE_ENVIRONMENT =
      Pattern.compile(
          "\\s*\\(\\s*['\"](?:ansible\\.builtin\\.)?env['\"]\\s*,\\s*['\"](\\w+)['\"]\\s*\\)");

  private Lookups() {}

  static boolean isOne(Reads.Read read) {
    return read.isCall() && FUNCTIONS.contains(read.name());
  }

  /**
   * What takes the place of a call.
   *
   * @param locals the names that a loop or the template itself gives
   * @param files brings a file into the site, and gives its name there
   */
  static Reads.Replacement follow(
      Reads.Read read,
      Binder binder,
      Set<String> locals,
      UnaryOperator<String> files,
      Map<String, String> environment) {
    Matcher variable = OF_THE_ENVIRONMENT.matcher(read.rest());
    if (read.name().equals("lookup") && variable.lookingAt()) {
      Reads.Read asked = new Reads.Read(variable.group(1), read.rest().substring(variable.end()));
      return new Reads.Replacement(valueIn(environment, asked), variable.end());
    }
    Matcher named = OF_A_NAMED_FILE.matcher(read.rest());
    if (named.lookingAt()
        && !locals.contains(named.group(1))
        && namesNoFileOfTheProject(named.group(1), binder)) {
      return Reads.Replacement.of(read.name());
    }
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

  /** Such a file would have to be copied, and its variable changed. */
  private static boolean namesNoFileOfTheProject(String variable, Binder binder) {
    return !binder.isSet(variable)
        || (binder.definitionOf(variable).orElse(null) instanceof Definition.Given given
            && given
                .asWritten()
                .filter(
                    path ->
                        path.isNull()
                            || (path instanceof Text text && text.text().matches("|[/~].*")))
                .isPresent());
  }

  /** Any value but the login may be a secret, so none is written to the site. */
  private static String valueIn(Map<String, String> environment, Reads.Read read) {
    String value = environment.getOrDefault(read.name(), "");
    if (read.name().equals("USER") && !value.isEmpty()) {
      return Jinja.quote(value);
    }
    if (!value.isEmpty() || !read.isGuarded()) {
      throw new Untranslatable(
          "it needs `" + read.name() + "` of the environment, which no template sees",
          "use a variable, or a secret with `env`");
    }
    return "(" + FROM_ENVIRONMENT + read.name() + " | default(''))";
  }
}
