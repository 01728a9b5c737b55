package dev.drover.controller.template;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class RegexesTest {
  @Test
  void aSearchThatRunsAwayIsStopped() {
    String template = "{{ ('a' * 60) | regex_search('(.*a){20}b') }}";

    assertThatThrownBy(() -> new Templates().render(template, Scope.of(Map.of())))
        .isInstanceOf(TemplateFailure.class)
        .hasMessageContaining("takes too long");
  }
}
