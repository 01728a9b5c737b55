package dev.drover.controller.ansible.module;

import com.google.common.collect.ObjectArrays;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.manifest.tree.Value;
import java.util.Set;

/** {@code firewalld}, as a {@link Script}. It changes what a zone holds, and no zone itself. */
final class FirewalldModule {
  static final String SCRIPT = "firewalld.sh";
  private static final String[] SUBJECTS = {
    "service", "port", "protocol", "rich_rule", "source", "interface", "icmp_block"
  };

  private FirewalldModule() {}

  static void translate(Call call) {
    Value state = call.arguments.require("state");
    for (String word : call.preview(state).orElse(Set.of())) {
      if (!Set.of("enabled", "disabled").contains(word)) {
        throw call.arguments.unsupported("state", word);
      }
    }
    Declaration command =
        new Script(call, SCRIPT)
            .with("state", state)
            .texts(SUBJECTS)
            .texts("zone")
            .flags("masquerade", "permanent", "immediate", "offline")
            .declare("setting", ObjectArrays.concat(SUBJECTS, "zone"));
    FirewalldLockout.refuse(command, call);
  }
}
