package dev.drover.controller.ansible.module;

import static java.util.stream.Collectors.joining;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.AskedFacts;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code assert} and {@code fail}: checks that stop a node before anything is changed. */
final class Assertions {
  static final Set<String> MODULES = Set.of("assert", "fail");

  private Assertions() {}

  static void translate(Call call) {
    Arguments arguments = call.arguments;
    arguments.ignore("quiet", "success_msg");
    Optional<String> holds =
        arguments
            .raw("that")
            .map(all -> Jinja.allOf(all.flattened().stream().map(call.binder::condition).toList()));
    if (holds.isEmpty() && call.task.module().equals("assert")) {
      throw arguments.missing("that");
    }
    Value message =
        arguments
            .text("msg", "fail_msg")
            .map(Assertions::onOneLine)
            .orElseGet(() -> usualMessage(call));
    if (call.mayFail()) {
      throw new Untranslatable("the play may go on when it fails", "leave it out, or let it fail");
    }
    call.takeOwnSettings();
    Value label = call.label(call.task.module(), List.of(Trees.list(List.of(message))));
    Declaration entry =
        holds
            .map(condition -> call.declareIf("not " + Jinja.operand(condition), Kind.CHECK, label))
            .orElseGet(() -> call.declare(Kind.CHECK, label))
            .set("fail", message);
    call.onlyHost()
        .ifPresent(
            unused -> call.notes.add("with `run_once`, it stops only the play's first node"));
    if (call.earlier().findAny().isEmpty()) {
      return;
    }
    if (!Probe.readBy(call.readsOf(entry)).stream().allMatch(AskedFacts::isSteady)) {
      throw new Untranslatable(
          "it judges an answer that earlier tasks may change, and a probe is asked before them",
          "make it a check with `path` or `run`");
    }
    call.notes.add("where it fails, the tasks before it do not run either");
  }

  private static Value onOneLine(Value message) {
    return Trees.text(
        message.flattened().stream()
            .map(Trees::string)
            .collect(joining(" "))
            .strip()
            .replaceAll("\\s*\n\\s*", " "));
  }

  private static Value usualMessage(Call call) {
    return Trees.text("the " + call.task.module() + " at " + call.task.origin().place() + " fails");
  }
}
