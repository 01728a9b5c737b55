package dev.drover.controller.ansible.module;

import com.google.common.base.Ascii;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Scripts of which one makes what another removes. Both would act in every run. */
final class RivalScripts {
  private static final Set<Set<String>> OPPOSITES =
      Set.of(Set.of("absent", ""), Set.of("absent", "present"), Set.of("enabled", "disabled"));

  /** The arguments that name several things, or one in several ways: what finds each thing. */
  private static final Map<String, Pattern> PARTS =
      Map.of(
          "apt.sh name", Pattern.compile("\\S+"),
          "pacman.sh name", Pattern.compile("\\S+"),
          "seport.sh ports", Pattern.compile("\\S+"),
          "capabilities.sh capability", Pattern.compile("^\\w+"),
          "apt-key.sh id", Pattern.compile(".{8}$"));

  private RivalScripts() {}

  /** Takes back each earlier task that a command undoes, as in Ansible the last one wins. */
  static void veto(Declaration command, String script, List<String> identifying, Call call) {
    Stream<Declaration> alike =
        call.earlier().filter(entry -> !entry.isReaction() && work(entry).equals(work(command)));
    List<ScriptRun> later = ScriptRun.of(script, Stream.of(command));
    for (ScriptRun earlier : ScriptRun.of(script, alike)) {
      if (later.stream()
          .anyMatch(
              run ->
                  undoes(run, earlier)
                      && identifying.stream()
                          .allMatch(name -> overlap(script, name, run, earlier)))) {
        Untranslatable why = call.task.origin().rivalry("declare only the state that should last");
        call.effects.add(() -> call.draft().veto(earlier.command().origin(), why));
      }
    }
  }

  private static Optional<String> work(Declaration entry) {
    return Optional.ofNullable(entry.fields().get("run")).map(YamlText::flow);
  }

  private static boolean undoes(ScriptRun run, ScriptRun earlier) {
    List<String> states =
        Stream.of(run, earlier).flatMap(one -> one.text("state").stream()).toList();
    return run.trial().host().equals(earlier.trial().host())
        && (run.isSureUnder(earlier.command().when()) || earlier.isSureUnder(run.command().when()))
        && OPPOSITES.contains(Set.copyOf(states));
  }

  private static boolean overlap(String script, String argument, ScriptRun one, ScriptRun other) {
    Optional<String> mine = one.text(argument);
    Optional<String> theirs = other.text(argument);
    Pattern part = PARTS.get(script + " " + argument);
    if (mine.isEmpty() || theirs.isEmpty()) {
      return false;
    }
    return part == null
        ? mine.equals(theirs)
        : !Collections.disjoint(partsOf(mine.get(), part), partsOf(theirs.get(), part));
  }

  private static List<String> partsOf(String text, Pattern part) {
    return part.matcher(Ascii.toLowerCase(text)).results().map(found -> found.group()).toList();
  }
}
