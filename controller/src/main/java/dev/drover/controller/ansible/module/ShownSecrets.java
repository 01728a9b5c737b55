package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Value;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Keeps secrets out of the arguments of processes, which any user of a node can read. */
final class ShownSecrets {
  private static final Pattern URL_WITH_PASSWORD = Pattern.compile("://[^/@]*:[^/@]*@");
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)pass|_pwd|secret|token|credential|key(?!\\w)");

  /** The scripts that hand their arguments over by other means, but for these. */
  private static final Map<String, Set<String>> ONLY_SHOWN =
      Map.of(
          "cron.sh", Set.of("user", "cron_file"),
          "mysql.sh", Set.of("login_user", "login_host", "login_port", "login_unix_socket"),
          "postgresql.sh", Set.of());

  /** Every other script shows all but these. */
  private static final Set<String> HIDDEN = Set.of("content", "registry");

  private ShownSecrets() {}

  static void refuseInArgument(String script, String name, Value value, Call call) {
    boolean shown =
        Optional.ofNullable(ONLY_SHOWN.get(script))
            .map(names -> names.contains(name))
            .orElse(!HIDDEN.contains(name));
    if (shown && holdsOne(value, call)) {
      throw new Untranslatable(
          "a secret is in "
              + (call.task.action().arguments().containsKey(name) ? "its `" + name + "`" : "it")
              + ", which its tool would show among its arguments",
          "give it to the tool through `environment`, or in a file of its settings");
    }
  }

  /** A probe's variables are words of its command. */
  static void refuseInEnvironment(Value variables, Call call) {
    boolean named =
        (!(variables instanceof Mapping) && SECRET_NAME.matcher(YamlText.flow(variables)).find())
            || Trees.list(call.behindWithItems(variables)).any(ShownSecrets::namesOne);
    if (named || holdsOne(variables, call)) {
      throw new Untranslatable(
          "its `environment` seems to hold a secret, which a probe would show among its arguments",
          "let the command read it from a file, or ask in the `unless` of a command");
    }
  }

  private static boolean namesOne(Value value) {
    return value instanceof Mapping map
        && map.entries().stream().map(Mapping.Entry::name).anyMatch(SECRET_NAME.asPredicate());
  }

  /** What can be told without the vault is no secret, whatever else its variables hold. */
  private static boolean holdsOne(Value value, Call call) {
    return call.possibleTexts(value).stream().anyMatch(URL_WITH_PASSWORD.asPredicate())
        || (Safeguards.readsASecret(call.behindWithItems(value)) && call.preview(value).isEmpty());
  }
}
