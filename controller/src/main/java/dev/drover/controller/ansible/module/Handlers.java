package dev.drover.controller.ansible.module;

import com.google.common.collect.Lists;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.Finding;
import dev.drover.controller.ansible.draft.Findings;
import dev.drover.controller.ansible.play.Task;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** The handlers of one play, and the resources that have notified them. */
final class Handlers {
  private final List<Task> handlers = new ArrayList<>();
  private final Map<String, List<Declaration>> pending = new LinkedHashMap<>();
  private final Set<String> missed = new HashSet<>();
  private final Set<String> ofOtherSystems = new HashSet<>();
  private final Set<Position> ran = new HashSet<>();

  void add(Task handler) {
    handlers.removeIf(other -> other.keys().position().equals(handler.keys().position()));
    handlers.add(handler);
  }

  void notifiedBy(Task task, List<Declaration> declarations) {
    if (!task.neverChanges() && !declarations.isEmpty()) {
      topicsOf(task)
          .forEach(
              topic ->
                  pending.computeIfAbsent(topic, unused -> new ArrayList<>()).addAll(declarations));
    }
  }

  void missedBy(Task untranslated) {
    missed.addAll(topicsOf(untranslated));
  }

  void leftOutWith(Task ofAnotherSystem) {
    ofOtherSystems.addAll(topicsOf(ofAnotherSystem));
  }

  /** Runs the notified ones in the order in which they are written. One may notify a later one. */
  void flush(BiConsumer<Task, List<Declaration>> runner) {
    for (Task handler : List.copyOf(handlers)) {
      List<Declaration> notifiers =
          pending.entrySet().stream()
              .filter(topic -> answers(handler, topic.getKey()))
              .flatMap(topic -> topic.getValue().stream())
              .distinct()
              .toList();
      if (!notifiers.isEmpty()) {
        ran.add(handler.keys().position());
        runner.accept(handler, notifiers);
      }
    }
    pending
        .keySet()
        .removeIf(topic -> handlers.stream().anyMatch(handler -> answers(handler, topic)));
  }

  /** Accounts for the handlers that never ran, and the notices that none took. */
  void close(Findings findings) {
    for (Task handler : handlers) {
      if (!ran.contains(handler.keys().position())) {
        findings.add(
            missed.stream().anyMatch(topic -> answers(handler, topic))
                ? Finding.untranslated(
                    handler.origin(),
                    new Untranslatable(
                        "only tasks that are not translated notify it", "translate those first"))
                : Finding.unneeded(
                    handler.origin(),
                    ofOtherSystems.stream().anyMatch(topic -> answers(handler, topic))
                        ? "it is notified only on Windows, macOS or a BSD"
                        : "nothing notifies it"),
            handler.context().target());
      }
    }
    pending.forEach(
        (topic, notifiers) ->
            notifiers.forEach(
                one ->
                    findings.add(
                        Finding.translated(
                            one.origin(),
                            List.of(
                                "no handler is known as `" + topic + "`, so nothing reacts to it")),
                        one.circumstances().role())));
  }

  /** Of several handlers with one name, the last counts; but all that listen do. */
  private boolean answers(Task handler, String topic) {
    return texts(handler.context().keyword("listen")).contains(topic)
        || Lists.reverse(handlers).stream()
            .filter(other -> isNamed(other, topic))
            .findFirst()
            .filter(handler::equals)
            .isPresent();
  }

  private static boolean isNamed(Task handler, String topic) {
    return handler.title().equals(topic)
        || handler
            .context()
            .role()
            .filter(role -> topic.equals(role.name() + " : " + handler.title()))
            .isPresent();
  }

  private static List<String> topicsOf(Task task) {
    return texts(task.context().keyword("notify"));
  }

  private static List<String> texts(Optional<Value> value) {
    return value.stream()
        .flatMap(all -> all.flattened().stream())
        .filter(Text.class::isInstance)
        .map(Trees::string)
        .toList();
  }
}
