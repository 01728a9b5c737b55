package dev.drover.controller.ansible.play;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.drover.controller.ansible.draft.DraftRole;
import dev.drover.controller.ansible.source.Slugs;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.ansible.variable.HostVariables;
import dev.drover.controller.ansible.variable.VariableScope;
import dev.drover.controller.ansible.variable.VariableTable;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Sequence;
import dev.drover.controller.manifest.tree.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Walks playbooks, play by play. */
public final class PlaybookWalker {
  private final Project project;
  private final Settings settings;
  private final List<HostVariables> hosts;
  private final VariableScope outermost;
  private final Listener listener;
  private final Roles roles;

  public PlaybookWalker(
      Project project,
      Settings settings,
      List<HostVariables> hosts,
      VariableScope outermost,
      Listener listener) {
    this.project = project;
    this.settings = settings;
    this.hosts = hosts;
    this.outermost = outermost;
    this.listener = listener;
    this.roles = new Roles(project, settings);
  }

  public void walk(Path playbook) {
    walk(List.of(playbook.normalize()), List.of());
  }

  /** {@code imports} holds the keys of each {@code import_playbook} on the way to the last file. */
  private void walk(List<Path> files, List<Mapping> imports) {
    Path file = files.get(files.size() - 1);
    Value document = project.files().yaml(file);
    List<Value> plays = Trees.expectList(document, "a playbook");
    if (plays.isEmpty()) {
      throw new ManifestException(
          Position.startOf(file), "this playbook has no play", "name one that has");
    }
    for (Value written : plays) {
      Mapping keys = Trees.expectMap(written, "a play");
      Optional<Value> imported =
          keys.get("import_playbook")
              .or(() -> keys.get("ansible.builtin.import_playbook"))
              .or(() -> keys.get("include"));
      if (imported.isPresent()) {
        walk(
            Stream.concat(files.stream(), Stream.of(locate(imported.get(), files))).toList(),
            Stream.concat(imports.stream(), Stream.of(keys)).toList());
      } else {
        play(keys, imports);
      }
    }
  }

  private static Path locate(Value name, List<Path> files) {
    Path file =
        Trees.literal(name)
            .map(text -> files.get(files.size() - 1).resolveSibling(text.strip()).normalize())
            .filter(Files::isRegularFile)
            .orElseThrow(
                () ->
                    new ManifestException(
                        name.position(),
                        "there is no playbook " + name.describe(),
                        "write its path out"));
    if (files.contains(file)) {
      throw new ManifestException(
          name.position(),
          "playbooks import each other: "
              + files.stream().map(path -> path + " -> ").collect(joining())
              + file,
          "take one import out");
    }
    return file;
  }

  private void play(Mapping keys, List<Mapping> imports) {
    Targets targets = Targets.of(keys, project, hosts, outermost);
    Play play = new Play(keys.position(), targets.hosts(), targets.group());
    String name =
        Slugs.of(
            keys.get("name").flatMap(Trees::literal).orElse(""),
            Slugs.of(targets.pattern(), "main") + "-play");
    DraftRole before = addRole(name + "-before", play);
    DraftRole own = addRole(name, play);
    Context context =
        new Context(project, play, own, outermost.withDefaults(targets.asVariables()));
    if (settings.become()) {
      context = context.withKeywords(Trees.map(Map.of("become", Trees.scalar(true))));
    }
    if (settings.becomeUser().isPresent()) {
      context =
          context.withKeywords(
              Trees.map(Map.of("become_user", Trees.text(settings.becomeUser().get()))));
    }
    if (play.hosts().isEmpty()) {
      context =
          context.refusing(
              new Untranslatable(
                  "its play's `hosts` matches no host of the inventory",
                  "import it with an inventory that has them"));
    }
    context = enter(context, keys, imports);
    context = context.withScope(context.scope().withDefaults(RootFacts.of(keys, context)));
    remarkOn(keys);
    TaskWalker walker = new TaskWalker(roles, listener);
    List<RoleUse> uses =
        Trees.listAt(keys, "roles").stream()
            .map(entry -> roles.use(entry, play, List.of()))
            .toList();
    for (RoleUse use : uses) {
      context = context.withScope(walker.exposing(use, context.scope(), context));
    }
    walker.handlers(Trees.listAt(keys, "handlers"), context.withTags(List.of()));
    walker.tasks(Trees.listAt(keys, "pre_tasks"), context.withTarget(before));
    listener.flush();
    for (RoleUse use : uses) {
      walker.role(use, context);
    }
    project.draft().moveToEnd(own);
    for (String section : List.of("tasks", "post_tasks")) {
      walker.tasks(Trees.listAt(keys, section), context);
      listener.flush();
    }
    listener.endOfPlay();
  }

  private DraftRole addRole(String name, Play play) {
    return project
        .draft()
        .addRole(name, new VariableTable(), new VariableTable(), play.hosts(), play.group());
  }

  /** An import's variables beat the play's own. */
  private Context enter(Context outer, Mapping keys, List<Mapping> imports) {
    Context context = outer.withKeywords(keys);
    for (Value variables : keys.get("vars").map(Value::flattened).orElse(List.of())) {
      context =
          context.withScope(
              context.scope().withVariables(context.define(Trees.expectMap(variables, "`vars`"))));
    }
    for (Mapping around : Lists.reverse(imports)) {
      context =
          context
              .withKeywords(around)
              .withScope(
                  context.scope().withVariables(context.define(Trees.mapAt(around, "vars"))));
    }
    Map<String, Definition> prompted = new HashMap<>();
    for (Value prompt : Trees.listAt(keys, "vars_prompt")) {
      Trees.expectMap(prompt, "a prompt")
          .get("name")
          .flatMap(Trees::literal)
          .ifPresent(
              name ->
                  prompted.put(
                      name,
                      new Definition.Lost(
                          "it reads `" + name + "`, which the play prompts for",
                          "import with `-e`, or declare it under `secrets`")));
    }
    context = context.withScope(context.scope().withVariables(prompted));
    Value files = keys.get("vars_files").orElse(Trees.list(List.of()));
    for (Value entry : files instanceof Sequence list ? list.items() : List.of(files)) {
      context = context.withScope(context.scope().withVariables(fromFile(entry, context)));
    }
    return context;
  }

  private static Map<String, Definition> fromFile(Value entry, Context context) {
    Map<String, Definition> definitions = new HashMap<>();
    try {
      if (!context.hosts().isEmpty()) {
        new IncludedVariables(context, Optional.empty(), (host, more) -> definitions.putAll(more))
            .add(FileChoice.among(entry, false, "vars", entry.position(), context), List.of());
      }
    } catch (Untranslatable why) {
      throw new ManifestException(entry.position(), why.problem(), why.nextStep());
    }
    return definitions;
  }

  private void remarkOn(Mapping keys) {
    for (String key : List.of("serial", "max_fail_percentage", "any_errors_fatal")) {
      if (keys.has(key)) {
        project
            .draft()
            .findings()
            .remark(
                keys.positionOf(key),
                "`"
                    + key
                    + "` is left out; the site's `rollout` says how many nodes change at a time");
      }
    }
  }
}
