package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** {@code pip}, as a {@link Script} whose guard asks pip whether each requirement is met. */
final class PipModule {
  private static final Pattern FILE = Pattern.compile("/|\\.(?:whl|zip|tar\\.gz)\\b");

  /** The options that change what is installed, or where. pip also takes their abbreviations. */
  private static final Pattern UNGUARDED =
      Pattern.compile(
          "(?<![\\w./=-])(?:-[qv]*[UItrec]|--(?:upg|force|ignore-i|ta|pref(?:i|\\b)|root(?!-)|requirem|ed|cons)[\\w-]*)");

  private PipModule() {}

  static void translate(Call call) {
    Value names = call.arguments.require("name");
    if (call.preview(names).orElse(Set.of()).stream().anyMatch(FILE.asPredicate())) {
      throw new Untranslatable(
          "pip cannot tell whether a file or a URL is installed", "write a command with `unless`");
    }
    Script script =
        new Script(call, "pip.sh")
            .with(
                "name",
                names instanceof Text && Jinja.onlyExpression(Trees.string(names)).isEmpty()
                    ? names
                    : Trees.expression(
                        "[" + Jinja.expressionOf(names) + "] | flatten | join('\\n')"))
            .texts("version", "executable");
    call.arguments
        .text("extra_args")
        .ifPresent(options -> script.with("extra_args", guarded(options, call)));
    call.arguments
        .text("virtualenv")
        .ifPresent(path -> script.with("virtualenv", absolute(path, call)));
    script
        .texts("virtualenv_command", "virtualenv_python")
        .flags("virtualenv_site_packages", "break_system_packages")
        .withState()
        .declare("packages", "name", "virtualenv");
  }

  private static Value guarded(Value options, Call call) {
    Optional<String> option =
        call.possibleTexts(options).stream()
            .flatMap(text -> UNGUARDED.matcher(text).results())
            .map(MatchResult::group)
            .min(Comparator.naturalOrder());
    if (option.isPresent()) {
      throw new Untranslatable(
          "its guard would not heed `" + option.get() + "` in `extra_args`",
          "name a version, and a `virtualenv` for another place; or write a command with `unless`");
    }
    return options;
  }

  /** The script refuses what only facts or other variables make relative. */
  private static Value absolute(Value path, Call call) {
    if (call.preview(path).orElseGet(() -> Set.of(Trees.string(path))).stream()
        .anyMatch(text -> !text.matches("|/[^$]*|(?s:\\{[{%].*)"))) {
      throw new Untranslatable("its `virtualenv` is not an absolute path", "write the whole path");
    }
    return path;
  }
}
