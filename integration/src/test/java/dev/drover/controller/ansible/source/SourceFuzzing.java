package dev.drover.controller.ansible.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Problems;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Sequence;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.manifest.tree.YamlReader;
import dev.drover.controller.template.None;
import dev.drover.controller.template.Templates;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import java.nio.file.Path;
import java.util.List;

final class SourceFuzzing {
  private SourceFuzzing() {}

  /** What is read, written as an import writes it and read again, is the same. */
  @FuzzTarget(name = "yaml", refusals = ManifestException.class)
  static void yaml(Input input) {
    Value tree = read(input.text());
    if (tree instanceof Mapping map
        && !map.entries().isEmpty()
        && !tree.any(SourceFuzzing::hasLongKey)) {
      String written = String.join("\n", YamlText.entries(map));
      try {
        assertThat(plain(read(written))).as(written).isEqualTo(plain(tree));
      } catch (ManifestException e) {
        throw new AssertionError("cannot read what was written:\n" + written, e);
      }
    }
  }

  /** A template's pieces make it up, and a quoted text is one word that says the same. */
  @FuzzTarget(name = "words")
  static void words(Input input) {
    String text = input.text();
    assertThat(Jinja.pieces(text).stream().map(Jinja.Piece::source).collect(joining()))
        .isEqualTo(text);
    for (Words.Word word : Words.of(text)) {
      assertThat(text.substring(word.start(), word.end())).isEqualTo(word.source());
      assertThat(word.unquoted().length()).isLessThanOrEqualTo(word.source().length());
    }
    if (Jinja.outline(text).equals(text) && !Templates.isTemplate(text)) {
      assertThat(Words.of(Words.quote(Trees.text(text))))
          .map(Words.Word::unquoted)
          .containsExactly(text);
    }
  }

  /** YAML wants a key of over 1,024 characters written in another way, which no import needs. */
  private static boolean hasLongKey(Value value) {
    return value instanceof Mapping map
        && map.entries().stream().anyMatch(entry -> YamlText.flow(entry.key()).length() > 1000);
  }

  private static Value read(String text) {
    Problems problems = new Problems();
    Value tree = YamlReader.read(Path.of("site.yml"), text, problems);
    problems.throwIfAny();
    return tree;
  }

  private static Object plain(Value value) {
    if (value instanceof Mapping map) {
      return map.entries().stream()
          .map(each -> List.of(plain(each.key()), plain(each.value())))
          .toList();
    }
    if (value instanceof Sequence list) {
      return list.items().stream().map(SourceFuzzing::plain).toList();
    }
    return value.isNull() ? None.NONE : ((Text) value).text();
  }
}
