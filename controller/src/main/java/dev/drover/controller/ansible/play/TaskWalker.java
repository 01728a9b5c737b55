package dev.drover.controller.ansible.play;

import static java.util.stream.Collectors.joining;

import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.ansible.variable.VariableScope;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Walks the tasks of one play, through its blocks, includes and roles. */
final class TaskWalker {
  private final Roles roles;
  private final Listener listener;
  private final Set<String> done = new HashSet<>();

  /** The included roles whose variables the rest of the play sees. */
  private final List<RoleUse> published = new ArrayList<>();

  private final Map<Mapping, Map<String, Definition>> ofUses = new HashMap<>();

  TaskWalker(Roles roles, Listener listener) {
    this.roles = roles;
    this.listener = listener;
  }

  void tasks(List<Value> tasks, Context context) {
    walk(tasks, context, listener::task);
  }

  void handlers(List<Value> handlers, Context context) {
    walk(handlers, context, listener::handler);
  }

  /** The scope with the defaults and variables of a role and of what it depends on. */
  VariableScope exposing(RoleUse use, VariableScope scope, Context context) {
    VariableScope wider = scope;
    for (RoleUse each : use.withDependencies().toList()) {
      Map<String, Definition> given =
          ofUses.computeIfAbsent(
              each.keywords(),
              keys ->
                  context
                      .project()
                      .definitions()
                      .of(Trees.mapAt(keys, "vars").entries(), each.role().variablesTable()));
      wider =
          wider
              .withDefaults(each.role().defaults())
              .withVariables(given)
              .withVariables(each.role().variables());
    }
    return wider;
  }

  void role(RoleUse use, Context outer) {
    role(use, outer, Optional.empty());
  }

  /** {@code entry} is the file of tasks that an include asks for. */
  private void role(RoleUse use, Context outer, Optional<Value> entry) {
    Role role = use.role();
    Map<String, Definition> parameters =
        outer.project().definitions().of(use.parameters().entries(), role.variablesTable());
    Context context =
        outer
            .withKeywords(use.keywords())
            .withScope(
                exposing(use, outer.scope(), outer)
                    .withVariables(outer.ofBlocks())
                    .withParameters(parameters)
                    .withParameters(RoleNames.of(role)))
            .inRole(role);
    use.dependencies().forEach(dependency -> role(dependency, context));
    // A role that a condition may have skipped runs again when it is next asked for.
    String conditions =
        context.conditions().stream()
            .map(one -> YamlText.flow(one.expression()))
            .collect(joining());
    if (entry.isEmpty()
        && !use.allowsDuplicates()
        && (done.contains(use.key()) || !done.add(use.key() + conditions))) {
      return;
    }
    boolean itself = outer.role().filter(role::equals).isPresent();
    Play play = outer.play();
    Context inner =
        itself
            ? context
            : context.withTarget(
                outer
                    .project()
                    .draft()
                    .addRole(
                        role.name(),
                        role.defaultsTable(),
                        role.variablesTable(),
                        play.hosts(),
                        play.group()));
    if (!itself) {
      role.file("handlers", "main")
          .ifPresent(
              file ->
                  file(file, Position.startOf(file), inner.withTags(List.of()), listener::handler));
    }
    String name = entry.map(Trees::string).orElse("main");
    Position asked = entry.map(Value::position).orElse(Position.startOf(role.folder()));
    Optional<Path> file = role.file("tasks", name);
    if (file.isEmpty() && !name.equals("main")) {
      throw new ManifestException(
          asked, "the role `" + role.name() + "` has no tasks `" + name + "`", "check the name");
    }
    file.ifPresent(found -> file(found, asked, inner, listener::task));
  }

  private void file(Path file, Position asked, Context context, Consumer<Task> sink) {
    Path normal = file.normalize();
    if (context.files().contains(normal)) {
      List<Path> loop =
          context.files().subList(context.files().indexOf(normal), context.files().size());
      throw new ManifestException(
          asked,
          "files include each other: "
              + loop.stream().map(path -> path + " -> ").collect(joining())
              + normal,
          "take one include out");
    }
    walk(
        Trees.expectList(context.project().files().yaml(normal), "a file of tasks"),
        context.inFile(normal),
        sink);
  }

  private void walk(List<Value> tasks, Context outer, Consumer<Task> sink) {
    for (Value written : tasks) {
      if (!(written instanceof Mapping keys)) {
        throw new ManifestException(
            written.position(), "a task is a map, not text", "write `- module: arguments`");
      }
      Context context = outer;
      for (RoleUse use : published) {
        context =
            context.withScope(
                context.scope().above(exposing(use, VariableScope.of(Map.of()), context)));
      }
      if (keys.entry("block").isPresent()) {
        block(keys, context.within(keys), sink);
        continue;
      }
      Task task = new Task(keys, Action.of(keys), context.within(keys));
      switch (task.module()) {
        case "include", "include_tasks", "import_tasks", "include_role", "import_role" ->
            include(task, context, sink);
        default -> sink.accept(task);
      }
    }
  }

  private void block(Mapping keys, Context context, Consumer<Task> sink) {
    walk(Trees.listAt(keys, "block"), context, sink);
    Untranslatable rescue =
        new Untranslatable(
            "it runs only after a failure, in a `rescue`",
            "a failed resource stops only what needs it, and is tried again");
    walk(Trees.listAt(keys, "rescue"), context.refusing(rescue), sink);
    walk(Trees.listAt(keys, "always"), context, sink);
  }

  private void include(Task task, Context outer, Consumer<Task> sink) {
    Context context = task.module().startsWith("import_") ? task.context() : dynamic(task, outer);
    Definition result =
        Attendance.of(
            task,
            read -> {
              throw new Untranslatable(
                  "it reads the result of the include at " + task.origin().place(),
                  "give it that include's conditions");
            });
    try {
      if (task.module().endsWith("_role")) {
        includeRole(task, context);
      } else {
        includeTasks(task, context, sink);
      }
      task.register(result);
    } catch (Untranslatable why) {
      sink.accept(task.in(task.context().refusing(why)));
    }
  }

  /**
   * A dynamic include tests its condition once, gives its variables as parameters, and keeps its
   * tags.
   */
  private static Context dynamic(Task task, Context outer) {
    Context context =
        task.context()
            .withScope(
                outer.scope().withParameters(outer.define(Trees.mapAt(task.keys(), "vars"))));
    if (!task.module().equals("include") && !context.tags().contains("never")) {
      context = context.withTags(outer.tags());
    }
    try {
      context = FileChoice.isPicking(task) ? context : context.inLoop(Loop.of(task));
      context = context.settled(context.when(context.binder()));
    } catch (Untranslatable why) {
      context =
          context.refusing(
              new Untranslatable(
                  "its include at "
                      + task.origin().place()
                      + " cannot be translated: "
                      + why.problem(),
                  why.nextStep()));
    }
    return task.action().arguments().get("apply") instanceof Mapping applied
        ? context.within(applied)
        : context;
  }

  private void includeTasks(Task task, Context context, Consumer<Task> sink) {
    Position position = task.keys().position();
    Value name =
        task.action()
            .subject("file")
            .orElseThrow(
                () -> new ManifestException(position, "this include names no file", "name one"));
    Map<String, Value> given = new LinkedHashMap<>(task.action().arguments());
    given.keySet().removeAll(Set.of("file", "apply"));
    // Among handlers, all that an include holds answers to the include's name.
    Value topics =
        Trees.list(
            Stream.concat(task.keys().get("name").stream(), context.keyword("listen").stream())
                .toList());
    Context inner =
        context
            .withScope(context.scope().withParameters(context.define(Trees.map(given))))
            .withKeywords(Trees.map(Map.of("listen", topics)));
    FileChoice choice = FileChoice.of(task.in(inner), name, "tasks");
    if (choice.files().isEmpty() && !choice.selector().templated()) {
      throw new ManifestException(
          position, "there is no file `" + Trees.string(name) + "` to include", "check its name");
    } else if (choice.files().isEmpty() && !choice.mayBeNone()) {
      throw new Untranslatable(
          "no file is known to have the name that it includes", "write the name out");
    }
    choice
        .files()
        .forEach(
            (known, file) -> {
              file(
                  file,
                  position,
                  choice.selector().templated() ? inner.andSettled(choice.picks(known)) : inner,
                  sink);
            });
  }

  private void includeRole(Task task, Context context) {
    Map<String, Value> arguments = task.action().arguments();
    Position position = task.keys().position();
    Value name =
        task.action()
            .subject("name", "role")
            .orElseThrow(
                () -> new ManifestException(position, "this include names no role", "add `name`"));
    Text entry =
        Text.written(
            Trees.string(arguments.getOrDefault("tasks_from", Trees.text("main"))),
            Text.Style.QUOTED,
            position);
    if (name.templated()
        || entry.templated()
        || !Collections.disjoint(
            arguments.keySet(), Set.of("vars_from", "defaults_from", "handlers_from"))) {
      throw new Untranslatable(
          "variables or `_from` keys choose what it includes of a role",
          "include the role by its name, under a `when`");
    }
    if (roles.isOfACollection(Trees.string(name), context.play())) {
      throw new Untranslatable(
          "it includes a role of a collection, and those are not looked for",
          "copy that role to `roles/" + Trees.string(name) + "`");
    }
    RoleUse use = roles.use(name, context.play(), List.of());
    role(use, context, Optional.of(entry));
    if (task.module().equals("import_role")
        || Optional.ofNullable(arguments.get("public")).flatMap(Trees::flag).orElse(false)) {
      published.add(use);
    }
  }
}
