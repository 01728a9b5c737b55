package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.tree.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Modules for which Drover has no resource, but whose tool can be asked and told in one line. */
final class ToolModules {
  private ToolModules() {}

  /** The answer goes through the environment, as it may be a secret. */
  static void debconf(Call call) {
    Arguments arguments = call.arguments;
    Value question = arguments.require("question", "selection", "setting");
    Value answer = arguments.require("value", "answer");
    Map<String, Value> environment = new LinkedHashMap<>();
    environment.put("OWNER", arguments.require("name", "pkg"));
    environment.put("QUESTION", question);
    environment.put("TYPE", arguments.require("vtype"));
    environment.put(
        "ANSWER",
        answer.templated() ? Trees.expression(Jinja.operandOf(answer) + " | string") : answer);
    String lower = "[ \"$TYPE\" != boolean ] || ANSWER=$(echo \"$ANSWER\" | tr A-Z a-z); ";
    call.declare(Kind.COMMAND, call.label("debconf", List.of(question)))
        .set(
            "run",
            lower + "printf '%s\\n' \"$OWNER $QUESTION $TYPE $ANSWER\" | debconf-set-selections")
        .set(
            "unless",
            lower + "[ \"$(echo \"GET $QUESTION\" | debconf-communicate)\" = \"0 $ANSWER\" ]")
        .set("env", Trees.map(environment));
  }

  static void alternatives(Call call) {
    Arguments arguments = call.arguments;
    Value name = arguments.require("name");
    String path = Words.quote(arguments.require("path"));
    String select = "update-alternatives --set " + Words.quote(name) + " " + path;
    String priority = arguments.text("priority").map(Words::quote).orElse("50");
    Optional<String> install =
        arguments
            .text("link")
            .map(
                link ->
                    "update-alternatives --install %s %s %s %s && "
                        .formatted(Words.quote(link), Words.quote(name), path, priority));
    call.declare(Kind.COMMAND, call.label("alternative", List.of(name)))
        .set("run", install.orElse("") + select)
        .set(
            "unless",
            "[ \"$(readlink /etc/alternatives/%s)\" = %s ]".formatted(Words.quote(name), path));
  }
}
