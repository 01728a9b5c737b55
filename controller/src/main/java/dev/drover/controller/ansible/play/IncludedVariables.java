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
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Mapping.Entry;
import dev.drover.controller.manifest.tree.Sequence;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.Templates;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The variables of {@code include_vars} and {@code vars_files}. Where facts or conditions pick the
 * file, each variable becomes a table of its values by file, and an expression that looks it up.
 */
public final class IncludedVariables {
  private static final Set<String> LISTS = Set.of("loop", "with_items", "with_list");
  private static final Pattern ITEM = Pattern.compile("\\{\\{\\s*item\\s*}}");

  private final Context context;
  private final Optional<String> under;
  private final VariableTable home;
  private final BiConsumer<HostVariables, Map<String, Definition>> sink;

  /** {@code under} names one variable that holds all of a file's. */
  IncludedVariables(
      Context context,
      Optional<String> under,
      BiConsumer<HostVariables, Map<String, Definition>> sink) {
    this.context = context;
    this.under = under;
    this.home = context.target().variables();
    this.sink = sink;
  }

  /** Carries out an {@code include_vars}. */
  public static void include(Task task) {
    Context context = task.context();
    Value name =
        task.action()
            .subject("file")
            .filter(
                unused -> Set.of("file", "name").containsAll(task.action().arguments().keySet()))
            .orElseThrow(
                () -> new Untranslatable("it includes a folder", "include each file by itself"));
    Optional<String> under =
        Optional.ofNullable(task.action().arguments().get("name")).map(Trees::string);
    if (under.filter(Templates::isTemplate).isPresent()) {
      throw new Untranslatable("the name of its variable is a template", "write the name out");
    }
    List<FileChoice> choices =
        namesOf(task, name).stream().map(one -> FileChoice.of(task, one, "vars")).toList();
    choices.forEach(IncludedVariables::requireAFile);
    List<String> when = context.when(context.binder());
    IncludedVariables included =
        new IncludedVariables(
            context, under, (host, definitions) -> definitions.forEach(host::include));
    choices.forEach(choice -> included.add(choice, when));
  }

  /** The name of its file; or one for each item, if its loop is a list that only names files. */
  private static List<Value> namesOf(Task task, Value name) {
    Optional<String> key = task.loopKey().filter(unused -> !FileChoice.isPicking(task));
    if (task.context().loop().isEmpty() && key.isEmpty()) {
      return List.of(name);
    }
    if (task.context().loop().isEmpty()
        && key.filter(LISTS::contains).flatMap(task.keys()::get).orElse(null)
            instanceof Sequence items
        && items.items().stream().allMatch(Text.class::isInstance)
        && ITEM.matcher(Trees.string(name)).find()
        && task.namesTheItemOnce()) {
      return items.items().stream()
          .map(item -> Matcher.quoteReplacement(Trees.string(item)))
          .<Value>map(item -> Trees.text(ITEM.matcher(Trees.string(name)).replaceFirst(item)))
          .toList();
    }
    throw new Untranslatable(
        "it includes variables in a loop that is more than a list of files",
        "include each file in a task of its own");
  }

  private static void requireAFile(FileChoice choice) {
    if (choice.files().isEmpty() && !choice.mayBeNone()) {
      throw new Untranslatable("there is no such file of variables", "check its name");
    }
  }

  /** What an include that is not translated may have set. */
  public static Map<String, Definition> lostWith(Task task) {
    Optional<String> under =
        Optional.ofNullable(task.action().arguments().get("name")).flatMap(Trees::literal);
    if (under.isPresent()) {
      return Map.of(under.get(), lost(under.get(), task));
    }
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
          .flatMap(file -> namesIn(base.resolve(file), context).stream())
          .forEach(name -> lost.put(name, lost(name, task)));
    }
    return lost;
  }

  private static Collection<String> namesIn(Path guess, Context context) {
    try {
      return context.project().files().variables(guess).names();
    } catch (ManifestException noFileOfVariables) {
      return List.of();
    }
  }

  private static Definition lost(String name, Task task) {
    return new Definition.Lost(
        "it reads `" + name + "`, which " + task.origin().place() + " includes",
        "translate that task first");
  }

  void add(FileChoice choice, List<String> when) {
    requireAFile(choice);
    Project project = context.project();
    if (!choice.selector().templated() && when.isEmpty()) {
      share(
          project
              .definitions()
              .ofFiles(choice.files().values().stream().map(this::variablesIn).toList(), home));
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
              for (Entry entry : variablesIn(path).entries()) {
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

  private Mapping variablesIn(Path file) {
    Mapping variables = context.project().files().variables(file);
    return under
        .map(
            name ->
                new Mapping(
                    List.of(new Entry(Text.literal(name, variables.position()), variables)),
                    variables.position()))
        .orElse(variables);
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
