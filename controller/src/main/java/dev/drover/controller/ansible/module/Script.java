package dev.drover.controller.ansible.module;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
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
 * variables of the same names, so none is ever code, or among a process's arguments.
 */
final class Script {
  private static final Path FOLDER = Path.of("modules");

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
    call.takeOwnSettings();
    List<Value> parts =
        Stream.of(identifying).map(environment::get).filter(Objects::nonNull).toList();
    Path place = FOLDER.resolve(file);
    call.effects.add(() -> call.assets.write(place, source()));
    Map<String, Value> variables = new LinkedHashMap<>(ofTheTask());
    variables.put(
        "script", Trees.expression("lookup('file', " + Jinja.quote(place.toString()) + ")"));
    variables.putAll(environment);
    return call.declare(Kind.COMMAND, call.label(call.task.module().replace('_', '-'), parts))
        .set("run", "eval \"$script\"; make_" + subject)
        .set("unless", "eval \"$script\"; has_" + subject)
        .set("env", Trees.map(variables))
        .set("user", Identity.of(call));
  }

  private Map<String, Value> ofTheTask() {
    Value written = call.context.keyword("environment").orElse(Trees.map(Map.of()));
    if (Definitions.asAnsiblePrints(call.binder.value(written)) instanceof Mapping map) {
      return Trees.entries(map);
    }
    throw new Untranslatable(
        "its `environment` is not written out as a map", "write out each variable");
  }

  private String source() {
    try {
      return Resources.toString(Resources.getResource(Script.class, file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
