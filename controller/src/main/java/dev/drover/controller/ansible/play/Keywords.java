package dev.drover.controller.ansible.play;

import java.util.Set;

/** The keys of plays, roles, blocks and tasks that are not modules. */
final class Keywords {
  /** Those that pass down to each task as they are. */
  static final Set<String> INHERITED =
      Set.of(
          "become",
          "become_user",
          "check_mode",
          "connection",
          "delegate_facts",
          "delegate_to",
          "environment",
          "ignore_errors",
          "listen",
          "module_defaults",
          "no_log",
          "notify",
          "remote_user",
          "run_once",
          "timeout");

  private static final Set<String> OF_ANY =
      Set.of(
          "any_errors_fatal",
          "become_exe",
          "become_flags",
          "become_method",
          "collections",
          "debugger",
          "diff",
          "ignore_unreachable",
          "name",
          "port",
          "tags",
          "throttle",
          "vars",
          "when");

  private static final Set<String> OF_TASKS =
      Set.of(
          "args",
          "async",
          "changed_when",
          "delay",
          "failed_when",
          "loop",
          "loop_control",
          "poll",
          "register",
          "retries",
          "static",
          "until");

  private Keywords() {}

  static boolean isOfRoles(String key) {
    return INHERITED.contains(key) || OF_ANY.contains(key);
  }

  static boolean isOfTasks(String key) {
    return isOfRoles(key) || OF_TASKS.contains(key) || key.startsWith("with_");
  }
}
