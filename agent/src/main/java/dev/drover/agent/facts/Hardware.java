package dev.drover.agent.facts;

import com.google.common.primitives.Longs;
import dev.drover.proto.Facts;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Reads the processors, memory and disks from /sys, /proc and udev's database. */
final class Hardware {
  private static final String PROCESSORS = "/sys/devices/system/cpu";
  private static final Pattern PROCESSOR = Pattern.compile("cpu\\d+");
  private static final Pattern NO_DISK = Pattern.compile("(loop|ram)\\d+");

  /** The unit of a size in /sys, whatever the disk's own sectors are. */
  private static final int SECTOR_BYTES = 512;

  private final Readings readings;

  Hardware(Readings readings) {
    this.readings = readings;
  }

  /** Sets the counts of processors, cores and sockets, and the size of the memory. */
  Facts.Builder describe(Facts.Builder facts) {
    List<String> cores = topology("thread_siblings_list");
    String kibibytes =
        valueIn(readings.textOf("/proc/meminfo"), "MemTotal:").orElse("").replace(" kB", "");
    return facts
        .setCpus(cores.size())
        .setCores((int) cores.stream().distinct().count())
        .setSockets((int) topology("physical_package_id").stream().distinct().count())
        .setMemory(number(kibibytes) << 10);
  }

  Map<String, Facts.Disk> disks() {
    Map<String, Facts.Disk> disks = new TreeMap<>();
    for (String name : readings.namesIn("/sys/block")) {
      long sectors =
          NO_DISK.matcher(name).matches() ? 0 : number(readings.textOf(ofDisk(name, "size")));
      if (sectors > 0) {
        disks.put(name, disk(name, sectors));
      }
    }
    return disks;
  }

  private Facts.Disk disk(String name, long sectors) {
    String udev = readings.textOf("/run/udev/data/b" + readings.textOf(ofDisk(name, "dev")));
    return Facts.Disk.newBuilder()
        .setSize(sectors * SECTOR_BYTES)
        .setModel(valueIn(udev, "E:ID_MODEL=").orElse(""))
        // A virtio disk has only the long form.
        .setSerial(
            valueIn(udev, "E:ID_SERIAL_SHORT=").or(() -> valueIn(udev, "E:ID_SERIAL=")).orElse(""))
        .build();
  }

  /** One value for each processor that is online. */
  private List<String> topology(String attribute) {
    return readings.namesIn(PROCESSORS).stream()
        .filter(PROCESSOR.asMatchPredicate())
        .map(name -> readings.textOf(String.join("/", PROCESSORS, name, "topology", attribute)))
        .filter(value -> !value.isEmpty())
        .toList();
  }

  private static String ofDisk(String name, String attribute) {
    return "/sys/block/" + name + "/" + attribute;
  }

  private static Optional<String> valueIn(String text, String prefix) {
    return text.lines()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()).strip())
        .findFirst();
  }

  private static long number(String text) {
    return Objects.requireNonNullElse(Longs.tryParse(text), 0L);
  }
}
