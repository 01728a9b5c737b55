package dev.drover.controller.template;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import java.util.List;
import java.util.Map;

final class TemplateFuzzing {
  private static final String SECRET = "hunter2-plant";
  private static final Scope SCOPE =
      Scope.of(
          ImmutableMap.of(
              "s",
              "Some text, 10.0.0.1/24",
              "n",
              7L,
              "f",
              2.5,
              "l",
              List.of(3L, "b", List.of(1L), Map.of("k", "v")),
              "u",
              List.of(Map.of("k", "v", "n", 1L), Map.of("k", "w", "n", 2L)),
              "m",
              ImmutableMap.of("k", "v", "n", 1L),
              "secret",
              new Secret(SECRET),
              "later",
              Unknown.UNKNOWN));

  private TemplateFuzzing() {}

  /** A secret shows in no failure, and in no result that is not marked as one. */
  @FuzzTarget(name = "template", refusals = TemplateFailure.class)
  static void template(Input input) {
    try {
      if (new Templates().value(input.text(), SCOPE) instanceof Outcome.Known<Object> known
          && !known.secret()) {
        assertThat(Templates.print(known.value())).doesNotContain(SECRET);
      }
    } catch (TemplateFailure failure) {
      assertThat(failure.getMessage()).doesNotContain(SECRET);
      throw failure;
    }
  }
}
