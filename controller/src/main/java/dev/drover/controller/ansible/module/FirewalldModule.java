package dev.drover.controller.ansible.module;

import com.google.common.collect.ObjectArrays;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Value;
import java.util.Set;
import java.util.stream.Stream;

/** {@code firewalld}, as a {@link Script}. It changes what a zone holds, and no zone itself. */
final class FirewalldModule {
  static final String SCRIPT = "firewalld.sh";
  private static final String[] TEXTS = {
    "service", "port", "protocol", "rich_rule", "source", "interface", "icmp_block"
  };
  private static final String[] SUBJECTS = ObjectArrays.concat(TEXTS, "masquerade");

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
            .texts(TEXTS)
            .texts("zone")
            .flags("masquerade", "permanent", "immediate", "offline")
            .declare("setting", ObjectArrays.concat(SUBJECTS, "zone"));
    if (!ScriptRun.of(SCRIPT, Stream.of(command)).stream()
        .allMatch(FirewalldModule::hasOneSubject)) {
      throw new Untranslatable(
          "it does not change exactly one thing in a zone",
          "give it one of " + String.join(", ", SUBJECTS));
    }
    FirewalldLockout.refuse(command, call);
  }

  private static boolean hasOneSubject(ScriptRun run) {
    return Stream.of(SUBJECTS).anyMatch(name -> !run.is(name, ""))
        && Stream.of(SUBJECTS).filter(name -> !run.mayBe(name, "")).count() <= 1;
  }
}
