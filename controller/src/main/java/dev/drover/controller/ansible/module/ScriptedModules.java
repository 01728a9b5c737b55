package dev.drover.controller.ansible.module;

import com.google.common.collect.ImmutableMap;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Sequence;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The modules that become a {@link Script}. */
final class ScriptedModules {
  private static final Map<String, String> NPM_FORMS =
      ImmutableMap.of("name", "(?:@[\\w.-]+/)?[\\w.-]+", "version", "[~^]?\\d.*");

  private ScriptedModules() {}

  static void cron(Call call) {
    call.arguments.ignore("backup");
    new Script(call, "cron.sh")
        .with("name", call.arguments.require("name"))
        .texts("job|value", "user", "cron_file", "special_time")
        .texts("minute", "hour", "day|dom", "month", "weekday|dow")
        .flags("disabled", "env")
        .withState()
        .declare("job", "name", "user", "cron_file");
  }

  static void git(Call call) {
    Value repository = call.arguments.require("repo", "name");
    call.arguments.expect(true, "clone");
    Value updates = call.task.action().arguments().getOrDefault("update", Trees.scalar(true));
    if (Trees.flag(updates).orElse(true)) {
      call.notes.add(
          "plans and the agent's own checks also ask the repository, and the agent follows a branch by itself");
    }
    new Script(call, "git.sh")
        .with("repo", repository)
        .with("dest", call.path("dest"))
        .texts("version", "depth", "key_file")
        .flags("update", "force", "recursive", "accept_hostkey")
        .declare("checkout", "dest");
  }

  static void mysqlDatabase(Call call) {
    // Only a dump and an import have a target, and neither is a state.
    call.arguments.ignore("target");
    mysql(call)
        .with("name", call.arguments.require("name", "db"))
        .texts("encoding", "collation")
        .declare("database", "name");
  }

  static void mysqlUser(Call call) {
    // The script refuses privileges on columns, which is all that this bears on.
    call.arguments.ignore("column_case_sensitive");
    mysql(call)
        .with("name", call.arguments.require("name", "user"))
        .texts("host", "password", "priv", "update_password")
        .flags("encrypted", "append_privs")
        .declare("user", "name", "host");
  }

  static void postgresqlDatabase(Call call) {
    postgresql(call)
        .with("name", call.arguments.require("name", "db"))
        .texts("owner", "template", "encoding", "lc_collate", "lc_ctype", "maintenance_db")
        .declare("database", "name");
  }

  static void postgresqlUser(Call call) {
    // Since PostgreSQL 10, every password is stored encrypted.
    call.arguments.ignore("encrypted");
    postgresql(call)
        .with("name", call.arguments.require("name", "user"))
        .texts("password", "role_attr_flags", "db|login_db")
        .flags("no_password_changes")
        .declare("user", "name");
  }

  static void postgresqlExtension(Call call) {
    postgresql(call)
        .with("name", call.arguments.require("name", "ext"))
        .texts("db|login_db", "schema")
        .flags("cascade")
        .declare("extension", "name", "db");
  }

  static void postgresqlSchema(Call call) {
    postgresql(call)
        .with("name", call.arguments.require("name", "schema"))
        .texts("db|database|login_db", "owner")
        .flags("cascade_drop")
        .declare("schema", "name", "db");
  }

  static void postgresqlPrivileges(Call call) {
    call.arguments.expect(true, "fail_on_role");
    Value type = call.arguments.text("type").orElse(Trees.text("table"));
    for (String known : call.preview(type).orElse(Set.of())) {
      if (!Set.of("", "table", "sequence", "schema", "database", "group").contains(known)) {
        throw call.arguments.unsupported("type", known);
      }
    }
    postgresql(call)
        .with("type", type)
        .texts("db|database|login_db", "roles|role", "privs|priv", "objs|obj", "schema")
        .flags("grant_option")
        .declare("privileges", "db", "roles", "privs", "type", "objs", "schema");
  }

  static void locale(Call call) {
    Value name = call.arguments.require("name");
    if (!(name instanceof Text)
        || call.trials().stream()
            .anyMatch(trial -> trial.value(name).filter(Sequence.class::isInstance).isPresent())) {
      throw new Untranslatable("its `name` is a list", "loop over it");
    }
    new Script(call, "locale.sh").with("name", name).withState().declare("locale", "name");
  }

  static void capabilities(Call call) {
    new Script(call, "capabilities.sh")
        .with("path", call.arguments.require("path", "key"))
        .with("capability", call.arguments.require("capability", "cap"))
        .withState()
        .declare("capability", "path", "capability");
  }

  static void apacheModule(Call call) {
    // These serve Ansible's way to tell what is loaded. The script asks what is enabled.
    call.arguments.ignore("identifier", "ignore_configcheck", "warn_mpm_absent");
    new Script(call, "apache.sh")
        .with("name", call.arguments.require("name"))
        .flags("force")
        .withState()
        .declare("module", "name");
  }

  static void npm(Call call) {
    Script script = new Script(call, "npm.sh");
    NPM_FORMS.forEach(
        (argument, form) ->
            call.arguments
                .text(argument)
                .ifPresent(
                    value -> {
                      for (String text : call.preview(value).orElse(Set.of())) {
                        if (!text.isEmpty() && !text.matches(form)) {
                          throw new Untranslatable(
                              "`npm ls` cannot tell whether its `" + argument + "` is installed",
                              "give a package's name, and a version as a number");
                        }
                      }
                      script.with(argument, value);
                    }));
    script
        .texts("path", "registry", "executable")
        .flags("global", "production", "ignore_scripts", "unsafe_perm")
        .withState()
        .declare("package", "name", "path");
  }

  static void zypperRepository(Call call) {
    // zypper fetches a repository's lists when it first needs them.
    call.arguments.ignore("runrefresh");
    new Script(call, "zypper.sh")
        .with("name", call.arguments.require("name"))
        .texts("repo", "description", "priority")
        .flags("enabled", "autorefresh", "disable_gpg_check", "auto_import_keys")
        .withState()
        .declare("repository", "name");
  }

  private static Script mysql(Call call) {
    return database(call, "mysql.sh")
        .texts("login_user", "login_host", "login_port", "login_unix_socket");
  }

  private static Script postgresql(Call call) {
    return database(call, "postgresql.sh")
        .texts("login_user|login", "login_host|host", "port|login_port")
        .texts("login_unix_socket|unix_socket", "conn_limit");
  }

  private static Script database(Call call, String file) {
    for (String name : List.of("password", "login_password")) {
      Value password = call.task.action().arguments().getOrDefault(name, Trees.text(""));
      if (Trees.literal(password).filter(text -> !text.isEmpty()).isPresent()) {
        throw new Untranslatable(
            "its `" + name + "` is written out, and would be in the manifest in the clear",
            "move it to a vaulted variable");
      }
    }
    return new Script(call, file).texts("login_password").withState();
  }
}
