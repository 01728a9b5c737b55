package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code slurp} and {@code find}, which become probes. */
final class FileQuestions {
  private static final Pattern CONTENT = Pattern.compile("\\.content\\b|\\[['\"]content['\"]]");
  private static final Pattern FOUND =
      Pattern.compile("\\.(?:files|matched)\\b|\\[['\"](?:files|matched)['\"]]");
  private static final Pattern OF_EACH = Pattern.compile("\\.results\\b");

  /** What Ansible also tells of a file. An agent would act on these long after they changed. */
  private static final Pattern UNTOLD =
      Pattern.compile(
          "[.'\"](size|[amc]time|mode|[ug]id|pw_name|gr_name|inode|dev|nlink|checksum"
              + "|is(?:chr|blk|fifo|sock|[ug]id)|[rwx](?:usr|grp|oth))\\b");

  private FileQuestions() {}

  static void slurp(Call call) {
    if (call.loops() || call.hidesItsResult()) {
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
    Value paths = arguments.require("paths", "path", "name");
    search.put("paths", paths);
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
        foldersOf(paths, call),
        probe ->
            read -> {
              Matcher part = (call.loops() ? OF_EACH : FOUND).matcher(read.rest());
              // It is asked in more places than Ansible's, where a reader would find nothing.
              boolean overreaches = probe.terms().when().size() < call.when().size();
              if (!part.lookingAt() || (overreaches && (call.loops() || read.isGuarded()))) {
                throw Results.moreThanAProbeTells(read);
              }
              String code =
                  call.loops()
                      ? "(%s | map(attribute='stdout') | map('from_json') | list)"
                      : "(%s.stdout | default('{}') | from_json)" + part.group();
              return new Reads.Replacement(code.formatted(probe.answer()), part.end());
            });
  }

  /** Refuses values that may read more of a found file than the probe tells. */
  static void requireKnownFields(Call call, List<Value> reads) {
    List<Value> all = call.behindWithItems(Trees.list(reads));
    if (Probe.readBy(all).stream()
        .flatMap(name -> call.draft().probe(name).stream())
        .noneMatch(Probe::isSearch)) {
      return;
    }
    Optional<String> field =
        all.stream()
            .flatMap(FileQuestions::codeIn)
            .flatMap(code -> UNTOLD.matcher(code).results())
            .map(found -> found.group(1))
            .findFirst();
    if (field.isPresent()) {
      throw new Untranslatable(
          "it reads the `" + field.get() + "` of what `find` found, which its probe does not tell",
          "run `find` itself, in a command with `unless`");
    }
  }

  private static Stream<String> codeIn(Value value) {
    if (value instanceof Text text) {
      return text.templated()
          ? Jinja.pieces(text.text()).stream().filter(Jinja.Piece::isCode).map(Jinja.Piece::code)
          : Stream.empty();
    }
    Stream<Value> parts =
        value instanceof Mapping map
            ? map.entries().stream().map(Mapping.Entry::value)
            : value.flattened().stream();
    return parts.flatMap(FileQuestions::codeIn);
  }

  /** What its {@code paths} come to; or how they are written, if facts decide. */
  private static Set<String> foldersOf(Value paths, Call call) {
    return call
        .preview(paths)
        .filter(known -> !known.isEmpty())
        .map(Trees::texts)
        .map(Value::flattened)
        .orElseGet(paths::flattened)
        .stream()
        .flatMap(path -> Trees.commaList(path).stream())
        .map(Trees::string)
        .collect(Collectors.toSet());
  }
}
