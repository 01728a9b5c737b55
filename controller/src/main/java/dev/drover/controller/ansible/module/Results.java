package dev.drover.controller.ansible.module;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.play.Task;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code register} keeps: the answer of a probe, or whether a resource changed. */
final class Results {
  /** Stands in conditions for the changes of registered tasks. No manifest ever holds it. */
  static final String CHANGES = "_changes";

  private static final Pattern CHANGED =
      Pattern.compile(
          "(?:\\.changed|\\[['\"]changed['\"]]|\\s+is\\s+changed?)(?!\\w)(?:\\s*\\|\\s*(?:bool|default\\([fF]alse\\)))*");
  private static final Pattern CHANGE = Pattern.compile("[(\\s]*" + CHANGES + "\\.of(\\d+)[)\\s]*");
  private static final Map<String, String> OF_PATHS =
      ImmutableMap.of(
          "\\.stat\\.exists", "%s.exists",
          "\\.stat\\.isdir", "(%s.type == 'directory')",
          "\\.stat\\.isreg", "(%s.type == 'file')",
          "\\.stat\\.islnk", "(%s.type == 'link')");
  private static final Map<String, String> OF_COMMANDS =
      ImmutableMap.of(
          "\\.rc", "%s.rc",
          "\\.stdout", "%s.stdout",
          "\\.stdout_lines", "%s.stdout.splitlines()",
          "\\.failed|\\s+is\\s+(?:failed|not\\s+succe\\w+)", "(not %s.ok)",
          "\\s+is\\s+(?:succe\\w+|not\\s+failed)", "%s.ok");
  private static final Pattern ONE_OF_A_LOOP =
      Pattern.compile("\\.results(\\[(?:loop\\.index0|\\d+)])");

  private final List<List<Declaration>> changes = new ArrayList<>();

  static void register(Task task, Definition result) {
    task.keys()
        .get("register")
        .flatMap(Trees::literal)
        .ifPresent(name -> task.context().hosts().forEach(host -> host.set(name, result)));
  }

  /** The result of a question, which {@code call} asked. */
  static Definition of(Probe probe, Call call) {
    boolean judged = call.task.keys().has("failed_when");
    return new Definition.Registered(
        read -> {
          Matcher one = ONE_OF_A_LOOP.matcher(read.rest());
          if (call.loops() != one.lookingAt()) {
            throw moreThanAProbeTells(read);
          }
          String answer = probe.answer() + (call.loops() ? one.group(1) : "");
          for (Map.Entry<String, String> part :
              (probe.isPath() ? OF_PATHS : OF_COMMANDS).entrySet()) {
            Matcher access =
                Pattern.compile("(?:" + part.getKey() + ")(?!\\w)").matcher(read.rest());
            access.region(call.loops() ? one.end() : 0, read.rest().length());
            if (access.lookingAt() && !(judged && part.getValue().contains(".ok"))) {
              String code = part.getValue().formatted(answer);
              boolean guarded =
                  new Reads.Read(read.name(), read.rest().substring(access.end())).isGuarded();
              if (guarded && probe.terms().when().size() < call.when().size()) {
                throw moreThanAProbeTells(read);
              }
              return new Reads.Replacement(
                  guarded ? orUndefined(code, answer, probe) : code, access.end());
            }
          }
          throw moreThanAProbeTells(read);
        });
  }

  /** A skipped task's result has no parts, and that of a missing path has no type. */
  private static String orUndefined(String code, String answer, Probe probe) {
    if (!code.endsWith(")")) {
      return code;
    }
    return "(%s if %s)"
        .formatted(code, answer + (probe.isPath() ? ".exists | default(false)" : " is defined"));
  }

  private static Untranslatable moreThanAProbeTells(Reads.Read read) {
    return new Untranslatable(
        "it reads more of `" + read.name() + "` than a probe tells",
        "a probe has `exists` and `type`, or `rc` and `stdout`");
  }

  Definition of(List<Declaration> declarations) {
    String change = CHANGES + ".of" + changes.size();
    changes.add(declarations);
    return new Definition.Registered(
        read -> {
          Matcher access = CHANGED.matcher(read.rest());
          if (!access.lookingAt()) {
            throw unreadable();
          }
          return new Reads.Replacement(change, access.end());
        });
  }

  /**
   * Takes out of {@code when} a condition that only asks for changes, and gives their resources.
   */
  List<Declaration> triggers(List<String> when, List<Declaration> notifiers) {
    List<Declaration> triggers = new ArrayList<>(notifiers);
    for (String condition : List.copyOf(when)) {
      if (!condition.contains(CHANGES)) {
        continue;
      }
      if (!triggers.isEmpty()) {
        throw unreadable();
      }
      for (String part : Splitter.on(" or ").split(condition)) {
        Matcher change = CHANGE.matcher(part);
        if (!change.matches()) {
          throw unreadable();
        }
        triggers.addAll(changes.get(Integer.parseInt(change.group(1))));
      }
      when.remove(condition);
    }
    return triggers;
  }

  /** Only a whole condition may ask for a change. */
  static void refuseChangesIn(List<Value> values) {
    if (values.stream().anyMatch(value -> Reads.namesIn(value).contains(CHANGES))) {
      throw unreadable();
    }
  }

  static Untranslatable unreadable() {
    return new Untranslatable(
        "it reads the result of an earlier task, and a manifest is compiled before anything runs",
        "ask with a probe, or react with `on_change`");
  }
}
