package dev.drover.agent.handler.storage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import com.google.protobuf.ByteString;
import dev.drover.agent.handler.SharedFile;
import dev.drover.agent.handler.Value;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

final class StorageFuzzing {
  private static final CharMatcher ESCAPED_BY_THE_KERNEL = CharMatcher.anyOf(" \t\n\\");

  private StorageFuzzing() {}

  /** The first line is a source. It stays one field of one entry, and no other line is touched. */
  @FuzzTarget(name = "fstab")
  static void fstab(Input input) {
    Fstab before = new Fstab(SharedFile.of(input.rest().bytes()));
    assertThat(before.file().bytes()).isEqualTo(input.rest().bytes());
    Predicate<Fstab.Entry> ours = entry -> entry.mountsOn("/mnt");
    Fstab.Entry entry = new Fstab.Entry(input.head() + "s", "/mnt", "ext4", List.of("ro"), "0 0");

    Fstab after = before.put(ours, entry);

    assertThat(after.entries(ours)).containsExactly(entry);
    assertThat(linesBut(ours, after)).isEqualTo(linesBut(ours, before));
    assertThat(after.restore(ours, before.noting(ours, Value.ABSENT)).entries(ours))
        .isEqualTo(before.entries(ours));
    assertThat(before.disableSwap().entries(Fstab.Entry::isSwap)).isEmpty();
    assertThat(before.disableSwap().enableSwap().file().bytes())
        .isEqualTo(before.enableSwap().file().bytes());
  }

  /** The first line is a source and the rest a path, which a user with FUSE can both choose. */
  @FuzzTarget(name = "kernel-tables")
  static void kernelTables(Input input) {
    String source = input.head();
    String path = "/" + input.rest().text();

    MountTable mounts =
        MountTable.parse(
            "36 1 0:9 / %s rw shared:2 - fuse %s rw\n".formatted(escaped(path), escaped(source)));
    SwapTable swaps =
        SwapTable.parse(
            "Filename\tType\tSize\n%s   file\t\t1024\t0\t-2\n".formatted(escaped(path)));

    assertThat(mounts.mounts())
        .containsExactly(
            new MountTable.Mount(
                "36", "1", "0:9", "/", path, List.of("rw"), "shared", "fuse", source));
    assertThat(swaps.priorities()).isEqualTo(Map.of(path, -2));
  }

  private static String escaped(String field) {
    return field
        .codePoints()
        .mapToObj(Character::toString)
        .map(c -> ESCAPED_BY_THE_KERNEL.matchesAllOf(c) ? "\\%03o".formatted(c.codePointAt(0)) : c)
        .collect(joining());
  }

  private static List<ByteString> linesBut(Predicate<Fstab.Entry> chosen, Fstab fstab) {
    return IntStream.range(0, fstab.file().size())
        .mapToObj(fstab.file()::bytesOf)
        .filter(line -> Fstab.Entry.parse(line.toStringUtf8()).filter(chosen).isEmpty())
        .toList();
  }
}
