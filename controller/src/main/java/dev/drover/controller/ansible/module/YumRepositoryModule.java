package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * {@code yum_repository}: one of {@code repositories}, or with more settings, the lines of its
 * file.
 */
final class YumRepositoryModule {
  private static final Set<String> PLAIN =
      Set.of("name", "description", "baseurl", "gpgkey", "state");
  private static final Set<String> USUALLY_TRUE = Set.of("enabled", "gpgcheck");
  private static final List<String> LISTS = List.of("baseurl", "gpgkey", "exclude", "includepkgs");
  private static final List<String> FLAGS =
      List.of(
          "enabled",
          "gpgcheck",
          "repo_gpgcheck",
          "module_hotfixes",
          "skip_if_unavailable",
          "sslverify");
  private static final List<String> TEXTS =
      List.of(
          "metalink",
          "mirrorlist",
          "metadata_expire",
          "priority",
          "cost",
          "failovermethod",
          "proxy",
          "sslcacert",
          "sslclientcert",
          "sslclientkey");

  private YumRepositoryModule() {}

  static void translate(Call call) {
    Arguments arguments = call.arguments;
    if (!call.task.action().arguments().entrySet().stream()
        .allMatch(YumRepositoryModule::isPlain)) {
      asLines(call);
      return;
    }
    USUALLY_TRUE.forEach(arguments::ignore);
    arguments.ignore("description");
    call.declare(Kind.REPOSITORY, arguments.require("name"))
        .set("url", arguments.text("baseurl"))
        .set("key", arguments.text("gpgkey"))
        .set("state", arguments.presence());
  }

  private static boolean isPlain(Map.Entry<String, Value> argument) {
    return USUALLY_TRUE.contains(argument.getKey())
        ? Trees.flag(argument.getValue()).orElse(false)
        : PLAIN.contains(argument.getKey());
  }

  private static void asLines(Call call) {
    Arguments arguments = call.arguments;
    Value name = arguments.require("name");
    Value path =
        Trees.text(
            "%s/%s.repo"
                .formatted(
                    arguments.choice("/etc/yum.repos.d", "reposdir"),
                    Trees.string(arguments.textOr(name, "file"))));
    Map<String, Value> options = optionsOf(arguments);
    Attributes attributes = Attributes.of(call);
    Value state = arguments.presence().orElse(Trees.text("present"));
    String absent = Jinja.operandOf(state) + " == 'absent'";
    if (!Trees.string(state).equals("present")) {
      declare(
              call,
              state.templated() ? List.of(absent) : List.of(),
              Kind.LINE,
              call.label("repository", List.of(name)))
          .set("path", path)
          .set("section", name)
          .set("state", "absent");
    }
    if (Trees.string(state).equals("absent")) {
      return;
    }
    List<String> wanted = state.templated() ? List.of("not (" + absent + ")") : List.of();
    if (!attributes.isEmpty()) {
      attributes.setOn(declare(call, wanted, Kind.FILE, path));
    }
    options.forEach(
        (option, value) -> {
          Value label =
              Trees.text(Trees.string(call.label("repository", List.of(name))) + " " + option);
          List<String> conditions = new ArrayList<>(wanted);
          if (Trees.string(value).contains("none")) {
            conditions.add(Jinja.operandOf(value) + " not in [none, '', 'None']");
          }
          declare(call, conditions, Kind.LINE, label)
              .set("path", path)
              .set("section", name)
              .set("option", option)
              .set("value", value)
              .set("create", Trees.scalar(true));
        });
    call.notes.add("other settings that the repository has in its file stay");
  }

  private static Map<String, Value> optionsOf(Arguments arguments) {
    Map<String, Value> options = new TreeMap<>();
    arguments.text("description").ifPresent(text -> options.put("name", text));
    TEXTS.forEach(name -> arguments.text(name).ifPresent(text -> options.put(name, text)));
    LISTS.forEach(
        name ->
            arguments.text(name).ifPresent(list -> options.put(name, Arguments.joined(list, " "))));
    FLAGS.forEach(
        name -> arguments.switchOf(name).ifPresent(flag -> options.put(name, digitOf(flag))));
    return options;
  }

  private static Value digitOf(Value flag) {
    String code = Jinja.operandOf(flag);
    return Trees.flag(flag)
        .<Value>map(on -> Trees.text(on ? "1" : "0"))
        .orElseGet(
            () ->
                Trees.expression(
                    code.contains("none")
                        ? "none if %1$s is none else %1$s | bool | int".formatted(code)
                        : code + " | bool | int"));
  }

  private static Declaration declare(Call call, List<String> conditions, Kind kind, Value name) {
    return conditions.isEmpty()
        ? call.declare(kind, name)
        : call.declareIf(Jinja.allOf(conditions), kind, name);
  }
}
