package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The modules that become a {@link Script}. */
final class ScriptedModules {
  private static final Pattern WITH_PASSWORD = Pattern.compile("://[^/@]*:[^/@]*@");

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
    if (Safeguards.readsASecret(call.behind(repository))
        || call.preview(repository).orElse(Set.of()).stream()
            .anyMatch(WITH_PASSWORD.asPredicate())) {
      throw new Untranslatable(
          "a secret is in its `repo`, which git would show among its arguments",
          "use a `key_file`, or a credential helper");
    }
    call.arguments.expect(true, "clone");
    Value updates = call.task.action().arguments().getOrDefault("update", Trees.scalar(true));
    if (Trees.flag(updates).orElse(true)) {
      call.notes.add(
          "plans and the agent's own checks also ask the repository, and the agent follows a branch by itself");
    }
    new Script(call, "git.sh")
        .with("repo", repository)
        .with("dest", call.arguments.require("dest"))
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

  static void zypperRepository(Call call) {
    new Script(call, "zypper.sh")
        .with("name", call.arguments.require("name"))
        .texts("repo", "description", "priority")
        .flags("enabled", "autorefresh", "disable_gpg_check", "auto_import_keys")
        .withState()
        .declare("repository", "name");
  }

  private static Script mysql(Call call) {
    for (String name : List.of("password", "login_password")) {
      Value password = call.task.action().arguments().getOrDefault(name, Trees.text(""));
      if (Trees.literal(password).filter(text -> !text.isEmpty()).isPresent()) {
        throw new Untranslatable(
            "its `" + name + "` is written out, and would be in the manifest in the clear",
            "move it to a vaulted variable");
      }
    }
    return new Script(call, "mysql.sh")
        .texts("login_user", "login_password", "login_host", "login_port", "login_unix_socket")
        .withState();
  }
}
