package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.play.Loop;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.AskedFacts;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The tasks that remove something. Ansible asks its question and removes once. An agent is given
 * the removal without the question, and repeats it until the next apply, so a wipe that was meant
 * for a new machine would take what came after it.
 */
final class Removals {
  private static final Pattern STATES = Pattern.compile("\\b(?:absent|removed|reset)\\b");
  private static final Pattern OF_THE_ITEM = Pattern.compile("item[\\w.\\[\\]'\"]*");

  /** These lose nothing: a line's file is kept in the ledger. */
  private static final Set<Kind> HARMLESS = Set.of(Kind.LINE, Kind.CHECK);

  private Removals() {}

  /** Refuses one that depends on an answer, but for the removal of just what a search has found. */
  static void requireSteady(Call call) {
    if (call.declarations.stream().map(Declaration::kind).allMatch(HARMLESS::contains)
        || !mayRemove(call)) {
      return;
    }
    for (Declaration entry : call.declarations) {
      List<Value> reads =
          removesWhatIsFound(call, entry)
              ? call.behind(Trees.list(entry.when().stream().map(Trees::expression).toList()))
              : call.readsOf(entry);
      if (!Probe.readBy(reads).stream().allMatch(AskedFacts::isSteady)) {
        throw new Untranslatable(
            "it removes on an answer from before the run, which the agent would go on acting on",
            "ask and remove in one command, with `creates` or `unless`");
      }
    }
  }

  /** The folders of the searches that give an entry its items. */
  static Stream<String> foldersSearchedFor(Declaration entry, Call call) {
    return probesOfTheLoop(entry, call).flatMap(probe -> probe.terms().folders().stream());
  }

  private static boolean mayRemove(Call call) {
    Map<String, Value> written = call.task.action().arguments();
    return written.containsKey("removes")
        || Optional.ofNullable(written.get("state")).map(call.binder::value).stream()
            .flatMap(state -> call.possibleTexts(state).stream())
            .anyMatch(STATES.asPredicate());
  }

  private static boolean removesWhatIsFound(Call call, Declaration entry) {
    return entry.runsScript(ScriptedPaths.SCRIPT)
        && entry
            .argument("path")
            .flatMap(path -> Jinja.onlyExpression(Trees.string(path)))
            .map(String::strip)
            .filter(OF_THE_ITEM.asMatchPredicate())
            .isPresent()
        && probesOfTheLoop(entry, call).allMatch(Probe::isSearch);
  }

  private static Stream<Probe> probesOfTheLoop(Declaration entry, Call call) {
    return entry.circumstances().loop().map(Loop::expressionOf).map(Trees::expression).stream()
        .map(call::behind)
        .flatMap(reads -> Probe.readBy(reads).stream())
        .flatMap(name -> call.draft().probe(name).stream());
  }
}
