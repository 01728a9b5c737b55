package dev.drover.controller.ansible.play;

import com.google.common.base.Splitter;
import dev.drover.controller.ansible.source.Escapes;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.problem.ManifestException;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A module and its arguments, however they were written.
 *
 * @param module its short name, if it is of one of Ansible's own collections
 * @param freeForm the words that are no {@code key=value}, such as a command
 * @param flaw why the arguments cannot be known, if they cannot
 */
public record Action(
    String module, Map<String, Value> arguments, String freeForm, Optional<Untranslatable> flaw) {
  private static final Pattern COLLECTION =
      Pattern.compile(
          "^(?:ansible\\.(?:builtin|legacy|posix)|community\\.(?:general(?:\\.system)?|mysql|postgresql))\\.");
  private static final Pattern ARGUMENT = Pattern.compile("(?s)(\\w+)=(.*)");
  private static final Set<String> COMMANDS = Set.of("command", "shell", "script", "raw");
  private static final Set<String> OF_COMMANDS =
      Set.of("creates", "removes", "chdir", "executable", "warn", "stdin");

  static Action of(Mapping task) {
    List<String> keys = task.names().stream().filter(key -> !Keywords.isOfTasks(key)).toList();
    if (keys.size() != 1) {
      throw new ManifestException(
          task.position(),
          keys.isEmpty()
              ? "this task names no module"
              : "this task names several modules: " + String.join(", ", keys),
          "give it one, with its arguments indented below it");
    }
    String module = keys.get(0);
    Value written = task.get(module).orElse(Trees.text(""));
    Optional<Untranslatable> flaw = Optional.empty();
    if (module.equals("local_action")) {
      flaw =
          Optional.of(
              new Untranslatable("it runs on the controller", "run it before `drover apply`"));
    }
    if (module.equals("action") || module.equals("local_action")) {
      Value line = written instanceof Mapping map ? map.get("module").orElse(written) : written;
      List<String> words =
          Splitter.onPattern("\\s+")
              .limit(2)
              .splitToList(line instanceof Text text ? text.text().strip() : module);
      module = words.get(0);
      written =
          written instanceof Mapping map
              ? map.without("module")
              : Trees.text(words.size() > 1 ? words.get(1) : "");
    }
    module = COLLECTION.matcher(module).replaceFirst("");
    Map<String, Value> arguments = new LinkedHashMap<>();
    String freeForm = "";
    for (Value part : List.of(task.get("args").orElse(Trees.map(Map.of())), written)) {
      if (part instanceof Mapping map) {
        arguments.putAll(Trees.entries(map));
      } else if (part instanceof Text text && part.equals(written)) {
        freeForm = takeArguments(text, COMMANDS.contains(module), arguments);
      } else {
        flaw =
            Optional.of(
                new Untranslatable("its arguments are not a map", "write each argument out"));
      }
    }
    return new Action(module, arguments, freeForm, flaw);
  }

  /** Gives what is left of a line, with its own spacing. */
  private static String takeArguments(Text line, boolean command, Map<String, Value> arguments) {
    StringBuilder rest = new StringBuilder();
    int done = 0;
    for (Words.Word word : Words.of(line.text())) {
      Matcher argument = ARGUMENT.matcher(word.source());
      if (argument.matches() && (!command || OF_COMMANDS.contains(argument.group(1)))) {
        String value =
            Escapes.decode(argument.group(2).replaceFirst("(?s)\\A(['\"])(.*)\\1\\z", "$2"));
        arguments.put(argument.group(1), Text.written(value, Text.Style.QUOTED, line.position()));
        rest.append(line.text().substring(done, word.start()).stripTrailing());
        done = word.end();
      }
    }
    return rest.append(line.text().substring(done)).toString().strip();
  }

  /** Its free-form text, or else the first of these arguments. */
  public Optional<Value> subject(String... names) {
    return freeForm.isEmpty()
        ? Stream.of(names).map(arguments::get).filter(Objects::nonNull).findFirst()
        : Optional.of(Trees.text(freeForm));
  }
}
