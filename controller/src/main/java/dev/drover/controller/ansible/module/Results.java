package dev.drover.controller.ansible.module;

import com.google.common.collect.ImmutableMap;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Untranslatable;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of a registered result that a probe has. */
final class Results {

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

  private static final Pattern OF_WHAT_EXISTS =
      Pattern.compile("\\.stat\\.is(?:dir|reg|lnk)\\s+is\\s+(?:not\\s+|un)defined\\b");

  private Results() {}

  /** The result of a question, which {@code call} asked. */
  static Function<Reads.Read, Reads.Replacement> of(Probe probe, Call call) {
    boolean judged = call.task.failedWhen().isPresent();
    return read -> {
      Matcher one = ONE_OF_A_LOOP.matcher(read.rest());
      if (call.loops() != one.lookingAt()) {
        throw moreThanAProbeTells(read);
      }
      String answer = probe.answer() + (call.loops() ? one.group(1) : "");
      Matcher missing = OF_WHAT_EXISTS.matcher(read.rest());
      if (probe.isPath()
          && missing.lookingAt()
          && probe.terms().when().size() == call.when().size()) {
        return new Reads.Replacement("(not " + answer + ".exists | default(false))", missing.end());
      }
      for (Map.Entry<String, String> part : (probe.isPath() ? OF_PATHS : OF_COMMANDS).entrySet()) {
        Matcher access = Pattern.compile("(?:" + part.getKey() + ")(?!\\w)").matcher(read.rest());
        access.region(call.loops() ? one.end() : 0, read.rest().length());
        if (access.lookingAt() && !(judged && part.getValue().contains(".ok"))) {
          String code = part.getValue().formatted(answer);
          boolean guarded =
              new Reads.Read(read.name(), read.rest().substring(access.end())).isGuarded();
          if (guarded && call.loops() && probe.terms().when().size() < call.when().size()) {
            throw moreThanAProbeTells(read);
          }
          return new Reads.Replacement(
              guarded ? unlessSkipped(orUndefined(code, answer, probe), probe, call) : code,
              access.end());
        }
      }
      throw moreThanAProbeTells(read);
    };
  }

  /** A probe is also asked where a condition on another answer would have skipped its task. */
  private static String unlessSkipped(String code, Probe probe, Call call) {
    return probe.terms().when().size() == call.when().size()
        ? code
        : "(%s if %s)".formatted(code, Jinja.operand(Jinja.allOf(call.when())));
  }

  /** A skipped task's result has no parts, and that of a missing path has no type. */
  private static String orUndefined(String code, String answer, Probe probe) {
    if (!code.endsWith(")")) {
      return code;
    }
    return "(%s if %s)"
        .formatted(code, answer + (probe.isPath() ? ".exists | default(false)" : " is defined"));
  }

  static Untranslatable moreThanAProbeTells(Reads.Read read) {
    return new Untranslatable(
        "it reads more of `" + read.name() + "` than a probe tells",
        "a probe has `exists` and `type`, or `rc` and `stdout`");
  }
}
