package dev.drover.agent.handler.software;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** dpkg's database, {@code /var/lib/dpkg/status}. */
record DpkgStatus(Inventory inventory, Set<String> held, String ownArchitecture) {
  private static final Set<String> FIELDS =
      Set.of("Package", "Status", "Version", "Architecture", "Provides");

  static DpkgStatus parse(Iterator<String> lines) {
    List<Map<String, String>> entries = entries(lines);
    // dpkg is always of the machine's own architecture.
    String own =
        entries.stream()
            .filter(entry -> "dpkg".equals(entry.get("Package")))
            .map(entry -> entry.getOrDefault("Architecture", ""))
            .findFirst()
            .orElse("");
    DpkgStatus status = new DpkgStatus(new Inventory(), new HashSet<>(), own);
    entries.forEach(status::add);
    return status;
  }

  /** A name as apt prints it: with its architecture only if that is a foreign one. */
  String shortName(String name) {
    return name.endsWith(":all") || name.endsWith(":" + ownArchitecture)
        ? name.substring(0, name.lastIndexOf(':'))
        : name;
  }

  private void add(Map<String, String> entry) {
    List<String> status = Splitter.on(' ').splitToList(entry.getOrDefault("Status", ""));
    if (status.size() != 3 || List.of("not-installed", "config-files").contains(status.get(2))) {
      return;
    }
    // Triggers that have yet to run take nothing from a package that is configured.
    String state =
        status.get(2).startsWith("triggers-") ? InstalledPackage.INSTALLED : status.get(2);
    String plain = entry.getOrDefault("Package", "");
    String architecture = entry.getOrDefault("Architecture", "");
    boolean foreign = !architecture.equals(ownArchitecture) && !architecture.equals("all");
    String qualified = plain + ":" + architecture;
    for (String name : foreign ? List.of(qualified) : List.of(qualified, plain)) {
      inventory.add(new InstalledPackage(name, state, List.of(entry.getOrDefault("Version", ""))));
      if (status.get(0).equals("hold")) {
        held.add(name);
      }
    }
    if (!foreign) {
      Splitter.on(',')
          .trimResults()
          .omitEmptyStrings()
          .splitToStream(entry.getOrDefault("Provides", ""))
          .map(provided -> Splitter.on(' ').splitToList(provided).get(0))
          .forEach(virtual -> inventory.addProvider(virtual, inventory.named(plain).get(0)));
    }
  }

  private static List<Map<String, String>> entries(Iterator<String> lines) {
    List<Map<String, String>> entries = new ArrayList<>();
    Map<String, String> entry = new HashMap<>();
    entries.add(entry);
    while (lines.hasNext()) {
      String line = lines.next();
      int colon = line.indexOf(':');
      if (line.isEmpty()) {
        entry = new HashMap<>();
        entries.add(entry);
      } else if (colon > 0 && FIELDS.contains(line.substring(0, colon))) {
        entry.put(line.substring(0, colon), line.substring(colon + 1).strip());
      }
    }
    return entries;
  }
}
