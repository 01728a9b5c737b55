package dev.drover.controller.provider.libvirt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What VMs print on their serial consoles. The files are in libvirt's log folder, the one place
 * where SELinux lets them be written; the API reaches them through a pool that lasts for one use.
 */
final class ConsoleLogs {
  static final String POOL = "drover-console-logs";
  private static final String FOLDER = "/var/log/libvirt/qemu";

  /** libvirt starts a new file at this size. */
  private static final int MOST_BYTES = 2 << 20;

  private static final int BYTES_PER_LINE = 512;
  private static final int LINE_LENGTH = 200;
  private static final Pattern TERMINAL_CODE =
      Pattern.compile("\\e(\\[[0-?]*[ -/]*[@-~]|.)?|[\\p{Cc}\\p{Cf}&&[^\\n]]");

  private final StorageApi storage;
  private final Names names;
  private boolean folderMade;

  ConsoleLogs(Hypervisor hypervisor, Names names) {
    this.storage = hypervisor.storage();
    this.names = names;
  }

  String path(String node) {
    return FOLDER + "/" + fileName(node);
  }

  /** libvirt makes the folder when it first starts a VM, but only after opening that VM's log. */
  synchronized void makeFolder() {
    if (!folderMade) {
      visit();
      folderMade = true;
    }
  }

  /** Touches no log, but leaves the folder made, and no pool of a run that was killed. */
  synchronized void visit() {
    forEachLog(name -> false, log -> {});
  }

  /** The last lines, with nothing left in them by which a guest could steer a terminal. */
  synchronized List<String> tail(String node, int count) {
    List<String> lines = new ArrayList<>();
    forEachLog(fileName(node)::equals, log -> lines.addAll(lastLines(log, count)));
    return lines;
  }

  /** With the older parts that libvirt has rotated away. */
  synchronized void delete(String node) {
    forEachLog(name -> name.startsWith(fileName(node)), storage::deleteVolume);
  }

  private List<String> lastLines(Volume log, int count) {
    int length = (int) Math.min(MOST_BYTES, (long) count * BYTES_PER_LINE);
    long offset = Math.max(0, log.capacity() - length);
    String text = new String(storage.read(log, offset, length), UTF_8);
    List<String> lines =
        TERMINAL_CODE
            .matcher(text)
            .replaceAll("")
            .lines()
            .filter(line -> !line.isBlank())
            .map(line -> Ascii.truncate(line, LINE_LENGTH, "..."))
            .toList();
    return lines.subList(Math.max(0, lines.size() - count), lines.size());
  }

  private void forEachLog(Predicate<String> wanted, Consumer<Volume> action) {
    Optional<String> existing =
        storage.pools().stream()
            .filter(pool -> pool.running() && pool.path().equals(FOLDER))
            .map(Pool::name)
            .findAny();
    if (existing.isPresent()) {
      storage.refreshPool(existing.get());
    } else {
      storage.startPool(Pool.definitionOf(POOL, UUID.randomUUID(), FOLDER));
    }
    String pool = existing.orElse(POOL);
    try {
      storage.volumes(pool, wanted).forEach(action);
    } finally {
      if (pool.equals(POOL)) {
        storage.removePool(POOL, false);
      }
    }
  }

  private String fileName(String node) {
    return names.marked(Names.console(node));
  }
}
