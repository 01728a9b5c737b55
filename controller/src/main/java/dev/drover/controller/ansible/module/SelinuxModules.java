package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** SELinux's booleans and ports, and the type of a path. */
final class SelinuxModules {
  private SelinuxModules() {}

  static void bool(Call call) {
    Arguments arguments = call.arguments;
    Value name = arguments.require("name");
    Value state = arguments.switchOf("state").orElseThrow(() -> arguments.missing("state"));
    String word =
        Trees.flag(state)
            .map(on -> on ? "on" : "off")
            .orElseGet(() -> "{{ 'on' if " + Jinja.operandOf(state) + " | bool else 'off' }}");
    boolean lasting = arguments.flag(false, "persistent");
    if (lasting) {
      call.notes.add("a boolean that is right for now is not also saved for the next boot");
    }
    call.declare(Kind.COMMAND, call.label("seboolean", List.of(name)))
        .set("run", "setsebool %s%s %s".formatted(lasting ? "-P " : "", Words.quote(name), word))
        .set("unless", "getsebool %s | grep -q ' %s$'".formatted(Words.quote(name), word));
  }

  static void port(Call call) {
    Arguments arguments = call.arguments;
    arguments.ignore("ignore_selinux_state");
    arguments.expect(true, "reload");
    new Script(call, "seport.sh")
        .withWords("ports", arguments.take("ports").orElseThrow(() -> arguments.missing("ports")))
        .with("proto", arguments.require("proto"))
        .with("setype", arguments.require("setype"))
        .withState()
        .declare("ports", "ports", "proto");
  }

  /**
   * Follows a task's one path with a command for its {@code setype}. It is idle without SELinux.
   */
  static void label(Call call) {
    List<Declaration> paths =
        call.declarations.stream()
            .filter(entry -> entry.kind() == Kind.FILE || entry.kind() == Kind.DIRECTORY)
            .toList();
    if (!call.arguments.has("setype")
        || paths.size() != 1
        || !paths.get(0).when().equals(call.when())
        || Stream.of("state", "link").anyMatch(paths.get(0).fields()::containsKey)
        || (paths.get(0).kind() == Kind.DIRECTORY && paths.get(0).fields().containsKey("source"))) {
      return;
    }
    Value type = call.arguments.require("setype");
    if (call.preview(type).orElse(Set.of()).stream().anyMatch(name -> !name.endsWith("_t"))) {
      throw call.arguments.unsupported("setype", Trees.string(type));
    }
    Value path = paths.get(0).name();
    call.declare(Kind.COMMAND, call.label("setype", List.of(path)))
        .set("run", "chcon --type %s -- %s".formatted(Words.quote(type), Words.quote(path)))
        .set(
            "unless",
            "[ ! -e /sys/fs/selinux/enforce ] || [ \"$(stat -Lc %%C -- %s | cut -d: -f3)\" = %s ]"
                .formatted(Words.quote(path), Words.quote(type)));
  }
}
