package dev.drover.controller.ansible.module;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The package managers' modules. */
final class PackageModules {
  /** The arguments that are options of the package manager, which take a value. */
  private static final Map<String, String> VALUED =
      ImmutableMap.of(
          "disablerepo",
          "--disablerepo",
          "enablerepo",
          "--enablerepo",
          "exclude",
          "--exclude",
          "default_release",
          "--target-release");

  private PackageModules() {}

  static void packages(Call call) {
    Arguments arguments = call.arguments;
    arguments.ignore(
        "update_cache",
        "update-cache",
        "cache_valid_time",
        "update_cache_retries",
        "lock_timeout",
        "force_apt_get",
        "allow_downgrade",
        "use");
    for (String name :
        List.of(
            "autoremove", "force", "only_upgrade", "disable_gpg_check", "allow_unauthenticated")) {
      arguments.expect(false, name);
    }
    if (arguments.has("upgrade")) {
      throw new Untranslatable(
          "it upgrades packages, which is no state to keep", "run `drover upgrade`");
    }

    Optional<Value> names = arguments.take("name", "pkg", "package");
    if (names.isEmpty()) {
      arguments.ignore("state");
      call.needsNothing("package lists are fetched when something is to be installed");
      return;
    }
    if (arguments.has("policy_rc_d")) {
      withPolicy(call, names.get());
      return;
    }
    Map<String, Value> fields = stateOf(call);
    List<Value> options = optionsOf(call);
    if (!options.isEmpty()) {
      fields.put("options", Trees.list(options));
    }
    List<Value> unversioned = new ArrayList<>();
    for (Value name : Trees.commaList(names.get())) {
      List<String> parts = Jinja.split(Trees.string(name), '=');
      if (parts.size() == 2) {
        Declaration entry = call.declare(Kind.PACKAGE, Trees.text(parts.get(0)));
        fields.forEach(entry::set);
        entry.set("version", parts.get(1));
      } else {
        unversioned.add(name);
      }
    }
    if (!unversioned.isEmpty()) {
      Value name = unversioned.size() == 1 ? unversioned.get(0) : Trees.list(unversioned);
      fields.forEach(call.declare(Kind.PACKAGE, name)::set);
    }
  }

  static void pacman(Call call) {
    Value names =
        call.arguments
            .take("name", "pkg", "package")
            .orElseThrow(() -> call.arguments.missing("name"));
    new Script(call, "pacman.sh")
        .with("name", spaced(names))
        .flags("update_cache")
        .withState()
        .declare("packages", "name");
  }

  /** apt has no option that keeps a package's services from starting. */
  private static void withPolicy(Call call, Value names) {
    String state = call.arguments.choice("present", "state");
    if (!state.equals("present")) {
      throw call.arguments.unsupported("state", state + "` with `policy_rc_d");
    }
    new Script(call, "apt.sh")
        .with("name", spaced(names))
        .texts("policy_rc_d")
        .declare("packages", "name")
        .set("timeout", "2h");
  }

  private static Value spaced(Value names) {
    return names.templated()
        ? Trees.expression(
            "[" + Jinja.expressionOf(names) + "] | flatten | join(' ') | replace(',', ' ')")
        : Trees.text(Trees.commaList(names).stream().map(Trees::string).collect(joining(" ")));
  }

  /** Ansible's {@code latest} is a version to Drover. */
  private static Map<String, Value> stateOf(Call call) {
    Map<String, Value> fields = new LinkedHashMap<>();
    Optional<Value> state =
        Optional.ofNullable(call.task.action().arguments().get("state")).map(call.binder::value);
    if (state.stream()
        .flatMap(written -> call.behind(written).stream())
        .noneMatch(PackageModules::mentionsLatest)) {
      call.arguments.presence().ifPresent(presence -> fields.put("state", presence));
      return fields;
    }
    Value word = call.arguments.require("state");
    call.notes.add(
        "a newer version is seen only once the node has fetched its package lists, as it does to install something");
    if (word.templated()) {
      String operand = Jinja.operandOf(word);
      fields.put("state", Trees.expression(operand + " | replace('latest', 'present')"));
      fields.put("version", Trees.expression("'latest' if " + operand + " == 'latest' else none"));
    } else {
      fields.put("version", word);
    }
    return fields;
  }

  private static boolean mentionsLatest(Value value) {
    return value.any(part -> part instanceof Text text && text.text().contains("latest"));
  }

  private static List<Value> optionsOf(Call call) {
    List<Value> options = new ArrayList<>();
    if (!call.arguments.flag(true, "install_recommends", "install-recommends")) {
      options.add(Trees.text("--no-install-recommends"));
    }
    if (call.arguments.flag(false, "purge")) {
      options.add(Trees.text("--purge"));
      call.notes.add("a package that was removed earlier keeps its configuration files");
    }
    VALUED.forEach(
        (argument, option) ->
            call.arguments
                .take(argument)
                .ifPresent(values -> options.addAll(each(option + "=", values))));
    return options;
  }

  private static List<Value> each(String option, Value values) {
    if (!values.templated()) {
      return Trees.commaList(values).stream()
          .<Value>map(value -> Trees.text(option + Trees.string(value)))
          .toList();
    }
    return List.of(
        Trees.expression(
            "[%s] | flatten | select | map('regex_replace', '^', '%s') | list"
                .formatted(Jinja.expressionOf(values), option)));
  }
}
