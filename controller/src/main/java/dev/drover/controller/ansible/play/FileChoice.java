package dev.drover.controller.ansible.play;

import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.ProjectFiles;
import dev.drover.controller.ansible.source.Systems;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.variable.Binder;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.problem.Position;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Sequence;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.Scalar;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files of which an include takes one.
 *
 * @param selector gives the chosen one's name, in the manifest's terms
 * @param mayBeNone whether it is no error if the selector names none of them
 */
public record FileChoice(Value selector, Map<String, Path> files, boolean mayBeNone) {
  private static final Pattern FACT = Pattern.compile("(\\w+)(\\s*\\[0]|\\s*\\|\\s*first)?");
  private static final Pattern CAPITALISED =
      Pattern.compile("\\{\\{[^|}]*(?:os_family|distribution(?:_file_variety)?)\\b[^|}]*}}");

  /** The condition under which it is this file. */
  String picks(String name) {
    List<Jinja.Piece> code =
        Jinja.pieces(Trees.string(selector)).stream().filter(Jinja.Piece::isCode).toList();
    if (code.size() != 1) {
      return Jinja.operandOf(selector) + " == " + Jinja.quote(name);
    }
    int before = Trees.string(selector).indexOf(code.get(0).source());
    int after = Trees.string(selector).length() - before - code.get(0).source().length();
    String part = name.substring(before, name.length() - after);
    // Only text is equal to text, where a name may also be made of a number.
    return Jinja.operand(code.get(0).code())
        + (Scalar.ofPlain(part) instanceof String ? "" : " | string")
        + " == "
        + Jinja.quote(part);
  }

  /** Whether a task's loop only picks its file. */
  static boolean isPicking(Task task) {
    return task.keys().has("with_first_found")
        || task.keys().get("loop").flatMap(loop -> FirstFound.in(loop, task)).isPresent();
  }

  /** Whether a task's loop gives its {@code src}, and nothing else. */
  public static boolean picksTheSource(Task task) {
    Map<String, Value> arguments = task.action().arguments();
    return task.keys().has("with_first_found")
        && task.context().loop().isEmpty()
        && Set.of("template", "copy").contains(task.module())
        && !arguments.containsKey("remote_src")
        && arguments.get("src") instanceof Text source
        && Jinja.onlyExpression(source.text()).equals(Optional.of("item"))
        && task.namesTheItemOnce();
  }

  /** Whether a value is a lookup of {@code first_found}. */
  public static boolean isLookedUp(Value value, Task task) {
    return task.loopKey().isEmpty()
        && FirstFound.in(value, task).filter(call -> !call.listed()).isPresent();
  }

  /** The choice of an include, which may be one of {@code first_found}. */
  public static FileChoice of(Task task, Value name, String kind) {
    Value terms = task.keys().get("with_first_found").orElse(name);
    return task.keys()
        .get("loop")
        .flatMap(loop -> FirstFound.in(loop, task))
        .or(() -> FirstFound.in(name, task))
        .map(call -> call.choice(task, kind))
        .or(() -> keptIn(name, task.context()))
        .orElseGet(() -> among(terms, false, kind, task.keys().position(), task.context()));
  }

  /** What a fact stands for, if its value is a choice among files. */
  public static Optional<Definition> asFact(Value value, Task task) {
    return FirstFound.in(value, task)
        .filter(call -> task.context().conditions().stream().allMatch(Context.Condition::settled))
        .map(
            call -> {
              FileChoice choice = call.choice(task, "files");
              return new Definition.FoundFile(choice.selector, choice.files, call.listed());
            });
  }

  private static Optional<FileChoice> keptIn(Value name, Context context) {
    Matcher fact =
        FACT.matcher(name instanceof Text text ? Jinja.onlyExpression(text.text()).orElse("") : "");
    return fact.matches()
            && context.binder().definitionOf(fact.group(1)).orElse(null)
                instanceof Definition.FoundFile found
            && found.listed() == (fact.group(2) != null)
        ? Optional.of(new FileChoice(found.selector(), found.files(), false))
        : Optional.empty();
  }

  /** The first that exists of a name, a list of names, or maps with {@code files}. */
  static FileChoice among(
      Value terms, boolean lenient, String kind, Position position, Context context) {
    Binder binder = context.binder();
    List<Preview.Trial> trials =
        context
            .project()
            .preview()
            .trials(context.hosts(), List.of(), context.loop().map(Loop::items));
    boolean skip =
        lenient
            || terms.flattened().stream()
                .anyMatch(
                    term ->
                        term instanceof Mapping options
                            && options.get("skip").flatMap(Trees::flag).orElse(false));
    List<Value> candidates = new ArrayList<>();
    Map<String, Path> files = new LinkedHashMap<>();
    for (String written : namesIn(terms)) {
      Whereabouts where = Whereabouts.of(written, kind, position, context);
      try {
        candidates.add(binder.value(Trees.text(where.name())));
      } catch (Untranslatable why) {
        if (skip || files.isEmpty()) {
          throw why;
        }
        // A node that would have needed this name or a later one finds none, and its plan says so.
        break;
      }
      Preview.texts(trials, candidates.get(candidates.size() - 1))
          // A loop with no items tells nothing.
          .filter(names -> !names.isEmpty())
          .map(List::copyOf)
          .orElseGet(() -> guess(where, kind, context))
          .forEach(
              known ->
                  where
                      .find(known)
                      .filter(Files::isRegularFile)
                      .ifPresent(path -> files.putIfAbsent(known, path)));
    }
    if (candidates.size() == 1 && !skip) {
      return new FileChoice(candidates.get(0), files, false);
    }
    String found =
        "%s | select('in', %s)"
            .formatted(
                Jinja.expressionOf(Trees.list(candidates)),
                Jinja.expressionOf(Trees.texts(files.keySet())));
    return new FileChoice(
        Trees.expression(skip ? "(" + found + " | list + ['']) | first" : found + " | first"),
        files,
        skip);
  }

  private static List<String> namesIn(Value terms) {
    List<String> names = new ArrayList<>();
    for (Value term : terms.flattened()) {
      Mapping options = term instanceof Mapping map ? map : Trees.map(Map.of("files", term));
      List<String> folders =
          options
              .get("paths")
              .map(
                  paths ->
                      paths.flattened().stream()
                          .map(path -> Trees.string(path).replaceFirst("/*$", "/"))
                          .toList())
              .orElse(List.of(""));
      for (String folder : folders) {
        options
            .get("files")
            .map(Value::flattened)
            .orElse(List.of())
            .forEach(file -> names.add(folder + Trees.string(file)));
      }
    }
    return names;
  }

  /** Facts will tell which file it is. Ansible spells the name of a system with a capital. */
  private static List<String> guess(Whereabouts where, String kind, Context context) {
    Matcher system = CAPITALISED.matcher(where.name());
    int capital =
        system.find() && system.start() == where.name().indexOf("{{") ? system.start() : -1;
    List<String> names =
        where.guesses(where.name()).stream()
            .filter(
                name ->
                    capital < 0
                        || Character.isUpperCase(name.charAt(capital))
                        || name.startsWith("openSUSE", capital))
            .filter(
                name ->
                    !name.matches("(?:.*/)?main\\.ya?ml")
                        && where.find(name).filter(context.files()::contains).isEmpty())
            .filter(
                name ->
                    !kind.equals("vars")
                        || where.find(name).filter(file -> isAList(file, context)).isEmpty())
            .toList();
    // The variables of a system without an agent would only get in the way. Its tasks are listed.
    List<String> ofNodes =
        names.stream()
            .filter(
                name -> capital < 0 || !name.substring(capital).matches(Systems.OTHERS + "[-_.].*"))
            .toList();
    return kind.equals("vars") && !ofNodes.isEmpty() ? ofNodes : names;
  }

  /** As a playbook or a file of tasks is, which a guess may come across. */
  private static boolean isAList(Path file, Context context) {
    ProjectFiles files = context.project().files();
    return Files.isRegularFile(file)
        && !files.isVaulted(file)
        && files.yaml(file) instanceof Sequence;
  }
}
