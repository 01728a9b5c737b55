package dev.drover.controller.ansible.variable;

import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Untranslatable;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that no file defines. */
public final class Builtins {
  /** What {@code ansible_version} becomes. */
  public static final String VERSION =
      "{'full': '2.14.0', 'string': '2.14.0', 'major': 2, 'minor': 14 }";

  /** Starts the name of a fact that the module {@code getent} sets. */
  public static final String GETENT = "getent_";

  private static final Pattern KEY = Pattern.compile("\\.(?!get\\b)(\\w+)|\\[['\"](\\w+)['\"]]");
  private static final Pattern FACTS =
      Pattern.compile(
          "distribution(?:_version|_major_version|_minor_version|_release)?|os_family|lsb|pkg_mgr|service_mgr|system|kernel"
              + "|hostname|nodename|fqdn|domain|machine_id|architecture|machine|memtotal_mb"
              + "|processor_(?:vcpus|nproc|count|cores|threads_per_core)|virtualization_(?:type|role)"
              + "|default_ipv[46]|all_ipv[46]_addresses|interfaces|lo|(?:eth|en[ops]|bond|br|docker|wg|wl\\w+)\\d\\w*");

  private static final Pattern OF_THE_GATHERER = Pattern.compile("env|user_(?:id|uid|gid|dir)");

  /** Ansible defines these only if a file does. */
  private static final Pattern OPTIONAL =
      Pattern.compile("ansible_(?:python_interpreter|become(?:_user|_method)?)");

  /** What Drover gives to templates under Ansible's names, besides facts. */
  static final Set<String> MAGIC =
      Set.of(
          "inventory_hostname",
          "inventory_hostname_short",
          "hostvars",
          "group_names",
          "groups",
          "ansible_host",
          "ansible_managed",
          "ansible_facts");

  /** What a read of these becomes. A playbook that asks for the version is told of a recent one. */
  private static final Map<String, String> CONSTANTS =
      Map.of(
          "omit", "none",
          "ansible_connection", "'ssh'",
          "ansible_check_mode", "false",
          "ansible_version", VERSION);

  private static final Set<String> RESERVED =
      Set.of("node", "nodes", "groups", "secrets", "facts", "item", "hostvars");
  private static final Set<String> OF_A_RUN =
      Set.of(
          "role_name",
          "role_names",
          "role_path",
          "playbook_dir",
          "inventory_dir",
          "inventory_file",
          "play_hosts",
          "environment",
          "vars",
          "services",
          "packages",
          "template_path",
          "template_host",
          "template_run_date",
          "template_uid",
          "template_fullpath",
          "template_destpath");

  private Builtins() {}

  static boolean isReserved(String name) {
    return RESERVED.contains(name);
  }

  private static boolean isFact(String name) {
    return FACTS.matcher(name).matches();
  }

  static boolean isGiven(String name) {
    return MAGIC.contains(name)
        || (name.startsWith("ansible_") && isFact(name.substring("ansible_".length())));
  }

  /**
   * What takes the place of a read of {@code ansible_facts}.
   *
   * @param byName follows a fact that a task or a play has set, and that is a variable too
   */
  static Reads.Replacement ofFacts(
      Reads.Read read, Function<Reads.Read, Reads.Replacement> byName) {
    Matcher key = KEY.matcher(read.rest());
    String name = key.lookingAt() ? key.group().replaceAll("\\W", "") : "";
    if (name.isEmpty() || isFact(name)) {
      return Reads.Replacement.of(read.name());
    }
    Reads.Read inner = new Reads.Read(name, read.rest().substring(key.end()), read.searched());
    Reads.Replacement fact =
        name.startsWith(GETENT)
            ? byName.apply(inner)
            : OF_THE_GATHERER.matcher(name).matches()
                ? byName.apply(new Reads.Read("ansible_" + name, inner.rest(), inner.searched()))
                : AskedFacts.read(name, inner).orElseThrow(() -> lacking("ansible_facts." + name));
    return new Reads.Replacement(fact.code(), key.end() + fact.swallowed());
  }

  /** What takes the place of a name that no file defines, if Ansible itself would define it. */
  static Optional<Reads.Replacement> of(Reads.Read read) {
    String name = read.name();
    if (isGiven(name) || CONSTANTS.containsKey(name)) {
      return Optional.of(Reads.Replacement.of(CONSTANTS.getOrDefault(name, name)));
    }
    if (read.isGuarded() && OPTIONAL.matcher(name).matches()) {
      return Optional.empty();
    }
    if (name.startsWith("ansible_") || name.startsWith(GETENT) || OF_A_RUN.contains(name)) {
      return Optional.of(
          AskedFacts.read(name.replaceFirst("^ansible_", ""), read)
              .orElseThrow(() -> lacking(name)));
    }
    return Optional.empty();
  }

  private static Untranslatable lacking(String name) {
    return new Untranslatable(
        "it reads `" + name + "`, which Drover does not have",
        "set a variable in its place, or ask the node with a probe");
  }
}
