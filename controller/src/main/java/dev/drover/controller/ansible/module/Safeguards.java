package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.play.Context;
import dev.drover.controller.ansible.play.Task;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Builtins;
import dev.drover.controller.ansible.variable.Logins;
import dev.drover.controller.ansible.variable.Lookups;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The reasons to refuse a task that are the same for every module. */
final class Safeguards {
  private static final Set<String> SHOWN_FIELDS =
      Set.of("name", "run", "unless", "args", "creates", "validate", "user");

  private Safeguards() {}

  static void beforehand(Task task) {
    Context context = task.context();
    Optional<Untranslatable> known =
        context
            .refusal()
            .or(() -> task.action().flaw())
            .or(() -> context.project().draft().vetoOf(task.keys().position()));
    if (known.isPresent()) {
      throw known.get();
    }
    refuseIf(
        context.tags().contains("never"),
        "it runs only when its tag is asked for",
        "run it with `drover exec`, or give it a `when`");
    refuseIf(
        !isTheSameAnywhere(task)
            && (context.keyword("delegate_to").isPresent() || isLocalOnly(context)),
        "it runs on another machine than its host",
        "declare it on that node, or run it before `drover apply`");
    refuseIf(
        context.keyword("check_mode").filter(Safeguards::mayBeTrue).isPresent(),
        "it runs in check mode",
        "use `drover plan`");
    refuseIf(
        context.keyword("module_defaults").isPresent(),
        "it may take arguments from `module_defaults`",
        "write them in the task");
    refuseIf(
        task.keys().has("async")
            && task.keys().get("poll").filter(poll -> !mayBeTrue(poll)).isPresent(),
        "it runs in the background",
        "make it a service");
  }

  static void afterwards(Call call) {
    call.arguments.finish();
    if (call.unneeded().isPresent()) {
      return;
    }
    refuseIf(
        call.ignoresItsTriggers(),
        "it runs only after a change, as in Drover only commands and restarts do",
        "make it a task that always holds");
    // Only an entry can carry the conditions under which a trigger counts.
    if (call.declarations.isEmpty() && !call.provisos().isEmpty()) {
      throw Changes.unreadable();
    }
    refuseIf(
        !call.task.isQuestion() && call.task.failedWhen().filter(Safeguards::mayBeTrue).isPresent(),
        "`failed_when` judges its result",
        "let a command's exit status decide, or add a check");
    refuseIf(
        call.task
            .keys()
            .get("changed_when")
            .filter(
                value -> Trees.flag(value).isEmpty() && call.context.keyword("notify").isPresent())
            .isPresent(),
        "`changed_when` decides whether it notifies",
        "give it a guard that says when it is due");
    refuseIf(
        !call.takesOwnSettings()
            && Identity.of(call).isPresent()
            && !call.task.module().equals("stat"),
        "it runs as another user than root",
        "run it as root, with `owner` and `group`");
    if (call.context.keyword("environment").isPresent()
        && call.declarations.stream().anyMatch(Safeguards::fetches)) {
      call.notes.add(
          "its `environment` is left out; set a proxy in the package manager, or for the controller");
    }
    if (isTolerant(call) && !call.declarations.isEmpty()) {
      call.notes.add("if it fails, that is reported, and stops what needs it");
    }
    if (call.hidesItsResult()
        && call.declarations.stream().anyMatch(entry -> !readsASecret(call.readsOf(entry)))) {
      call.notes.add("`no_log` hides nothing: a plan shows what does not come from `secrets`");
    }
    for (Declaration declaration : call.declarations) {
      Value whole = Trees.list(List.of(declaration.name(), Trees.map(declaration.fields())));
      declaration.circumstances().trials().forEach(trial -> trial.check(whole));
      List<Value> reads = call.readsOf(declaration);
      Changes.refuseIn(reads);
      if (reads.stream().anyMatch(Safeguards::readsTheVersion)) {
        call.notes.add("`ansible_version` is always 2.14");
      }
      if (reads.stream().anyMatch(value -> Reads.namesIn(value).contains(Logins.USER))
          && !call.binder.isSet(Logins.USER)) {
        call.notes.add("`ansible_user` is not set, so its default counts");
      }
      Reads.namesIn(Trees.list(reads)).stream()
          .filter(name -> name.startsWith(Lookups.FROM_ENVIRONMENT))
          .forEach(
              name ->
                  call.notes.add(
                      "the variable `"
                          + name
                          + "` stands for the environment's; until it is set, the default counts"));
      requireNoSecretInTheOpen(declaration, call);
    }
  }

  /** A task that may fail on a missing file must not become an entry that makes it. */
  static void requireTheFile(Call call) {
    refuseIf(
        isTolerant(call),
        "it lets its file be missing, and Drover would make an empty one",
        "use a command with `unless`");
  }

  private static boolean isTolerant(Call call) {
    return call.context.keyword("ignore_errors").flatMap(Trees::flag).orElse(false)
        || call.task.failedWhen().isPresent();
  }

  /** Validation reads no secret, so it would not find these. */
  private static void requireNoSecretInTheOpen(Declaration declaration, Call call) {
    Map<String, Value> open = new LinkedHashMap<>(Map.of("name", declaration.name()));
    open.putAll(declaration.fields());
    open.keySet().retainAll(SHOWN_FIELDS);
    open.forEach(
        (field, value) ->
            refuseIf(
                readsASecret(call.behind(value)) && call.preview(value).isEmpty(),
                "a vaulted value would be in its `" + field + "`, where it cannot stay hidden",
                "give a command its secret through `environment`, and keep names out of the vault"));
  }

  private static boolean readsTheVersion(Value value) {
    return value.any(part -> part instanceof Text text && text.text().contains(Builtins.VERSION));
  }

  static boolean readsASecret(List<Value> values) {
    return values.stream().anyMatch(part -> Reads.namesIn(part).contains("secrets"));
  }

  /** Variables belong to the task's own host, wherever it runs. */
  private static boolean isTheSameAnywhere(Task task) {
    return Assertions.MODULES.contains(task.module())
        || (Set.of("set_fact", "include_vars").contains(task.module())
            && task.context().keyword("delegate_facts").filter(Safeguards::mayBeTrue).isEmpty());
  }

  private static boolean isLocalOnly(Context context) {
    return context.keyword("connection").flatMap(Trees::literal).filter("local"::equals).isPresent()
        && context.hosts().stream().anyMatch(host -> !Task.CONTROLLER.contains(host.name()));
  }

  private static boolean fetches(Declaration declaration) {
    return declaration.kind() == Kind.PACKAGE || declaration.fields().containsKey("url");
  }

  private static boolean mayBeTrue(Value flag) {
    return Trees.flag(flag).orElse(true);
  }

  private static void refuseIf(boolean condition, String reason, String suggestion) {
    if (condition) {
      throw new Untranslatable(reason, suggestion);
    }
  }
}
