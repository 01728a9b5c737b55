package dev.drover.controller.rollout;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.drover.proto.Rollout;
import dev.drover.proto.RolloutRecord.Stage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  @ParameterizedTest
  @CsvSource({
    "1, 3, 1 1 1",
    "2, 5, 2 2 1",
    "999999999, 3, 3",
    "1 999999999, 3, 1 2",
    "100%, 7, 7",
    "50%, 5, 2 2 1",
    "25%, 3, 1 1 1",
    "29%, 100, 29 29 29 13",
    "1 25%, 12, 1 3 3 3 2",
    "1 5 100%, 20, 1 5 14",
    "1 5 100%, 4, 1 3",
    "010, 12, 10 2",
    "1 25%, 0, ''"
  })
  void theLastSizeRepeatsAndPercentagesRoundDownToAtLeastOne(
      String batch, int nodes, String sizes) {
    List<List<Integer>> batches = policy(batched(batch)).batches(numbers(nodes));

    assertThat(batches.stream().map(each -> "" + each.size()).collect(joining(" ")))
        .isEqualTo(sizes);
    assertThat(batches.stream().flatMap(List::stream)).isEqualTo(numbers(nodes));
  }

  @Test
  void withNoBatchAllGoAtOnceUnlessTheyAreDrained() {
    assertThat(Policy.NONE.batches(numbers(9))).hasSize(1);
    assertThat(policy(Rollout.newBuilder()).batches(numbers(9))).hasSize(1);
    assertThat(policy(Rollout.newBuilder().setDrain(true)).batches(numbers(9))).hasSize(9);
  }

  @ParameterizedTest
  @CsvSource({"0, 9, 0", "2, 9, 2", "10%, 9, 0", "10%, 10, 1", "49%, 4, 1", "100%, 4, 4"})
  void toleratedFailuresRoundDown(String maxFailures, int nodes, int tolerated) {
    assertThat(policy(Rollout.newBuilder().setMaxFailures(maxFailures)).toleratedFailures(nodes))
        .isEqualTo(tolerated);
  }

  @Test
  void failuresAddUpOverBatchesAndHaltOnlyADeclaredRollout() {
    Course tolerant = course(policy(batched("1").setMaxFailures("1")));

    assertThat(failing(tolerant, "a").reasonToHalt()).isEmpty();
    assertThat(failing(tolerant, "a", "c").reasonToHalt())
        .contains("a, c failed, and max_failures allows 1");
    assertThat(failing(course(policy(batched("1"))), "a").reasonToHalt()).isPresent();
    assertThat(failing(course(Policy.NONE), "a", "b", "c").reasonToHalt()).isEmpty();
  }

  @Test
  void moreAbsentNodesThanAFirstBatchGetNoUntriedChange() {
    Course untried = course(policy(batched("1 100%")));
    List<String> absent = List.of("x", "y");

    assertThat(untried.reasonToWithhold(absent)).isPresent();
    assertThat(untried.reasonToWithhold(List.of("x"))).isEmpty();
    assertThat(untried.with(Map.of("a", Stage.STAGE_DONE)).reasonToWithhold(absent)).isEmpty();
    assertThat(course(Policy.NONE).reasonToWithhold(absent)).isEmpty();
  }

  private static Course course(Policy policy) {
    return Course.planned(policy, policy.batches(List.of("a", "b", "c")), List.of());
  }

  private static Course failing(Course course, String... nodes) {
    return course.with(Maps.toMap(List.of(nodes), node -> Stage.STAGE_FAILED));
  }

  private static Rollout.Builder batched(String sizes) {
    return Rollout.newBuilder().addAllBatch(Splitter.on(' ').split(sizes));
  }

  private static Policy policy(Rollout.Builder rollout) {
    return new Policy(Optional.of(rollout.build()));
  }

  private static List<Integer> numbers(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
