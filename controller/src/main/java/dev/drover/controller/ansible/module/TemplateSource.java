package dev.drover.controller.ansible.module;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.drover.controller.ansible.draft.Assets;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.ProjectFiles;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The templates that a task may render. They stay as they are, unless that would change the result.
 */
final class TemplateSource {
  private static final Pattern BLOCK_TAG =
      Pattern.compile("(?s)\\A\\{%(-?\\s*(?:end)?block\\b.*)%}");
  private static final Pattern HEADER = Pattern.compile("\\A#jinja2:.*\\R");
  private static final Pattern INCLUDE =
      Pattern.compile("(?:include|import|from)\\b\\s*(?:(['\"])([^'\"]+)\\1(?!\\s*[~+|]))?");

  private final LocalFile file;
  private final Call call;
  private final ProjectFiles files;

  /** The text of each template, and of each that one of them includes. */
  private final Map<String, String> texts = new LinkedHashMap<>();

  private TemplateSource(LocalFile file) {
    this.file = file;
    this.call = file.call();
    this.files = call.context.project().files();
  }

  /** The value for {@code template}. */
  static Value of(LocalFile file) {
    return new TemplateSource(file).reference();
  }

  private Value reference() {
    file.candidates().forEach(this::read);
    Map<String, String> adapted = new LinkedHashMap<>(texts);
    adapted.replaceAll((name, text) -> withoutBlocks(text));
    String included =
        texts.keySet().stream()
            .filter(name -> !file.candidates().contains(name))
            .map(adapted::get)
            .collect(joining());
    boolean vaulted =
        texts.keySet().stream().anyMatch(name -> files.isVaulted(file.folder().resolve(name)));
    try {
      adapted.replaceAll(
          (name, text) ->
              file.candidates().contains(name) ? text : call.binder.withoutResults(text));
      file.candidates()
          .forEach(
              name ->
                  adapted.computeIfPresent(name, (unused, text) -> withPreamble(text, included)));
    } catch (Untranslatable why) {
      // The reason may quote the template.
      throw vaulted
          ? new Untranslatable(
              "its vaulted template uses what Drover lacks", "import a decrypted copy to see what")
          : why;
    }
    if (!vaulted) {
      check(adapted);
    }
    List<Value> reads = call.behind(Trees.texts(adapted.values()));
    Changes.refuseIn(reads);
    ProbeReaders.readIn(call, reads);
    if (adapted.equals(texts)) {
      return new LocalFile(call, file.folder(), file.name(), List.copyOf(texts.keySet())).source();
    }
    if (vaulted
        || texts.keySet().stream().anyMatch(name -> name.startsWith("/") || name.contains(".."))) {
      throw new Untranslatable(
          "its template would have to be adapted, but is vaulted or outside its folder",
          "make it a plain file in `templates`");
    }
    return Trees.text(
        Assets.fromRoles(call.assets.adapt(call.context.target().name(), adapted))
            + "/"
            + Trees.string(file.name()));
  }

  private void read(String name) {
    Path path = file.folder().resolve(name);
    if (texts.containsKey(name)) {
      return;
    }
    if (!Files.isRegularFile(path)) {
      throw new Untranslatable("there is no template " + path, "put it there");
    }
    String text = files.isVaulted(path) ? files.decrypt(path) : files.text(path);
    texts.put(name, text);
    for (Jinja.Piece piece : Jinja.pieces(text)) {
      Matcher include = INCLUDE.matcher(piece.role() == Jinja.Role.TAG ? piece.code() : "");
      if (include.lookingAt()) {
        read(
            Optional.ofNullable(include.group(2))
                .orElseThrow(
                    () ->
                        new Untranslatable(
                            "its template includes one that variables choose",
                            "write each name out, under an `if`")));
      }
    }
  }

  private void check(Map<String, String> adapted) {
    for (Preview.Trial trial : call.trials()) {
      trial
          .value(file.name())
          .flatMap(Trees::literal)
          .filter(adapted::containsKey)
          .ifPresent(
              name ->
                  trial.check(
                      Text.ofTemplateFile(
                          file.folder().resolve(name), requireNonNull(adapted.get(name)))));
    }
  }

  /** With nothing that extends the template, a block is only its content. */
  private static String withoutBlocks(String template) {
    return Jinja.mask(template, piece -> BLOCK_TAG.matcher(piece.source()).replaceFirst("{#$1#}"));
  }

  private String withPreamble(String template, String included) {
    List<String> tags = call.binder.preamble(template + included);
    Matcher header = HEADER.matcher(template);
    int start = header.lookingAt() ? header.end() : 0;
    if (start > 0 && header.group().contains("_string")) {
      throw new Untranslatable(
          "its template has delimiters of its own, so its variables cannot be followed",
          "declare it under `files`; Drover renders it");
    }
    // A header may keep a tag's line ending; an empty expression also ends its trimming.
    return template.substring(0, start)
        + tags.stream().map(tag -> tag + (start == 0 ? "\n" : "{{ '' }}")).collect(joining())
        + call.binder.withoutResults(template.substring(start));
  }
}
