package dev.drover.agent.handler.account;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import dev.drover.agent.handler.SharedFile;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

final class KeysFuzzing {
  private KeysFuzzing() {}

  /** Taking a key out takes all of its lines, and leaves every other as it was. */
  @FuzzTarget(name = "authorized-keys")
  static void authorizedKeys(Input input) {
    AuthorizedKeys before = new AuthorizedKeys(SharedFile.of(input.bytes()));
    for (SshKey key : Iterables.limit(before.keys(), 3)) {
      List<ByteString> itsLines =
          before.keys().stream()
              .filter(other -> other.material().equals(key.material()))
              .map(SshKey::line)
              .toList();
      List<ByteString> others = new ArrayList<>(linesOf(before));
      others.removeAll(itsLines);

      assertThat(linesOf(before.with(key.fingerprint(), List.of()))).isEqualTo(others);
    }
  }

  private static List<ByteString> linesOf(AuthorizedKeys keys) {
    return IntStream.range(0, keys.file().size()).mapToObj(keys.file()::bytesOf).toList();
  }
}
