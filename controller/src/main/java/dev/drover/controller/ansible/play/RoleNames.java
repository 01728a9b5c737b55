package dev.drover.controller.ansible.play;

import dev.drover.controller.ansible.source.Folders;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Definition;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The variables by which a role's tasks know their role. */
final class RoleNames {
  private static final Pattern BASE_NAME = Pattern.compile("\\s*\\|\\s*basename\\b");

  private RoleNames() {}

  static Map<String, Definition> of(Role role) {
    Definition name =
        new Definition.Registered(read -> Reads.Replacement.of(Jinja.quote(role.name())));
    return Map.of(
        "role_name", name,
        "ansible_role_name", name,
        "role_path", new Definition.Registered(read -> lastOfPath(role, read)));
  }

  private static Reads.Replacement lastOfPath(Role role, Reads.Read read) {
    Matcher filter = BASE_NAME.matcher(read.rest());
    if (!filter.lookingAt()) {
      throw new Untranslatable(
          "it reads `role_path`, and a manifest has no role's folder",
          "name the file as a `src`, or set a variable in its place");
    }
    return new Reads.Replacement(Jinja.quote(Folders.nameOf(role.folder())), filter.end());
  }
}
