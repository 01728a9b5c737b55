package dev.drover.controller.ansible.play;

import dev.drover.controller.ansible.source.Folders;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Slugs;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.ansible.variable.Definitions;
import dev.drover.controller.ansible.variable.HostVariables;
import dev.drover.controller.ansible.variable.VariableTable;
import dev.drover.controller.manifest.tree.Mapping.Entry;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The variables of {@code include_vars} and {@code vars_files}. Where facts or conditions pick the
 * file, each variable becomes a table of its values by file, and an expression that looks it up.
 */
public final class IncludedVariables {
  private final Context context;
  private final VariableTable home;
  private final BiConsumer<HostVariables, Map<String, Definition>> sink;

  IncludedVariables(Context context, BiConsumer<HostVariables, Map<String, Definition>> sink) {
    this.context = context;
    this.home = context.target().variables();
    this.sink = sink;
  }

  /** Carries out an {@code include_vars}. */
  public static void include(Task task) {
    Context context = task.context();
    Value name =
        task.action()
            .subject("file")
            .filter(unused -> Set.of("file").containsAll(task.action().arguments().keySet()))
            .orElseThrow(
                () ->
                    new Untranslatable(
                        "it includes a folder, or puts the variables under a name",
                        "include each file by itself"));
    if (context.loop().isPresent() || (task.loopKey().isPresent() && !FileChoice.isPicking(task))) {
      throw new Untranslatable(
          "it includes variables in a loop", "include each file in a task of its own");
    }
    new IncludedVariables(context, (host, definitions) -> definitions.forEach(host::include))
        .add(FileChoice.of(task, name, "vars"), context.when(context.binder()));
  }

  /** What an include that is not translated may have set. */
  public static Map<String, Definition> lostWith(Task task) {
    Map<String, Definition> lost = new HashMap<>();
    Context context = task.context();
    String written =
        task.action()
            .subject("file")
            .filter(Text.class::isInstance)
            .map(Trees::string)
            .orElse("{{ any }}");
    Whereabouts where = Whereabouts.of(written, "vars", task.keys().position(), context);
    String folder =
        task.action().arguments().get("dir") instanceof Text name ? name.text() + "/" : "";
    for (Path base : where.folders()) {
      boolean anyFile = Jinja.onlyExpression(where.name()).isPresent() && folder.isEmpty();
      List<String> files =
          anyFile && !Folders.nameOf(base).equals("vars")
              ? List.of()
              : Folders.matching(base, folder + where.name());
      files.stream()
          .filter(
              file -> file.matches(".*\\.(?:ya?ml|json)") && !(anyFile && file.startsWith("main.")))
          .flatMap(file -> context.project().files().variables(base.resolve(file)).names().stream())
          .forEach(
              name ->
                  lost.put(
                      name,
                      new Definition.Lost(
                          "it reads `" + name + "`, which " + task.origin().place() + " includes",
                          "translate that task first")));
    }
    return lost;
  }

  void add(FileChoice choice, List<String> when) {
    if (choice.files().isEmpty() && !choice.mayBeNone()) {
      throw new Untranslatable("there is no such file of variables", "check its name");
    }
    Project project = context.project();
    if (!choice.selector().templated() && when.isEmpty()) {
      share(
          project
              .definitions()
              .ofFiles(
                  choice.files().values().stream().map(project.files()::variables).toList(), home));
      return;
    }
    String selector = fresh(context.target().name().replaceAll("^\\d|\\W", "_") + "_vars_file");
    Value chosen =
        when.isEmpty()
            ? choice.selector()
            : Trees.expression(
                "%s if %s else ''"
                    .formatted(
                        Jinja.operandOf(choice.selector()), Jinja.operand(Jinja.allOf(when))));
    share(Map.of(selector, home.define(selector, chosen, Definition.Given.Form.SETTLED)));

    Map<String, Map<String, Value>> tables = new LinkedHashMap<>();
    Map<String, Definition> lost = new HashMap<>();
    choice
        .files()
        .forEach(
            (file, path) -> {
              for (Entry entry : project.files().variables(path).entries()) {
                project.definitions().leftOut(entry).ifPresent(why -> lost.put(entry.name(), why));
                tables
                    .computeIfAbsent(entry.name(), unused -> new LinkedHashMap<>())
                    .put(file, Definitions.asAnsiblePrints(entry.value()));
              }
            });
    tables.keySet().removeAll(lost.keySet());
    share(lost);
    boolean alwaysOne = when.isEmpty() && !choice.mayBeNone();
    tables.forEach(
        (name, table) ->
            lookUp(name, table, selector, alwaysOne && table.size() == choice.files().size()));
  }

  private void lookUp(String name, Map<String, Value> values, String selector, boolean complete) {
    String table = fresh(name + "_by_file");
    String before = fresh(name + "_before");
    String expression = table + "[" + selector + "]";
    boolean certain = complete || context.binder().isCertain(name);
    boolean hasEarlier = false;
    for (HostVariables host : complete ? List.<HostVariables>of() : context.hosts()) {
      Optional<Definition> earlier = context.scope().find(name, host);
      earlier.ifPresent(definition -> sink.accept(host, Map.of(before, definition)));
      hasEarlier |= earlier.isPresent();
    }
    if (hasEarlier) {
      expression = "%s if %s in %s else %s".formatted(expression, selector, table, before);
    }
    share(
        Map.of(
            name,
            home.define(
                name,
                Trees.expression(expression),
                certain ? Definition.Given.Form.LAZY : Definition.Given.Form.LAZY_PARTIAL)));
    share(Map.of(table, home.define(table, Trees.map(values), Definition.Given.Form.LAZY)));
  }

  private void share(Map<String, Definition> definitions) {
    context.hosts().forEach(host -> sink.accept(host, definitions));
  }

  private String fresh(String name) {
    return Slugs.firstFree(
        name,
        "_",
        candidate ->
            context.hosts().stream()
                .allMatch(host -> context.scope().find(candidate, host).isEmpty()));
  }
}
