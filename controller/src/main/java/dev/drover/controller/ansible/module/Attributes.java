package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.Optional;

/** The mode and owners of a path. */
record Attributes(Optional<Value> mode, Optional<Value> owner, Optional<Value> group) {

  static Attributes of(Call call) {
    call.arguments.ignore("backup", "unsafe_writes");
    return new Attributes(
        call.arguments.take("mode").map(mode -> octal(mode, call)),
        call.arguments.text("owner"),
        call.arguments.text("group"));
  }

  boolean isEmpty() {
    return mode.isEmpty() && owner.isEmpty() && group.isEmpty();
  }

  void setOn(Declaration declaration) {
    declaration.set("owner", owner).set("group", group).set("mode", mode);
  }

  private static Value octal(Value mode, Call call) {
    String text = Trees.string(mode);
    if (mode.templated()) {
      // Ansible keeps the type of a lone variable, and makes text of any other expression.
      if (text.matches("\\{\\{ *\\w+ *}}")) {
        call.trials().forEach(trial -> trial.value(mode).ifPresent(Attributes::refuseDecimal));
      }
      return mode;
    }
    refuseDecimal(mode);
    return Trees.text(text.matches("(?:0o)?[0-7]{1,5}") ? text : fromSymbols(text));
  }

  private static void refuseDecimal(Value mode) {
    if (mode instanceof Text number
        && number.style() == Text.Style.PLAIN
        && number.text().matches("[1-9]\\d*")) {
      throw new Untranslatable(
          "Ansible reads `mode: "
              + number.text()
              + "` as a decimal number, which is seldom what was meant",
          "write '0" + number.text() + "'");
    }
  }

  /** Only a mode that sets all nine bits does not depend on what the file had. */
  private static String fromSymbols(String mode) {
    return SymbolicMode.of(mode)
        .flatMap(SymbolicMode::octal)
        .orElseThrow(
            () ->
                new Untranslatable(
                    "`mode: " + mode + "` depends on the mode that a file has",
                    "write it in octal"));
  }
}
