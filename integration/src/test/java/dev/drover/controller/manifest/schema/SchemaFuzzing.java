package dev.drover.controller.manifest.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import dev.drover.common.Durations;
import dev.drover.common.Failure;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.provider.Sizes;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

final class SchemaFuzzing {
  private SchemaFuzzing() {}

  /** The first line names the kind of quantity. Each reads the same in its plainest spelling. */
  @FuzzTarget(name = "quantity", refusals = Failure.class)
  static void quantity(Input input) {
    Text written = text(input.rest().text());
    switch (input.head()) {
      case "size" -> {
        long size = Quantities.size(written);
        assertThat(size).isPositive();
        assertThat(Sizes.rounded(size)).isGreaterThanOrEqualTo(size);
        assertThat(Quantities.size(text(Sizes.format(size)))).isEqualTo(Sizes.rounded(size));
      }
      case "duration" -> {
        Duration duration = Duration.ofMillis(Quantities.duration(written));
        assertThat(Durations.parse(Durations.roughly(duration)).orElse(duration))
            .isBetween(duration.dividedBy(2), duration);
      }
      case "mode" -> assertThat(Quantities.mode(written)).isBetween(0, 07777);
      default -> assertThat(Quantities.whole(written, 1, 65_535)).isBetween(1, 65_535);
    }
  }

  @FuzzTarget(name = "cidr")
  static void cidr(Input input) {
    Optional<Cidr> around = Cidr.around(input.text());
    Cidr.parse(input.text()).ifPresent(exact -> assertThat(around).contains(exact));
    around.ifPresent(
        range -> {
          assertThat(range.contains(range.base())).isTrue();
          assertThat(range.overlaps(Cidr.of(range.base()))).isTrue();
          assertThat(Cidr.parse(InetAddresses.toAddrString(range.base()) + "/" + range.prefix()))
              .contains(range);
          Cidr.plus(range.base(), 1)
              .filter(range::hasHost)
              .ifPresent(host -> assertThat(range.contains(host)).isTrue());
        });
  }

  private static Text text(String text) {
    return Text.literal(text, Position.startOf(Path.of("drover.yaml")));
  }
}
