package dev.drover.controller.ansible.module;

import com.google.common.collect.ImmutableMap;
import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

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

  private static final Pattern RPM = Pattern.compile("\\.rpm(?![\\w./-])");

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
        "use");
    if (arguments.has("deb") || namesARpm(call)) {
      fromFile(call);
      return;
    }
    arguments.ignore("allow_downgrade");
    if (call.task.module().equals("apt")
        && !arguments.has("name", "pkg", "package", "upgrade")
        && arguments.has("autoremove")) {
      new Script(call, "autoremove.sh")
          .flags("autoremove", "purge")
          .declare("no_leftovers")
          .set("timeout", "2h");
      call.notes.add("the agent also removes such packages between applies");
      return;
    }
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
    FirewalldLockout.warnOfInstalling(names.get(), call);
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

  private static boolean namesARpm(Call call) {
    return Optional.ofNullable(call.task.action().arguments().get("name"))
        .filter(name -> name instanceof Text && !call.task.module().equals("apt"))
        .map(call.binder::value)
        .filter(
            name ->
                call.behind(name).stream()
                    .anyMatch(part -> part instanceof Text text && RPM.matcher(text.text()).find()))
        .isPresent();
  }

  private static void fromFile(Call call) {
    String state = call.arguments.choice("present", "state");
    if (!Set.of("present", "installed", "latest").contains(state)) {
      throw call.arguments.unsupported("state", state);
    }
    new Script(call, "package-file.sh")
        .with("file", call.arguments.require("deb", "name"))
        .flags("allow_downgrade", "install_recommends", "disable_gpg_check")
        .declare("package", "file")
        .set("timeout", "2h");
    call.notes.add("a URL is fetched once and kept; a path must stay on the node");
  }

  /** dpkg takes no selection for a package that it does not know. */
  static void selection(Call call) {
    Value name = call.arguments.require("name");
    String selection = Words.quote(call.arguments.require("selection"));
    call.declare(Kind.COMMAND, call.label("selection", List.of(name)))
        .set("run", "echo %s %s | dpkg --set-selections".formatted(Words.quote(name), selection))
        .set(
            "unless",
            "set -- $(dpkg --get-selections %s); [ $# = 0 ] || [ \"$2\" = %s ]"
                .formatted(Words.quote(name), selection));
  }

  static void pacman(Call call) {
    Value names =
        call.arguments
            .take("name", "pkg", "package")
            .orElseThrow(() -> call.arguments.missing("name"));
    new Script(call, "pacman.sh")
        .withWords("name", names)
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
        .withWords("name", names)
        .texts("policy_rc_d")
        .declare("packages", "name")
        .set("timeout", "2h");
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
    if (call.arguments.flag(false, "allowerasing")) {
      options.add(Trees.text("--allowerasing"));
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
