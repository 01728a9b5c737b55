package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code user}, {@code group} and {@code authorized_key}. */
final class AccountModules {
  private static final Pattern FROM_FILE =
      Pattern.compile("lookup\\(\\s*['\"](?:ansible\\.builtin\\.)?file['\"]\\s*,\\s*([^,]+)\\)");

  private AccountModules() {}

  static void group(Call call) {
    Arguments arguments = call.arguments;
    call.declare(Kind.GROUP, arguments.require("name"))
        .set("gid", arguments.take("gid"))
        .set("system", arguments.switchOf("system"))
        .set("state", arguments.presence());
  }

  static void user(Call call) {
    Arguments arguments = call.arguments;
    Value name = arguments.require("name", "user");
    Declaration entry = call.declare(Kind.USER, name).set("state", arguments.presence());
    for (String flag : List.of("remove", "force", "move_home")) {
      arguments.expect(false, flag);
    }
    arguments
        .text("group")
        .filter(
            group -> !YamlText.flow(group).equals(YamlText.flow(name)) && !entry.hasState("absent"))
        .ifPresent(group -> givePrimaryGroup(entry, group, call));
    Optional<Value> groups = arguments.take("groups").map(written -> groupsOf(written, call));
    if (!arguments.flag(false, "append") && groups.isPresent()) {
      call.notes.add("the user's other memberships stay");
    }
    if (!arguments.choice("always", "update_password").equals("always")
        && arguments.has("password")) {
      throw arguments.unsupported("update_password", "on_create");
    }
    entry
        .set("uid", arguments.take("uid"))
        .set("groups", groups)
        .set("shell", arguments.text("shell"))
        .set("home", arguments.text("home"))
        .set("system", arguments.switchOf("system"))
        .set("password_hash", arguments.text("password"));
    checkHome(entry, call);
    arguments.text("comment").ifPresent(comment -> describe(entry, comment, call));
    if (arguments.flag(false, "generate_ssh_key") && !entry.hasState("absent")) {
      generateKey(name, call);
    }
  }

  private static void generateKey(Value user, Call call) {
    Script script = new Script(call, "ssh-key.sh").with("name", user);
    Optional<Value> file =
        call.arguments.text("ssh_key_file").map(path -> RootsHome.require(path, call));
    if (file.isPresent()) {
      script.with("ssh_key_file", file.get());
      call.notes.add("the user makes its own key, and must be able to write there");
    }
    script
        .texts("ssh_key_type", "ssh_key_bits", "ssh_key_comment")
        .declare("key", "name")
        .selfContained();
  }

  /** Drover makes a home for each ordinary user, and for a system user only if it is named. */
  private static void checkHome(Declaration entry, Call call) {
    boolean wanted = call.arguments.flag(true, "create_home", "createhome");
    boolean system =
        Optional.ofNullable(entry.fields().get("system")).flatMap(Trees::flag).orElse(false);
    boolean made = !system || entry.fields().containsKey("home");
    if (wanted != made && !entry.hasState("absent")) {
      call.notes.add(
          made
              ? "a new user gets a home directory"
              : "a new system user gets no home directory, unless `home` names one");
    }
  }

  /** Ansible also takes the groups as one text with commas. */
  private static Value groupsOf(Value written, Call call) {
    boolean joined =
        written.templated()
            && call.preview(written).orElse(Set.of()).stream().anyMatch(text -> text.contains(","));
    if (written instanceof Text && joined) {
      return Trees.expression(
          Jinja.operandOf(written) + ".split(',') | map('trim') | select | list");
    }
    return Trees.list(Trees.commaList(written));
  }

  private static void givePrimaryGroup(Declaration user, Value group, Call call) {
    Value label = call.label("primary-group", List.of(user.name()));
    Declaration command =
        group.templated()
            ? call.declareIf(Jinja.operandOf(group) + " not in [none, '']", Kind.COMMAND, label)
            : call.declare(Kind.COMMAND, label);
    command
        .set(
            "run",
            Trees.list(List.of(Trees.text("usermod"), Trees.text("--gid"), group, user.name())))
        .set(
            "unless",
            "! gid=$(id -g -- %s) || [ \"$gid\" = \"$(getent group %s | cut -d: -f3)\" ]"
                .formatted(Words.quote(user.name()), Words.quote(group)))
        .selfContained();
    call.notes.add(
        "a new user first gets a group of its own name, which stays if its `group` is another");
  }

  private static void describe(Declaration user, Value comment, Call call) {
    if (user.hasState("absent")) {
      return;
    }
    Value label = call.label("describe-user", List.of(user.name()));
    boolean optional = comment.templated() && Trees.string(comment).contains("none");
    Declaration command =
        optional
            ? call.declareIf(Jinja.operandOf(comment) + " is not none", Kind.COMMAND, label)
            : call.declare(Kind.COMMAND, label);
    String name = Words.quote(user.name());
    command
        .set(
            "run",
            Trees.list(
                List.of(Trees.text("usermod"), Trees.text("--comment"), comment, user.name())))
        .set(
            "unless",
            "! entry=$(getent passwd %s) || [ \"$(echo \"$entry\" | cut -d: -f5)\" = %s ]"
                .formatted(name, Words.quote(comment)))
        .selfContained();
  }

  static void authorizedKey(Call call) {
    Arguments arguments = call.arguments;
    if (arguments.presence().isPresent()) {
      throw new Untranslatable(
          "it may remove a key", "list the keys to keep, with `ssh_keys_exclusive`");
    }
    arguments.expect(true, "manage_dir");
    arguments.ignore("comment");
    Value written = arguments.raw("key").orElseThrow(() -> arguments.missing("key"));
    Optional<Value> options = arguments.text("key_options");
    Matcher lookup = FROM_FILE.matcher(Jinja.onlyExpression(Trees.string(written)).orElse(""));
    Value keys;
    if (lookup.matches() && options.isEmpty()) {
      String path = lookup.group(1).strip();
      Value file =
          path.matches("'[^']*'|\"[^\"]*\"")
              ? Trees.text(path.substring(1, path.length() - 1))
              : Trees.expression(path);
      keys =
          Trees.list(
              List.of(
                  Trees.map(
                      Map.of(
                          "file",
                          Trees.string(file).startsWith("~/")
                              ? file
                              : LocalFile.find(call, file, "files").source()))));
    } else {
      keys = spelledOut(call.binder.value(written), options, call);
    }
    Value user = arguments.require("user");
    Optional<Value> exclusive = arguments.switchOf("exclusive");
    if (call.loops()
        && exclusive.flatMap(Trees::flag).orElse(false)
        && !Reads.namesIn(user).contains("item")) {
      throw new Untranslatable(
          "each item removes the keys of the one before, and a user's keys add up",
          "list the keys to keep in one `key`");
    }
    call.declare(Kind.USER, user).set("ssh_keys", keys).set("ssh_keys_exclusive", exclusive);
  }

  private static Value spelledOut(Value key, Optional<Value> options, Call call) {
    Set<String> known = call.preview(key).orElse(Set.of(Trees.string(key)));
    if (known.stream().anyMatch(text -> text.startsWith("http"))) {
      throw new Untranslatable(
          "its keys come from a URL", "save them in a file, and name it with `{file: PATH}`");
    }
    if (key.templated()
        && options.isEmpty()
        && known.stream().anyMatch(text -> text.contains("\n"))) {
      return Trees.expression(Jinja.operandOf(key) + ".splitlines() | select | list");
    }
    String prefix = options.map(text -> Trees.string(text) + " ").orElse("");
    return Trees.texts(
        Jinja.split(Trees.string(key), '\n').stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(line -> prefix + line.strip())
            .toList());
  }
}
