package dev.drover.controller.ansible.module;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Slugs;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code lineinfile}, {@code blockinfile}, {@code replace} and {@code ini_file}. */
final class LineModules {
  private static final Pattern ACROSS_LINES =
      Pattern.compile("\n|\\\\[nAZ]|\\(\\?[a-z]*s[a-z]*\\)|\\[\\\\s\\\\S]");

  private LineModules() {}

  static void line(Call call) {
    Arguments arguments = call.arguments;
    boolean refers = arguments.flag(false, "backrefs");
    arguments.expect(false, "firstmatch");
    Map<String, Value> fields = new LinkedHashMap<>();
    arguments.text("regexp", "regex").ifPresent(pattern -> fields.put("match", pattern));
    arguments
        .text("search_string")
        .ifPresent(
            text ->
                fields.put("match", Trees.expression(Jinja.operandOf(text) + " | regex_escape")));
    arguments.text("line", "value").ifPresent(line -> fields.put("line", line));
    if (fields.get("line") instanceof Text line && line.text().stripTrailing().contains("\n")) {
      throw new Untranslatable("its `line` is several lines", "use `blockinfile`");
    }
    if (refers) {
      withReferences(call, fields);
      return;
    }
    RivalLines.note(
        call,
        declare(
            call,
            fields,
            fields.containsKey("match") && isVarying(fields, "match") ? "match" : "line"));
  }

  /** Such a line is never added: it only takes the place of one that matches. */
  private static void withReferences(Call call, Map<String, Value> written) {
    Value pattern = written.get("match");
    Value line = written.get("line");
    if (pattern == null || line == null || call.arguments.presence().isPresent()) {
      throw new Untranslatable(
          "it has `backrefs`, and does not replace a line", "leave out `backrefs`");
    }
    Map<String, Value> fields = new LinkedHashMap<>();
    fields.put("match", Trees.text("^.*?(?:" + Trees.string(pattern) + ").*$"));
    fields.put("replace", line);
    call.notes.add("every line that matches is replaced, not only the last");
    declare(call, fields, "match");
  }

  static void ini(Call call) {
    Arguments arguments = call.arguments;
    arguments.expect(true, "exclusive");
    arguments.expect(false, "allow_no_value");
    Map<String, Value> fields = new LinkedHashMap<>();
    for (String name : List.of("section", "option", "value")) {
      arguments.text(name).ifPresent(text -> fields.put(name, text));
    }
    if (arguments.flag(false, "no_extra_spaces")) {
      fields.put("spaces", Trees.scalar(false));
    }
    fields.put("create", Trees.scalar(true));
    declare(call, fields, "section", "option");
  }

  static void block(Call call) {
    Arguments arguments = call.arguments;
    if (!arguments.choice("BEGIN", "marker_begin").equals("BEGIN")
        || !arguments.choice("END", "marker_end").equals("END")) {
      throw new Untranslatable(
          "its markers have other words than BEGIN and END",
          "leave out `marker_begin` and `marker_end`");
    }
    Map<String, Value> fields = new LinkedHashMap<>();
    fields.put(
        "marker", arguments.text("marker").orElse(Trees.text("# {mark} ANSIBLE MANAGED BLOCK")));
    arguments
        .text("block", "content")
        .filter(block -> !Trees.string(block).isEmpty())
        .ifPresent(block -> fields.put("block", block));
    if (!fields.containsKey("block")) {
      arguments.ignore("state");
      fields.put("state", Trees.text("absent"));
    }
    declare(call, fields, "marker");
  }

  static void replace(Call call) {
    Value pattern = call.arguments.require("regexp");
    Value replacement = call.arguments.text("replace").orElse(Trees.text(""));
    if (call.preview(pattern).orElse(Set.of(Trees.string(pattern))).stream()
        .anyMatch(ACROSS_LINES.asPredicate())) {
      throw new Untranslatable(
          "its pattern spans lines, and Drover's see one line at a time",
          "use `blockinfile`, or a template");
    }
    Map<String, Value> fields = new LinkedHashMap<>();
    fields.put("match", pattern);
    fields.put("replace", replacement);
    declare(call, fields, "match");
  }

  /** A pattern that matches just this text. */
  static String escaped(Value word) {
    return word.templated()
        ? "{{ " + Jinja.operandOf(word) + " | string | regex_escape }}"
        : Trees.string(word).replaceAll("[^\\w-]", "\\\\$0");
  }

  private static boolean isVarying(Map<String, Value> fields, String field) {
    return Reads.namesIn(requireNonNull(fields.get(field))).contains("item")
        || !fields.containsKey("line");
  }

  /** {@code identifying} are the fields that tell the edits of one file apart. */
  @CanIgnoreReturnValue
  private static Declaration declare(Call call, Map<String, Value> fields, String... identifying) {
    Arguments arguments = call.arguments;
    Value path = call.path("path", "dest", "destfile", "name");
    arguments.presence().ifPresent(state -> fields.put("state", state));
    arguments
        .text("insertafter")
        .filter(after -> !Trees.string(after).equals("EOF"))
        .ifPresent(
            after ->
                fields.put(
                    Trees.string(after).equals("BOF") ? "insert_before" : "insert_after", after));
    arguments.text("insertbefore").ifPresent(before -> fields.put("insert_before", before));
    arguments.switchOf("create").ifPresent(create -> fields.put("create", create));
    arguments.text("validate").ifPresent(command -> fields.put("validate", command));
    boolean removes = fields.get("state") instanceof Text state && state.text().equals("absent");

    Attributes attributes = Attributes.of(call);
    if (!attributes.isEmpty() && !removes) {
      if (!Optional.ofNullable(fields.get("create")).flatMap(Trees::flag).orElse(false)) {
        Safeguards.requireTheFile(call);
      }
      attributes.setOn(call.declare(Kind.FILE, path));
    }
    DownloadModules.leaveToEdits(call, path);
    List<Value> parts =
        Stream.concat(
                Stream.of(path), Stream.of(identifying).map(fields::get).filter(Objects::nonNull))
            .toList();
    Declaration entry =
        call.declare(
            Kind.LINE, call.label(Slugs.of(Jinja.baseName(Trees.string(path)), "line"), parts));
    entry.set("path", path);
    fields.forEach(entry::set);
    return entry;
  }
}
