package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Value;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** {@code ufw}, as a {@link Script}. */
final class UfwModule {
  static final String SCRIPT = "ufw.sh";

  private static final String[] OF_A_RULE = {
    "rule",
    "direction",
    "interface|if",
    "interface_in|if_in",
    "interface_out|if_out",
    "from_ip|from|src",
    "from_port",
    "to_ip|to|dest",
    "to_port|port",
    "proto|protocol",
    "name|app"
  };

  private UfwModule() {}

  static void translate(Call call) {
    Script script = new Script(call, SCRIPT);
    Optional<Value> state = call.arguments.text("state");
    for (String word : state.flatMap(call::preview).orElse(Set.of())) {
      if (Set.of("reloaded", "reset").contains(word) && !call.isTriggered()) {
        throw new Untranslatable("`state: " + word + "` acts on every run", "make it a handler");
      }
    }
    state.ifPresent(value -> script.with("state", value));
    Declaration command =
        script
            .texts(OF_A_RULE)
            .texts("default|policy", "logging", "comment", "insert")
            .flags("route", "delete", "log")
            .declare(
                "firewall",
                Stream.concat(Stream.of(OF_A_RULE), Stream.of("default", "route"))
                    .map(spellings -> spellings.replaceFirst("\\|.*", ""))
                    .toArray(String[]::new));
    UfwLockout.refuse(command, call);
  }
}
