package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.tree.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code slurp} and {@code find}, which become probes. */
final class FileQuestions {
  private static final Pattern CONTENT = Pattern.compile("\\.content\\b|\\[['\"]content['\"]]");
  private static final Pattern FOUND =
      Pattern.compile("\\.(?:files|matched)\\b|\\[['\"](?:files|matched)['\"]]");
  private static final Pattern OF_EACH = Pattern.compile("\\.results\\b");

  private FileQuestions() {}

  static void slurp(Call call) {
    if (call.loops()
        || call.context
            .keyword("no_log")
            .filter(flag -> Trees.flag(flag).orElse(true))
            .isPresent()) {
      throw new Untranslatable(
          "it reads files in a loop, or under `no_log`, and nothing hides a probe's answer",
          "declare what the file holds under `secrets`");
    }
    Value path = call.arguments.require("src", "path");
    Questions.ask(
        call,
        "run",
        Trees.text("base64 --wrap=0 -- " + Words.quote(path)),
        !call.mayFail(),
        probe ->
            read -> {
              Matcher content = CONTENT.matcher(read.rest());
              if (!content.lookingAt()) {
                throw Results.moreThanAProbeTells(read);
              }
              return new Reads.Replacement(
                  "(%1$s.stdout if %1$s.ok | default(false))".formatted(probe.answer()),
                  content.end());
            });
  }

  static void find(Call call) {
    Arguments arguments = call.arguments;
    Map<String, Value> search = new LinkedHashMap<>();
    search.put("paths", arguments.require("paths", "path", "name"));
    arguments.text("patterns", "pattern").ifPresent(value -> search.put("patterns", value));
    arguments.text("excludes", "exclude").ifPresent(value -> search.put("excludes", value));
    for (String name : List.of("contains", "file_type", "recurse", "hidden", "use_regex")) {
      arguments.text(name).ifPresent(value -> search.put(name, value));
    }
    String line =
        "python3 -Ic {{ %s | quote }} {{ %s | to_json | quote }}"
            .formatted(Script.textOf("find.py", call), Jinja.operandOf(Trees.map(search)));
    Questions.ask(
        call,
        "run",
        Trees.text(line),
        false,
        probe ->
            read -> {
              Matcher part = (call.loops() ? OF_EACH : FOUND).matcher(read.rest());
              if (!part.lookingAt()) {
                throw Results.moreThanAProbeTells(read);
              }
              String code =
                  call.loops()
                      ? "(%s | map(attribute='stdout') | map('from_json') | list)"
                      : "(%s.stdout | default('{}') | from_json)" + part.group();
              return new Reads.Replacement(code.formatted(probe.answer()), part.end());
            });
  }
}
