package dev.drover.controller.provider.libvirt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineChange.Action;
import dev.drover.controller.provider.Step;
import dev.drover.controller.provider.Step.Stage;
import dev.drover.proto.Impact;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What must be done inside a guest after an edit. Each chore is a word in the VM's mark from before
 * the edit until the guest has done it, and is an argument of {@code chores.sh}.
 */
final class Chores {
  private Chores() {}

  static String growRoot(long bytes) {
    return "root=system=" + bytes;
  }

  static String awaitDisk(String name, long bytes) {
    return "disk=" + name + "=" + bytes;
  }

  static String bringUp(String mac, boolean dhcp) {
    return "interface=" + mac + "=" + (dhcp ? "ipv4" : "no");
  }

  /** In place of an earlier chore for the same thing. */
  static Mark adding(Mark mark, String chore) {
    String subject = chore.substring(0, chore.lastIndexOf('=') + 1);
    Stream<String> others = mark.words(Mark.CHORES).stream().filter(it -> !it.startsWith(subject));
    return mark.withWords(Mark.CHORES, Stream.concat(others, Stream.of(chore)).toList());
  }

  /** What does the chores in {@code mark}, if it has any. */
  static Optional<Step> step(Hypervisor hypervisor, String node, Mark mark) {
    List<String> chores = mark.words(Mark.CHORES);
    if (chores.isEmpty()) {
      return Optional.empty();
    }
    MachineChange change =
        MachineChange.of(Action.UPDATE, "guest:" + node)
            .on(node)
            .to(describe(chores))
            .with(Impact.IMPACT_LIVE);
    return Optional.of(
        new Step(
            Stage.GUESTS,
            List.of(change),
            List.of(node),
            (guests, progress) -> {
              guests.run(node, script(), chores);
              hypervisor.compute().setMark(mark.withWords(Mark.CHORES, List.of()));
            }));
  }

  private static Map<String, String> describe(List<String> chores) {
    Map<String, String> fields = new TreeMap<>();
    for (String chore : chores) {
      List<String> parts = Splitter.on('=').splitToList(chore);
      switch (parts.get(0)) {
        case "root" -> fields.put("root filesystem", "fills its disk");
        case "disk" -> fields.put("disk " + parts.get(1), "seen at its full size");
        default -> fields.put("interface " + parts.get(1), "up");
      }
    }
    return fields;
  }

  private static String script() {
    try {
      return Resources.toString(Resources.getResource(Chores.class, "chores.sh"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
