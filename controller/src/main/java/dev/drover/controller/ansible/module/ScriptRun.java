package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.variable.Preview;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One run of a {@link Script}: on one host, and for one item. An argument that it lacks is empty.
 */
record ScriptRun(Declaration command, Preview.Trial trial) {
  /** The runs of a script among some entries, in their order. */
  static List<ScriptRun> of(String script, Stream<Declaration> entries) {
    return entries
        .filter(entry -> entry.runsScript(script))
        .flatMap(
            entry -> entry.circumstances().trials().stream().map(one -> new ScriptRun(entry, one)))
        .toList();
  }

  boolean is(String argument, String... words) {
    return text(argument).filter(Set.of(words)::contains).isPresent();
  }

  boolean mayBe(String argument, String... words) {
    return text(argument).isEmpty() || is(argument, words);
  }

  /** Nothing, if facts decide. */
  Optional<String> text(String argument) {
    return Preview.texts(List.of(trial), command.argument(argument).orElse(Trees.text("")))
        .map(texts -> String.join(",", texts));
  }

  /** Whether it has run by the time that something with these conditions does. */
  boolean isSureUnder(List<String> later) {
    return !command.isReaction() && (trial.isCertain() || later.containsAll(command.when()));
  }
}
