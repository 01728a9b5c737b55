package dev.drover.agent.facts;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.drover.agent.host.Host;
import dev.drover.proto.Facts;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Reads os-release(5). */
public final class OsRelease {
  private static final CharMatcher QUOTES = CharMatcher.anyOf("\"'");

  private OsRelease() {}

  public static Facts.Os read(Host host) {
    Facts.Os os =
        parse(
            host.readText("/etc/os-release")
                .or(() -> host.readText("/usr/lib/os-release"))
                .orElse(""));
    return os.getId().equals("debian")
        ? withPointRelease(os, host.readText("/etc/debian_version").orElse("").strip())
        : os;
  }

  /** Testing and unstable have a name there, and no number. */
  private static Facts.Os withPointRelease(Facts.Os os, String release) {
    return release.startsWith(os.getVersion() + ".")
        ? os.toBuilder().setRelease(release).build()
        : os;
  }

  static Facts.Os parse(String text) {
    Map<String, String> fields = new HashMap<>();
    for (String line : text.lines().toList()) {
      int equals = line.indexOf('=');
      if (equals > 0) {
        fields.put(line.substring(0, equals), QUOTES.trimFrom(line.substring(equals + 1).strip()));
      }
    }
    String id = fields.getOrDefault("ID", "linux");
    String family =
        Splitter.on(' ')
            .splitToStream(id + " " + fields.getOrDefault("ID_LIKE", ""))
            .flatMap(relative -> familyOf(relative).stream())
            .findFirst()
            .orElse(id);
    return Facts.Os.newBuilder()
        .setId(id)
        .setFamily(family)
        .setVersion(fields.getOrDefault("VERSION_ID", ""))
        .setCodename(fields.getOrDefault("VERSION_CODENAME", ""))
        .setDescription(fields.getOrDefault("PRETTY_NAME", ""))
        .build();
  }

  private static Optional<String> familyOf(String id) {
    return switch (id) {
      case "debian", "ubuntu" -> Optional.of("debian");
      case "fedora", "rhel", "centos" -> Optional.of("redhat");
      case "suse", "opensuse", "sles" -> Optional.of("suse");
      default -> Optional.empty();
    };
  }
}
