package dev.drover.controller.ansible.play;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Binder;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.ansible.variable.Logins;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The facts that tell of the user who gathers them. A manifest has them only if that is root. */
final class RootFacts {
  private static final Map<String, String> OF_THE_USER =
      Map.of(
          "ansible_user_id", "'root'",
          "ansible_user_uid", "0",
          "ansible_user_gid", "0",
          "ansible_user_dir", "'/root'");
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "HOME", "'/root'",
          "USER", "'root'",
          "LOGNAME", "'root'",
          "PATH", "'/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin'");
  private static final Pattern KEY = Pattern.compile("\\.(\\w+)");

  /** sudo passes none of these on. */
  private static final Pattern UNSET = Pattern.compile("XDG_\\w+_HOME");

  private RootFacts() {}

  /** Their definitions in a play with these keys. */
  static Map<String, Definition> of(Mapping keys, Context play) {
    Map<String, Function<Reads.Read, Reads.Replacement>> readers = new HashMap<>();
    OF_THE_USER.forEach((name, code) -> readers.put(name, read -> Reads.Replacement.of(code)));
    readers.put("ansible_env", RootFacts::ofTheEnvironment);
    return Map.copyOf(
        Maps.transformValues(
            readers,
            reader ->
                new Definition.Registered(
                    read -> {
                      requireRoot(read, keys, play);
                      return reader.apply(read);
                    })));
  }

  private static Reads.Replacement ofTheEnvironment(Reads.Read read) {
    Matcher key = KEY.matcher(read.rest());
    String name = key.lookingAt() ? key.group(1) : "";
    String code = ENVIRONMENT.get(name);
    if (code != null) {
      return new Reads.Replacement(code, key.end());
    }
    if (read.isGuarded() && UNSET.matcher(name).matches()) {
      return Reads.Replacement.of("{ }");
    }
    throw new Untranslatable(
        "it reads more of `ansible_env` than root's `HOME`, `USER`, `LOGNAME` and `PATH`",
        "set a variable in its place, or ask the node with a probe");
  }

  private static void requireRoot(Reads.Read read, Mapping keys, Context play) {
    boolean gathers =
        keys.get("gather_facts").map(Trees::flag).orElse(Optional.of(true)).orElse(false);
    Optional<String> user =
        setting("become", "ansible_become", "false", play)
            .flatMap(word -> Trees.flag(Trees.text(word)))
            .flatMap(
                becomes ->
                    becomes
                        ? setting("become_user", "ansible_become_user", "root", play)
                        : setting("remote_user", Logins.USER, "", play));
    if (!gathers || !user.equals(Optional.of("root"))) {
      throw new Untranslatable(
          "it reads `" + read.name() + "`, and its play may not gather facts as root",
          "set a variable in its place");
    }
  }

  /** What a setting comes to, if that is the same on every host. */
  private static Optional<String> setting(
      String keyword, String variable, String otherwise, Context play) {
    Binder binder = play.binder();
    if (binder.isSet(variable) && !binder.isCertain(variable)) {
      return Optional.empty();
    }
    Value value = play.setting(keyword, variable, binder).orElse(Trees.text(otherwise));
    return Preview.texts(play.trials(List.of()), value)
        .filter(texts -> texts.size() == 1)
        .map(Iterables::getOnlyElement);
  }
}
