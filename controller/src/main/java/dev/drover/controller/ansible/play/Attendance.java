package dev.drover.controller.ansible.play;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Binder;
import dev.drover.controller.ansible.variable.Definition;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What any registered result tells: whether its task was reached, and whether it was skipped. */
public final class Attendance {
  private static final Pattern TEST =
      Pattern.compile("\\s+is\\s+(?<not>not\\s+)?(?<test>defined|undefined|skipped|skip)\\b");

  private Attendance() {}

  /** The result of a task, whose other parts {@code parts} reads. */
  public static Definition of(Task task, Function<Reads.Read, Reads.Replacement> parts) {
    Context context = task.context();
    Binder binder = context.binder();
    Optional<String> name = task.keys().get("register").flatMap(Trees::literal);
    // A result of the same name would show through, and in a loop each item has its own.
    if (name.isEmpty() || context.loop().isPresent() || context.refusal().isPresent()) {
      return new Definition.Registered(parts);
    }
    List<String> reached = context.without(one -> !one.settled()).when(binder);
    if (!reached.isEmpty() && binder.isSet(name.get())) {
      return new Definition.Registered(parts);
    }
    Optional<List<String>> own =
        task.loopKey().isPresent() ? Optional.empty() : ownConditions(context, binder);
    return new Definition.Registered(
        read -> {
          Matcher test = TEST.matcher(read.rest());
          if (!test.lookingAt() || Changed.lengthIn(read).isPresent()) {
            return parts.apply(read);
          }
          boolean negated = (test.group("not") != null) == test.group("test").equals("defined");
          return (test.group("test").endsWith("defined") ? Optional.of(reached) : own)
              .map(all -> new Reads.Replacement(expressionOf(all, negated), test.end()))
              .orElseGet(() -> parts.apply(read));
        });
  }

  private static Optional<List<String>> ownConditions(Context context, Binder binder) {
    try {
      return Optional.of(context.without(Context.Condition::settled).when(binder));
    } catch (Untranslatable unknown) {
      return Optional.empty();
    }
  }

  private static String expressionOf(List<String> conditions, boolean negated) {
    if (conditions.isEmpty()) {
      return String.valueOf(!negated);
    }
    String all = Jinja.operand(Jinja.allOf(conditions));
    return negated ? "(not " + all + ")" : "(true if " + all + " else false)";
  }
}
