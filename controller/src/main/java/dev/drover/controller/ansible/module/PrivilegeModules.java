package dev.drover.controller.ansible.module;

import static java.util.stream.Collectors.joining;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.stream.Stream;

/** What a user may do: {@code sudoers}, {@code pam_limits} and {@code acl}. */
final class PrivilegeModules {
  private PrivilegeModules() {}

  static void sudoers(Call call) {
    Arguments arguments = call.arguments;
    Value folder = arguments.textOr(Trees.text("/etc/sudoers.d"), "sudoers_path");
    Declaration file =
        call.declare(
            Kind.FILE,
            Trees.text(Trees.string(folder) + "/" + Trees.string(arguments.require("name"))));
    boolean validates = !arguments.choice("detect", "validation").equals("absent");
    String state = arguments.choice("present", "state");
    if (state.equals("absent")) {
      arguments.ignore("user", "group", "host", "runas", "nopassword", "setenv", "commands");
      file.set("state", state);
      return;
    }
    file.set("content", rule(arguments)).set("mode", "0440");
    if (validates) {
      file.set("validate", "visudo -cf %s");
    }
  }

  private static Value rule(Arguments arguments) {
    if (arguments.has("user") && arguments.has("group")) {
      throw new Untranslatable("it has both `user` and `group`", "make one task for each");
    }
    String owner =
        arguments.has("user")
            ? Trees.string(arguments.require("user"))
            : "%" + Trees.string(arguments.require("group"));
    Value commands = arguments.take("commands").orElseThrow(() -> arguments.missing("commands"));
    return Trees.text(
        "%s %s=%s%s%s %s\n"
            .formatted(
                owner,
                arguments.choice("ALL", "host"),
                arguments.choice("", "runas").replaceFirst(".+", "($0)"),
                arguments.flag(true, "nopassword") ? "NOPASSWD:" : "",
                arguments.flag(false, "setenv") ? "SETENV:" : "",
                Trees.string(Arguments.joined(commands, ", "))));
  }

  static void limits(Call call) {
    Arguments arguments = call.arguments;
    arguments.ignore("backup");
    arguments.expect(false, "use_max");
    arguments.expect(false, "use_min");
    List<Value> key =
        Stream.of("domain", "limit_type", "limit_item").map(arguments::require).toList();
    String comment = arguments.choice("", "comment").replaceFirst(".+", "\t#$0");
    call.declare(Kind.LINE, call.label("limit", key))
        .set("path", arguments.textOr(Trees.text("/etc/security/limits.conf"), "dest"))
        .set(
            "match",
            key.stream().map(LineModules::escaped).collect(joining("\\s+", "^\\s*", "\\s")))
        .set(
            "line",
            Stream.concat(key.stream(), Stream.of(arguments.require("value")))
                .map(Trees::string)
                .collect(joining("\t", "", comment)))
        .set("create", Trees.scalar(true));
  }

  static void acl(Call call) {
    if (!call.arguments.has("state")) {
      throw new Untranslatable(
          "with no `state`, it only asks for the ACL", "ask the node with a probe");
    }
    call.arguments.expect(true, "follow");
    new Script(call, "acl.sh")
        .with("path", ScriptedPaths.absolute(call.path("path", "name"), call))
        .with("etype", call.arguments.require("etype"))
        .texts("entity", "permissions")
        .flags("default", "recursive")
        .withState()
        .declare("entry", "path", "etype", "entity", "default");
  }
}
