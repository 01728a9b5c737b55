package dev.drover.controller.ansible.variable;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ansible's facts that Drover's agent does not gather, and that a probe can stand for. */
public final class AskedFacts {
  public static final String SERVICES = "ansible_services";

  public static final String MOUNTS = "ansible_mounts";

  public static final String PACKAGES = "ansible_packages";
  private static final String PREFIX = "ansible_";
  private static final Pattern KEY = Pattern.compile("\\.(\\w+)|\\[['\"](\\w+)['\"]]");
  private static final Pattern FOUND =
      Pattern.compile(
          "\\[("
              + Jinja.STRING
              + ")](?:\\.status|\\[['\"]status['\"]])\\s*!=\\s*['\"]not-found['\"]");

  private static final Pattern DEFINED =
      Pattern.compile(
          "(?:\\.(?<word>\\w+)|\\[(?<key>"
              + Jinja.STRING
              + ")])\\s+is\\s+(?<not>not\\s+|un)?defined\\b");
  private static final Pattern KEYS = Pattern.compile("\\.keys\\(\\)");

  /** A fact with {@code keys} is a map, which its command prints as JSON. */
  private record Fact(String command, Set<String> keys) {}

  private static final Map<String, Fact> ALL =
      Map.of(
          "ansible_python_version",
          new Fact("python3 -c 'import platform; print(platform.python_version())'", Set.of()),
          "ansible_fips",
          new Fact(
              "grep -qsx 1 /proc/sys/crypto/fips_enabled && echo true || echo false", Set.of()),
          "ansible_python",
          new Fact(
              "python3 -c 'import json, sys; print(json.dumps(dict(executable=sys.executable,"
                  + " version=dict(zip((\"major\", \"minor\", \"micro\"), sys.version_info)))))'",
              Set.of("executable", "version")),
          "ansible_selinux",
          new Fact(
              """
              case $(cat /sys/fs/selinux/enforce) in
                1) echo '{"status": "enabled", "mode": "enforcing"}' ;;
                0) echo '{"status": "enabled", "mode": "permissive"}' ;;
                *) echo '{"status": "disabled"}' ;;
              esac""",
              Set.of("status", "mode")),
          "ansible_distribution_file_variety",
          new Fact(
              """
              if [ -s /etc/oracle-release ]; then echo OracleLinux
              elif grep -qs 'CentOS Stream' /etc/centos-release; then echo CentOS
              elif [ -s /etc/redhat-release ]; then echo RedHat
              elif grep -q Amazon /etc/os-release; then echo Amazon
              elif [ -e /etc/arch-release ]; then echo Archlinux
              elif grep -qi suse /etc/os-release; then echo SUSE
              elif [ -e /etc/debian_version ]; then echo Debian
              else echo NA; fi""",
              Set.of()),
          MOUNTS,
          new Fact(
              "python3 -c 'import json; print(json.dumps([dict(zip((\"device\", \"mount\", \"fstype\", \"options\"), row))"
                  + " for row in map(str.split, open(\"/proc/mounts\"))"
                  + " if (row[0][0] == \"/\" or \":/\" in row[0]) and row[2] != \"none\"]))'",
              Set.of()),
          PACKAGES,
          new Fact(
              """
              if [ -e /etc/debian_version ]; then
                dpkg-query --show --showformat '${db:Status-Status} ${Package}\\n' |
                  awk '$1 != "config-files" && $1 != "not-installed" { print $2 }'
              else
                rpm --query --all --queryformat '%{NAME}\\n'
              fi | sort -u | grep .""",
              Set.of()),
          SERVICES,
          new Fact(
              "for list in list-unit-files 'list-units --state=loaded'; do"
                  + " systemctl $list --all --plain --no-legend --type=service; done | cut -d' ' -f1 | sort -u",
              Set.of()));

  private AskedFacts() {}

  /** The command of the probe that has this name, if it stands for a fact. */
  public static Optional<String> commandOf(String probe) {
    return Optional.ofNullable(ALL.get(probe)).map(Fact::command);
  }

  /** Whether a probe stands for a fact that tells what a machine is, not how far it is set up. */
  public static boolean isSteady(String probe) {
    return ALL.containsKey(probe) && !Set.of(MOUNTS, SERVICES, PACKAGES).contains(probe);
  }

  /**
   * What takes the place of a fact, if a probe has it.
   *
   * @param name the fact's, with no prefix
   */
  static Optional<Reads.Replacement> read(String name, Reads.Read read) {
    Fact fact = ALL.get(PREFIX + name);
    if (fact == null) {
      return Optional.empty();
    }
    String output = "facts.probes." + PREFIX + name + ".stdout";
    if (SERVICES.equals(PREFIX + name)) {
      return services(output + ".split()", read);
    }
    if (PACKAGES.equals(PREFIX + name)) {
      return names(output + ".split()", read);
    }
    if (name.equals("mounts")) {
      return Optional.of(Reads.Replacement.of("(" + output + " | from_json)"));
    }
    if (name.equals("fips")) {
      return Optional.of(Reads.Replacement.of("(" + output + " == 'true')"));
    }
    if (fact.keys().isEmpty()) {
      return Optional.of(Reads.Replacement.of(output));
    }
    Matcher key = KEY.matcher(read.rest());
    return Optional.of(Reads.Replacement.of("(" + output + " | from_json)"))
        .filter(
            unused -> !key.lookingAt() || fact.keys().contains(key.group().replaceAll("\\W", "")));
  }

  /** A run changes the state of units, so only which of them exist may be read. */
  private static Optional<Reads.Replacement> services(String names, Reads.Read read) {
    Matcher found = FOUND.matcher(read.rest());
    if (found.lookingAt()) {
      return Optional.of(
          new Reads.Replacement("(" + found.group(1) + " in " + names + ")", found.end()));
    }
    return names(names, read);
  }

  /** A map of which the probe has only the keys, and so tells only which of them there are. */
  private static Optional<Reads.Replacement> names(String names, Reads.Read read) {
    Matcher test = DEFINED.matcher(read.rest());
    if (test.lookingAt()) {
      String key = test.group("key") == null ? Jinja.quote(test.group("word")) : test.group("key");
      String operator = test.group("not") == null ? " in " : " not in ";
      return Optional.of(new Reads.Replacement("(" + key + operator + names + ")", test.end()));
    }
    Matcher keys = KEYS.matcher(read.rest());
    if (keys.lookingAt()) {
      return Optional.of(new Reads.Replacement(names, keys.end()));
    }
    // Anywhere else, the list could be taken for the map.
    boolean bare = !read.rest().matches("(?s)\\s*[.\\[|].*");
    return Optional.of(Reads.Replacement.of(names))
        .filter(unused -> bare && (read.searched() || read.isGuarded()));
  }
}
