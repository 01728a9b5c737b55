package dev.drover.controller.ansible.module;

import com.google.common.base.Splitter;
import dev.drover.controller.ansible.source.Untranslatable;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Which translation each module has, and what to tell of those that have none. */
final class Modules {
  private static final Map<String, Consumer<Call>> ALL = new HashMap<>();
  private static final Map<String, String> ADVICE =
      Map.of(
          "subversion", "fetch a release with `archives`",
          "(?:.*\\.)?(?:docker|podman)_.*",
              "write a compose file or a unit, and run it under `services`",
          "xml", "use `lines`, or a `template` of the whole file",
          "filesystem", "give the mount `format: if-blank`",
          "\\w+_facts|\\w+_info", "ask the node with a probe",
          "(?:.*\\.)?(?:k8s|helm).*", "declare `charts` or `manifests` under `clusters`");

  static {
    add("file", PathModules::file);
    add("copy", PathModules::copy);
    add("template", PathModules::template);
    add("get_url", DownloadModules::getUrl);
    add("unarchive", DownloadModules::unarchive);
    add("lineinfile", LineModules::line);
    add("blockinfile", LineModules::block);
    add("replace", LineModules::replace);
    add("package apt dnf dnf5 yum zypper", PackageModules::packages);
    add("dpkg_selections", PackageModules::selection);
    add("debconf", ToolModules::debconf);
    add("pip", PipModule::translate);
    add("alternatives", ToolModules::alternatives);
    add("apt_repository", RepositoryModules::aptRepository);
    add("apt_key", KeyModules::apt);
    add("deb822_repository", RepositoryModules::deb822);
    add("yum_repository", YumRepositoryModule::translate);
    add("service systemd systemd_service", ServiceModule::translate);
    add("user", AccountModules::user);
    add("group", AccountModules::group);
    add("authorized_key", AccountModules::authorizedKey);
    add("sysctl", SystemModules::sysctl);
    add("modprobe", SystemModules::modprobe);
    add("mount", MountModule::translate);
    add("hostname timezone", SystemModules::system);
    add("wait_for", SystemModules::waitFor);
    add("reboot", SystemModules::reboot);
    add("command shell script", CommandModules::command);
    add("stat", Questions::stat);
    add("slurp", FileQuestions::slurp);
    add("find", FileQuestions::find);
    add("assert fail", Assertions::translate);
    add("ini_file", LineModules::ini);
    add("pacman", PackageModules::pacman);
    add("rpm_key", KeyModules::rpm);
    add("zypper_repository", ScriptedModules::zypperRepository);
    add("cron", ScriptedModules::cron);
    add("git", ScriptedModules::git);
    add("mysql_db", ScriptedModules::mysqlDatabase);
    add("mysql_user", ScriptedModules::mysqlUser);
    add("postgresql_db", ScriptedModules::postgresqlDatabase);
    add("postgresql_user", ScriptedModules::postgresqlUser);
    add("postgresql_ext", ScriptedModules::postgresqlExtension);
    add("postgresql_schema", ScriptedModules::postgresqlSchema);
    add("postgresql_privs", ScriptedModules::postgresqlPrivileges);
    add("ufw", UfwModule::translate);
    add("locale_gen", ScriptedModules::locale);
    add("npm", ScriptedModules::npm);
    add("seboolean", SelinuxModules::bool);
    add("seport", SelinuxModules::port);
    add("capabilities", ScriptedModules::capabilities);
    add("firewalld", FirewalldModule::translate);
    add("getent", GetentModule::translate);
    add("uri", UriModule::translate);
    add("iptables", IptablesModule::translate);
    add("sudoers", PrivilegeModules::sudoers);
    add("pam_limits", PrivilegeModules::limits);
    add("acl", PrivilegeModules::acl);
    add("apache2_module", ScriptedModules::apacheModule);
  }

  private Modules() {}

  static Consumer<Call> named(String module) {
    Consumer<Call> translation = ALL.get(module);
    if (translation != null) {
      return translation;
    }
    throw new Untranslatable(
        "Drover has no resource for `" + module + "`",
        ADVICE.entrySet().stream()
            .filter(advice -> module.matches(advice.getKey()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse("write a command with `creates` or `unless`"));
  }

  private static void add(String names, Consumer<Call> translation) {
    Splitter.on(' ').split(names).forEach(name -> ALL.put(name, translation));
  }
}
