package dev.drover.controller.ansible.output;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Assets;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.DraftRole;
import dev.drover.controller.ansible.draft.Finding;
import dev.drover.controller.ansible.draft.Origin;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.tree.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The text of one role's file, and which task each of its lines comes from. */
final class RoleFile {
  private static final String ROLE_INDENT = "    ";
  private static final List<String> LAST_FIELDS =
      List.of("restart_on", "reload_on", "on_change", "after");

  private final DraftRole role;
  private final Map<Position, List<String>> notes = new HashMap<>();
  private final List<String> lines = new ArrayList<>();
  private final Map<Integer, Origin> origins = new HashMap<>();

  RoleFile(DraftRole role) {
    this.role = role;
    role.findings().forEach(finding -> notes.put(finding.origin().position(), finding.notes()));
    lines.add("roles:");
    lines.add("  " + YamlText.flow(Trees.text(role.name())) + ":");
    Map<String, Value> variables = new LinkedHashMap<>(role.variables().values(role.name()));
    variables.putAll(role.helpers());
    table("defaults", role.defaults().values(role.name() + "_defaults"));
    table("vars", variables);
    probes();
    for (Kind kind : Kind.values()) {
      section(
          kind, merged(role.declarations().stream().filter(one -> one.kind() == kind).toList()));
    }
    role.reboot().ifPresent(policy -> start(YamlText.entry("reboot", policy)));
    if (lines.size() == 2) {
      lines.set(1, lines.get(1) + " {}");
    }
    role.findings().stream()
        .filter(finding -> finding.fate() != Finding.Fate.TRANSLATED)
        .forEach(this::leftover);
  }

  static Path placeOf(DraftRole role) {
    return Assets.ROLES.resolve(role.name() + ".yaml");
  }

  String text() {
    return String.join("\n", lines) + "\n";
  }

  Optional<Origin> originOf(int line) {
    return Optional.ofNullable(origins.get(line));
  }

  private void probes() {
    if (!role.probes().isEmpty()) {
      start(List.of("probes:"));
    }
    for (Probe probe : role.probes()) {
      entry(
          List.of(probe.origin()),
          YamlText.entry(probe.name(), Trees.map(probe.fields())),
          YamlText::indented);
    }
  }

  private void table(String key, Map<String, Value> values) {
    if (!values.isEmpty()) {
      start(List.of(key + ":"));
      add(YamlText.indented(YamlText.entries(Trees.map(values))));
    }
  }

  /**
   * The entries that can be written as one: they have the same name, and count in the same cases.
   */
  private static Collection<List<Declaration>> merged(List<Declaration> declarations) {
    Map<List<Object>, List<Declaration>> groups = new LinkedHashMap<>();
    for (Declaration one : declarations) {
      Object tags = one.kind() == Kind.SYSTEM ? "" : one.circumstances().tags();
      groups
          .computeIfAbsent(
              List.of(
                  YamlText.flow(one.name()),
                  one.when(),
                  one.circumstances().loop().map(YamlText::flow),
                  tags),
              unused -> new ArrayList<>())
          .add(one);
    }
    return groups.values();
  }

  private void section(Kind kind, Collection<List<Declaration>> entries) {
    if (entries.isEmpty()) {
      return;
    }
    if (kind == Kind.SYSTEM) {
      start(List.of());
      entries.forEach(
          parts ->
              entry(
                  Lists.transform(parts, Declaration::origin),
                  YamlText.entry(kind.section(), Trees.map(fieldsOf(parts))),
                  UnaryOperator.identity()));
      return;
    }
    start(List.of(kind.section() + ":"));
    List<Value> names = entries.stream().map(parts -> parts.get(0).name()).toList();
    boolean asMap =
        kind != Kind.PACKAGE
            && names.stream()
                    .map(YamlText::flow)
                    .filter(name -> name.length() < 200)
                    .distinct()
                    .count()
                == names.size();
    for (List<Declaration> parts : entries) {
      Value name = parts.get(0).name();
      Map<String, Value> fields = fieldsOf(parts);
      entry(
          Lists.transform(parts, Declaration::origin),
          asMap ? keyed(kind, name, fields) : listed(name, fields),
          YamlText::indented);
    }
  }

  private static List<String> keyed(Kind kind, Value name, Map<String, Value> fields) {
    boolean valueAlone = kind == Kind.SYSCTL && fields.keySet().equals(Set.of("value"));
    return YamlText.entry(
        Trees.string(name), valueAlone ? requireNonNull(fields.get("value")) : Trees.map(fields));
  }

  private static List<String> listed(Value name, Map<String, Value> fields) {
    if (fields.isEmpty()) {
      return name.flattened().stream().flatMap(one -> YamlText.item(one).stream()).toList();
    }
    Map<String, Value> named = new LinkedHashMap<>(Map.of("name", name));
    named.putAll(fields);
    return YamlText.item(Trees.map(named));
  }

  private void entry(List<Origin> tasks, List<String> body, UnaryOperator<List<String>> indent) {
    List<String> text = new ArrayList<>();
    for (Origin origin : tasks) {
      text.addAll(YamlText.comment(origin.title()));
      notes
          .getOrDefault(origin.position(), List.of())
          .forEach(note -> text.addAll(YamlText.comment("Unlike in Ansible, " + note + ".")));
    }
    text.addAll(body);
    int first = lines.size() + 1;
    add(indent.apply(text));
    IntStream.rangeClosed(first, lines.size())
        .forEach(line -> origins.put(line, tasks.get(tasks.size() - 1)));
  }

  private static Map<String, Value> fieldsOf(List<Declaration> parts) {
    Map<String, Value> fields = new LinkedHashMap<>();
    Declaration first = parts.get(0);
    first.circumstances().loop().ifPresent(loop -> fields.put("for_each", loop));
    if (!first.when().isEmpty()) {
      fields.put(
          "when",
          first.when().size() == 1 ? Trees.text(first.when().get(0)) : Trees.texts(first.when()));
    }
    for (Declaration part : parts) {
      part.fields()
          .forEach(
              (field, value) ->
                  fields.merge(
                      field, value, (old, more) -> addsUp(field) ? joined(old, more) : more));
    }
    for (String field : LAST_FIELDS) {
      Optional.ofNullable(fields.remove(field)).ifPresent(value -> fields.put(field, value));
    }
    List<String> tags =
        parts.stream().flatMap(part -> part.circumstances().tags().stream()).distinct().toList();
    if (!tags.isEmpty()) {
      fields.put("tags", Trees.texts(tags));
    }
    return fields;
  }

  private static boolean addsUp(String field) {
    return field.equals("groups") || field.equals("ssh_keys") || LAST_FIELDS.contains(field);
  }

  private static Value joined(Value some, Value more) {
    return Trees.list(Stream.concat(some.flattened().stream(), more.flattened().stream()).toList());
  }

  private void leftover(Finding finding) {
    Origin origin = finding.origin();
    lines.add("");
    if (finding.fate() == Finding.Fate.UNNEEDED) {
      lines.addAll(
          YamlText.comment("Not needed, %s: %s.".formatted(origin.place(), finding.reason())));
    } else {
      lines.addAll(
          YamlText.comment(
              "Not translated, %s: %s.\nNext: %s."
                  .formatted(origin.place(), finding.reason(), finding.suggestion())));
    }
    lines.addAll(YamlText.comment(String.join("\n", origin.source().get())));
  }

  /** Starts a key of the role, behind an empty line unless it is the first. */
  private void start(List<String> text) {
    if (lines.size() > 2) {
      lines.add("");
    }
    add(text);
  }

  private void add(List<String> text) {
    text.forEach(line -> lines.add(line.isEmpty() ? line : ROLE_INDENT + line));
  }
}
