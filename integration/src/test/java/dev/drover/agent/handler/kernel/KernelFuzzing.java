package dev.drover.agent.handler.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import java.util.List;

final class KernelFuzzing {
  private KernelFuzzing() {}

  /** Only blanks are lost, and the words split the same once they are joined again. */
  @FuzzTarget(name = "kernel-arguments")
  static void arguments(Input input) {
    List<String> words = Arguments.split(input.text());

    assertThat(Arguments.split(String.join(" ", words))).isEqualTo(words);
    assertThat(String.join("", words).replaceAll("\\s", ""))
        .isEqualTo(input.text().replaceAll("\\s", ""));
    assertThat(words).allMatch(word -> word.startsWith(Arguments.name(word)));
  }
}
