package dev.drover.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class ReplayTest {
  static final List<Harness> TARGETS = Harness.all();

  @ParameterizedTest
  @FieldSource("TARGETS")
  void noSeedOrPastFindingBreaks(Harness harness) {
    List<String> accepted = new ArrayList<>();
    Seeds.of(harness.target().name())
        .forEach(
            (name, seed) -> {
              try {
                if (harness.accepts(seed)) {
                  accepted.add(name);
                }
              } catch (Exception | AssertionError | StackOverflowError finding) {
                throw new AssertionError(harness + "/" + name + ": " + finding, finding);
              }
            });

    assertThat(accepted).as("the seeds of %s that the product takes", harness).isNotEmpty();
  }

  @Test
  void eachFolderOfSeedsHasItsTarget() {
    assertThat(Seeds.FOLDER.toFile().list())
        .containsExactlyInAnyOrderElementsOf(Lists.transform(TARGETS, Harness::toString));
  }
}
