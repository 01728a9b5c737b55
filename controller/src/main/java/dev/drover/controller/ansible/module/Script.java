package dev.drover.controller.ansible.module;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.variable.Definitions;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A command for a module that has no resource, made of two functions of a shell script: {@code
 * has_X} as its guard, and {@code make_X}. The module's arguments reach them as environment
 * variables of the same names, so none is ever code.
 */
final class Script {
  private static final Path FOLDER = Path.of("modules");
  private static final String EVALUATE = "eval \"$script\"; ";

  private final Call call;
  private final String file;
  private final Map<String, Value> environment = new LinkedHashMap<>();

  /** {@code file} is a resource beside this class. */
  Script(Call call, String file) {
    this.call = call;
    this.file = file;
  }

  @CanIgnoreReturnValue
  Script with(String name, Value value) {
    environment.put(name, value);
    return this;
  }

  /** Passes on a list, or a text with commas, as words with a space between them. */
  Script withWords(String name, Value list) {
    return with(name, Arguments.joined(list, " "));
  }

  /** Passes on arguments that are text. Aliases follow a name after a {@code |}. */
  @CanIgnoreReturnValue
  Script texts(String... arguments) {
    for (String spellings : arguments) {
      String[] names = spellings.split("\\|", -1);
      call.arguments.text(names).ifPresent(value -> with(names[0], value));
    }
    return this;
  }

  /** Passes on booleans as {@code true} or {@code false}; one that is omitted is neither. */
  @CanIgnoreReturnValue
  Script flags(String... names) {
    for (String name : names) {
      call.arguments
          .switchOf(name)
          .map(
              flag ->
                  flag.templated()
                      ? Trees.expression(Jinja.operandOf(flag) + " | bool | lower")
                      : flag)
          .ifPresent(flag -> with(name, flag));
    }
    return this;
  }

  Script withState() {
    call.arguments.presence().ifPresent(state -> with("state", state));
    return this;
  }

  /** {@code identifying} are the arguments that tell the items of a loop apart. */
  @CanIgnoreReturnValue
  Declaration declare(String subject, String... identifying) {
    if (call.triggers().isEmpty()) {
      Declaration command =
          command(
              Map.of("unless", Trees.text(EVALUATE + "has_" + subject)),
              "make_" + subject,
              identifying);
      RivalScripts.veto(command, file, List.of(identifying), call);
      return command;
    }
    if (call.context.keyword("notify").isPresent()) {
      call.notes.add("it notifies whenever it is triggered, even if it has nothing to change");
    }
    return command(Map.of(), "(has_%1$s) || make_%1$s".formatted(subject), identifying)
        .link("on_change", call.triggers());
  }

  /** A command that runs only while a path is missing. */
  void declareUntil(Value path, String subject, String... identifying) {
    command(Map.of("creates", path), "make_" + subject, identifying);
  }

  /** An expression for the text of one of the scripts, which goes to the site. */
  static String textOf(String file, Call call) {
    Path place = FOLDER.resolve(file);
    call.effects.add(() -> call.assets.write(place, source(file)));
    return "lookup('file', " + Jinja.quote(place.toString()) + ")";
  }

  @CanIgnoreReturnValue
  private Declaration command(Map<String, Value> guard, String line, String... identifying) {
    call.takeOwnSettings();
    environment.forEach((name, value) -> ShownSecrets.refuseInArgument(file, name, value, call));
    List<Value> parts =
        Stream.of(identifying).map(environment::get).filter(Objects::nonNull).toList();
    Map<String, Value> variables = new LinkedHashMap<>();
    variables.put("script", Trees.expression(textOf(file, call)));
    variables.putAll(environment);
    Declaration command =
        call.declare(Kind.COMMAND, call.label(call.task.module().replace('_', '-'), parts))
            .running(file, environment)
            .set("run", EVALUATE + line);
    guard.forEach(command::set);
    return command.set("env", withThoseOfTheTask(variables)).set("user", Identity.of(call));
  }

  private Value withThoseOfTheTask(Map<String, Value> variables) {
    Value written = call.context.keyword("environment").orElse(Trees.map(Map.of()));
    Value bound = Definitions.asAnsiblePrints(call.binder.value(written));
    if (!(bound instanceof Mapping map)) {
      return Trees.expression(
          Jinja.operandOf(bound) + " | combine(" + Jinja.expressionOf(Trees.map(variables)) + ")");
    }
    Map<String, Value> all = Trees.entries(map);
    all.putAll(variables);
    return Trees.map(all);
  }

  private static String source(String file) {
    try {
      return Resources.toString(Resources.getResource(Script.class, file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
