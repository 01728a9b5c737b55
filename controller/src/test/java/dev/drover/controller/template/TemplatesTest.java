package dev.drover.controller.template;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplatesTest {
  private static final Scope SCOPE =
      Scope.of(
          Map.ofEntries(
              entry("name", "web-1"),
              entry("cpus", 4),
              entry("version", Scalar.ofPlain("1.30")),
              entry("mode", Scalar.ofPlain("0644")),
              entry("on", Scalar.ofPlain("yes")),
              entry("off", Scalar.ofPlain("no")),
              entry("word", "false"),
              entry("ports", List.of(80, 443)),
              entry("facts", Scope.of(Map.of("hostname", "{{ 7 * 7 }}{% if %}")))));

  private final Templates templates = new Templates();

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          {{ version }} {{ mode }} {{ on }}                        => 1.30 0644 yes
          {{ 'v' ~ version }} {{ [version, off] | join(',') }}     => v1.30 1.30,no
          {{ version == 1.3 }} {{ mode + 0 }} {{ version * 2 }}    => True 420 2.6
          {{ 'a' if off else 'b' }} {{ on and not off }}           => b True
          {% if off %}a{% else %}b{% endif %}                      => b
          {{ version is version('1.4', '>') }}                     => True
          {{ version.split('.') }} {{ version | string }}          => ['1', '30'] 1.30
          {{ on | lower }} {{ off | string | lower }}              => true false
          {{ [version, mode, on] | to_json }}                      => [1.30, 420, true]
          {{ [version, mode, on, 'y'] | to_yaml | trim }}          => [1.30, 420, true, 'y']
          {{ ('v: 1.30' | from_yaml).v }}                          => 1.30
          """)
  void scalarsActAsTheirTypeAndPrintAsWritten(String template, String expected) {
    assertThat(render(template)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"52:54:00:10:20:30", "1.2.3", "0999", "1e3", "2020-01-02", "99999999999999999999"})
  void whatOnlyLooksLikeANumberStaysText(String text) {
    assertThat(Scalar.ofPlain(text)).isEqualTo(text);
  }

  @Test
  void oneExpressionKeepsItsType() {
    assertThat(templates.value("{{ cpus * 2 }}", SCOPE).forScope()).isEqualTo(8L);
    assertThat(templates.value("{{- ports -}}", SCOPE).forScope()).isEqualTo(List.of(80L, 443L));
    assertThat(templates.value("{{ version }}", SCOPE).forScope())
        .isEqualTo(new Scalar("1.30", 1.3));
    assertThat(templates.value("{{ cpus }}\n", SCOPE).forScope()).isEqualTo("4\n");
    assertThat(templates.value("{{ cpus }}{{ cpus }}", SCOPE).forScope()).isEqualTo("44");
  }

  @ParameterizedTest
  @CsvSource({"cpus > 2, true", "{{ cpus > 8 }}, false", "off, false", "no, false", "ports, true"})
  void conditionsMayBeBareOrInBraces(String condition, boolean expected) {
    assertThat(templates.test(condition, SCOPE).forScope()).isEqualTo(expected);
  }

  @Test
  void aConditionThatWouldSilentlyMisleadIsRefused() {
    assertThatThrownBy(() -> templates.test("word", SCOPE)).hasMessageContaining("`| bool`");
    assertThatThrownBy(() -> templates.test("name == '{{ name }}'", SCOPE))
        .hasMessageContaining("cannot hold `{{ }}`");
  }

  @Test
  void valuesAreNeverEvaluated() {
    assertThat(render("{{ facts.hostname }}")).isEqualTo("{{ 7 * 7 }}{% if %}");
    assertThat(render("{% for v in facts.values() %}{{ v }}{% endfor %}"))
        .isEqualTo("{{ 7 * 7 }}{% if %}");
  }

  @Test
  void windowsLineEndingsGiveTheSameText() {
    assertThat(render("a\r\n{% if on %}\r\nb\r\n{% endif %}\r\n")).isEqualTo("a\nb\n");
  }

  @Test
  void aPatternsBackslashMayBeWrittenOnceOrTwice() {
    assertThat(render("{{ name | regex_replace('\\b(\\d)', '<\\1>') }}")).isEqualTo("web-<1>");
    assertThat(render("{{ name | regex_replace('\\\\b(\\\\d)', '<\\\\1>') }}"))
        .isEqualTo("web-<1>");
  }

  @Test
  void ipwrapBracketsOnlyIpv6() {
    assertThat(render("{{ ['fd00::1', 'fd00::/8', '10.0.0.1', 'a:80'] | ansible.utils.ipwrap }}"))
        .isEqualTo("['[fd00::1]', '[fd00::]/8', '10.0.0.1', 'a:80']");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '"',
      textBlock =
          """
          a⏎{{ nmae }}                                  => 2 => `nmae` is undefined (did you mean `name`?)
          {{ facts.host }}                              => 1 => (did you mean `hostname`?)
          {{ facts[name] }}                             => 1 => there is no `web-1`
          {{ ansible_play_hosts }}                      => 1 => Drover has no plays
          {% if on %}⏎{#⏎#}⏎{% endif %}⏎{{ x }}         => 5 => `x` is undefined
          {% raw %}⏎{{⏎{% endraw -%}⏎⏎{{ x }}           => 5 => `x` is undefined
          {% for p in ports %}⏎⏎{{ p.x }}⏎{% endfor %}  => 3 => `p.x` is undefined
          ⏎{% if off %}⏎{% elif x %}⏎{% endif %}        => 3 => `x` is undefined
          {% if off %}⏎{{ name | uper }}{% endif %}     => 2 => did you mean `upper`?
          ⏎{% if on %}⏎a⏎                               => 2 => `{% endif %}` is missing
          a⏎echo ${#list[@]}⏎b                          => 2 => `#}` is missing
          ⏎{{ cpus + }}                                 => 2 => it ends early; expected a value
          {{ name + 1 }}                                => 1 => cannot add text and a number
          {{ 2 ** 64 }}                                 => 1 => a number is too large
          {{ lookup('env', 'HOME') }}                   => 1 => not `env`
          {{ [1, 2] | shuffle(seed='') }}               => 1 => needs a seed
          {{ 'a' | password_hash('bcrypt', 'short') }}  => 1 => needs a salt
          {{ 'a' | password_hash }}                     => 1 => needs a salt
          {{ ports.append(1) }}                         => 1 => `set` a `.copy()` first
          """)
  void aFailureNamesItsLineAndCause(String template, int line, String cause) {
    TemplateFailure failure =
        catchThrowableOfType(TemplateFailure.class, () -> render(template.replace('⏎', '\n')));

    assertThat(failure).hasMessageContaining(cause);
    assertThat(failure.line()).isEqualTo(line);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{ name.getClass() }}",
        "{{ name.class }}",
        "{{ name.bytes }}",
        "{{ name['getClass']() }}",
        "{{ name | attr('class') }}",
        "{{ [name] | map(attribute='class') | join }}",
        "{{ ____int3rpr3t3r____ }}",
        "{{ filter:render.filter('x') }}",
        "{% if on %}{{ ____int3rpr3t3r____.config }}{% endif %}",
        "{% for class, bytes in [cpus] %}{{ class }}{% endfor %}",
        "{% macro m() %}{% endmacro %}{{ __macros__.m.defaults }}",
        "{% include 'ansible.yaml' %}",
        "{% import 'ansible.yaml' as a %}",
        "{% extends 'ansible.yaml' %}",
        "{{ '!!java.lang.StringBuilder [a]' | from_yaml }}"
      })
  void nothingReachesIntoJavaOrTheDisk(String template) {
    assertThatThrownBy(() -> render(template)).isInstanceOf(TemplateFailure.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '"',
      textBlock =
          """
          {{ range(10 ** 12) }}                                                 => 1000000 items
          {{ range(2000) | product(range(2000)) }}                              => 1000000 items
          {{ 'a' * 10 ** 12 }}                                                  => 16 MiB
          {{ ('a' * 10 ** 6) | replace('a', 'b' * 10 ** 6) }}                   => 16 MiB
          {% for a in range(99) %}{{ 'a' * 10 ** 6 }}{% endfor %}               => 16 MiB
          {% if on %}{{ 'a' * 10 ** 7 }}{{ 'a' * 10 ** 7 }}{% endif %}          => 16 MiB
          {% set r = range(9999) %}{% for a in r %}{% for b in r if off %}{% endfor %}{% endfor %} => loops more than
          {% macro m() %}{{ m() }}{% endmacro %}{{ m() }}                       => 50 deep
          {% set l = [] %}{% do l.append(l) %}{{ l }}                           => nested too deeply
          """)
  void aRunawayTemplateIsStopped(String template, String limit) {
    assertThatThrownBy(() -> render(template))
        .isInstanceOf(TemplateFailure.class)
        .hasMessageContaining(limit);
  }

  @Test
  void whatAScopeThrowsReachesTheCallerUnchanged() {
    RuntimeException cycle = new IllegalStateException("a cycle");
    Scope failing =
        Scope.of(
            List.of("x"),
            name -> {
              throw cycle;
            });

    assertThatThrownBy(() -> templates.render("{% for a in [1] %}{{ x }}{% endfor %}", failing))
        .isSameAs(cycle);
  }

  @Test
  void rendersAreIndependentAcrossThreadsAndNesting() {
    String inner = "{% if mine is defined %}leaked{% endif %}{{ number }}";
    String outer = "{% if mine is defined %}stale{% endif %}{% set mine = 1 %}{{ inner }}";

    IntStream.range(0, 500)
        .parallel()
        .forEach(
            number -> {
              Scope base = Scope.of(Map.of("number", number));
              Scope scope =
                  Scope.of(
                      List.of("inner"),
                      name ->
                          name.equals("inner") ? templates.render(inner, base).forScope() : null);
              assertThat(templates.render(outer, scope).forScope()).isEqualTo("" + number);
            });
  }

  @Test
  void aTemplateWithoutTagsRendersAsItDoesInJinjava() {
    List<String> pieces =
        List.of(
            "a",
            " ",
            "\n",
            "}",
            "}}",
            "%}",
            "#}",
            "{ ",
            "'",
            "\\",
            "é",
            "{{ name }}",
            "{{on}}",
            "{{ version\n}}",
            "{{ facts.hostname }}",
            "{{ {'a': {'b': '}}'}} }}",
            "{{ none }}");
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      List<String> chosen = new ArrayList<>();
      random.ints(random.nextInt(8), 0, pieces.size()).forEach(i -> chosen.add(pieces.get(i)));
      List<Segments.Segment> segments = Segments.of(String.join("", chosen), Dialect.USUAL, 1);

      assertThat(evaluation().outcome(new Substitution(segments)))
          .as("%s", chosen)
          .isEqualTo(evaluation().outcome(new Program(segments)));
    }
  }

  @Test
  void anyArgumentsToAnyBuiltinGiveAResultOrAPlainFailure() {
    List<String> values =
        List.of(
            "missing",
            "none",
            "on",
            "version",
            "0",
            "(-1)",
            "2",
            "2147483647",
            "1e308 * 10",
            "0.5",
            "''",
            "'a'",
            "'%'",
            "'{0}{00}{99999999999999999999}'",
            "'\\\\'",
            "'\\ud800'",
            "'(?P<1>'",
            "'1e999'",
            "'sha512'",
            "'map'",
            "'<<: 1'",
            "[]",
            "[[]]",
            "[missing]",
            "ports",
            "(1, 'a')",
            "{}",
            "facts",
            "[{'key': 1}]");
    Map<Builtins, String> forms =
        Map.of(
            Filters.ALL,
            "(%s) | %s(%s)",
            Predicates.ALL,
            "(%s) is %s(%s)",
            Methods.ALL,
            "(%s).%s(%s)",
            Functions.ALL,
            "[%s, %s(%s)]");
    Set<String> crashes = new TreeSet<>();
    forms.forEach(
        (builtins, form) -> {
          Random random = new Random(1);
          for (String name : builtins.names()) {
            for (int round = 0; round < 100; round++) {
              List<String> chosen =
                  random
                      .ints(1 + random.nextInt(3), 0, values.size())
                      .mapToObj(values::get)
                      .toList();
              String expression =
                  form.formatted(
                      chosen.get(0), name, String.join(", ", chosen.subList(1, chosen.size())));
              Throwable thrown = catchThrowable(() -> render("{{ " + expression + " }}"));
              if (thrown != null && !(thrown instanceof TemplateFailure)) {
                crashes.add(expression + ": " + thrown);
              }
            }
          }
        });

    assertThat(crashes).isEmpty();
  }

  @Test
  void theManualNamesEveryBuiltin() throws IOException {
    String manual = Files.readString(Path.of("../docs/templates.md"));

    assertThat(
            Stream.of(Filters.ALL, Predicates.ALL, Methods.ALL, Functions.ALL)
                .flatMap(builtins -> builtins.names().stream())
                .filter(name -> !manual.contains("`" + name + "`")))
        .isEmpty();
  }

  private String render(String template) {
    return (String) templates.render(template, SCOPE).forScope();
  }

  private static Evaluation evaluation() {
    return new Evaluation(new Rendering(new Templates(), TemplateFiles.NONE), SCOPE, null, null);
  }
}
