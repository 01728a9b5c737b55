package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Assets;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.source.Folders;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import dev.drover.controller.template.Templates;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code file}, {@code copy} and {@code template}. */
final class PathModules {
  private PathModules() {}

  static void file(Call call) {
    Arguments arguments = call.arguments;
    Value path = call.path("path", "dest", "name");
    arguments.ignore("force", "follow");
    boolean recursive = arguments.flag(false, "recurse");
    for (String time : List.of("access_time", "modification_time")) {
      String value = arguments.choice("preserve", time);
      if (!value.equals("preserve")) {
        throw arguments.unsupported(time, value);
      }
    }
    Attributes attributes = Attributes.of(call);
    Optional<Value> target = arguments.text("src").map(written -> RootsHome.require(written, call));
    Value state =
        arguments
            .take("state")
            .orElse(
                Trees.text(
                    target.isPresent()
                        ? "link"
                        : recursive || isDirectory(path, call) ? "directory" : "file"));
    Set<String> states =
        state.templated()
            ? call.preview(state)
                .filter(known -> !known.isEmpty())
                .orElseThrow(
                    () ->
                        new Untranslatable(
                            "its `state` is not known", "make one task for each state"))
            : Set.of(Trees.string(state));
    if (states.equals(Set.of("absent")) && !state.templated() && !call.triggers().isEmpty()) {
      removeAfterAChange(call, path);
      return;
    }
    if (states.equals(Set.of("absent"))
        && !state.templated()
        && (isDirectory(path, call) || isFound(call))) {
      ScriptedPaths.remove(call, path);
      return;
    }
    if (states.equals(Set.of("directory"))
        && !state.templated()
        && !recursive
        && !call.isTriggered()) {
      if (Guards.takeMissing(call, path)) {
        ScriptedPaths.missingDirectory(call, path, attributes);
        return;
      }
      if (Identity.of(call).isPresent()) {
        ScriptedPaths.directory(call, path, attributes);
        return;
      }
    }
    if (recursive && (state.templated() || !states.equals(Set.of("directory")))) {
      throw arguments.unsupported("recurse", "true");
    }
    boolean once = states.equals(Set.of("touch")) && Guards.takeMissing(call, path);
    if (states.contains("file")) {
      Safeguards.requireTheFile(call);
    }
    for (String one : states) {
      Kind kind =
          one.equals("directory") || (one.equals("absent") && isDirectory(path, call))
              ? Kind.DIRECTORY
              : Kind.FILE;
      Declaration entry =
          state.templated()
              ? call.declareIf(Jinja.operandOf(state) + " == " + Jinja.quote(one), kind, path)
              : call.declare(kind, path);
      switch (one) {
        case "directory" -> directory(entry, attributes, call);
        case "file", "touch" -> attributes.setOn(entry);
        case "link" ->
            link(entry, target.orElseThrow(() -> arguments.missing("src")), attributes, call);
        case "absent" -> absent(entry);
        default -> throw arguments.unsupported("state", one);
      }
      if (once) {
        writeOnce(entry.set("content", ""), Trees.scalar(false), attributes, call);
      }
    }
    if (recursive && !attributes.isEmpty()) {
      if (Identity.of(call).isPresent()) {
        throw arguments.unsupported("recurse", "true` with `become_user");
      }
      ScriptedPaths.tree(call, path, attributes);
    }
    if (state.templated()) {
      call.notes.add(
          "it covers only the states that its variables give today: " + String.join(", ", states));
    }
  }

  /** Whether a probe gives its items. They are gone from the answer once they are removed. */
  private static boolean isFound(Call call) {
    return call.items()
        .filter(items -> !Probe.readBy(call.behind(Trees.expression(items))).isEmpty())
        .isPresent();
  }

  /** Ansible gives the parents that it makes the same mode and owners. */
  private static void directory(Declaration entry, Attributes attributes, Call call) {
    attributes.setOn(entry);
    String path = Trees.string(entry.name()).replaceFirst("/+$", "");
    String parent =
        path.substring(0, Math.max(0, path.length() - Jinja.baseName(path).length() - 1));
    boolean owned =
        attributes.owner().filter(owner -> !Trees.string(owner).equals("root")).isPresent();
    if (owned && !path.matches("/[^/{]*") && !isDirectory(Trees.text(parent), call)) {
      call.notes.add("any parent directory that is missing is made for root, with mode 755");
    }
  }

  /** A leading {@code ~user} is left for the shell, which expands it as Ansible does. */
  private static void removeAfterAChange(Call call, Value path) {
    String text = Trees.string(path);
    String home = text.replaceFirst("(?s)^(~[\\w-]*/)?.*", "$1");
    call.declare(Kind.COMMAND, call.label("remove", List.of(path)))
        .set("run", "rm -rf -- " + home + Words.quote(Trees.text(text.substring(home.length()))))
        .link("on_change", call.triggers());
  }

  private static void link(Declaration entry, Value target, Attributes attributes, Call call) {
    entry.set("link", target);
    if (!attributes.isEmpty()) {
      call.notes.add("its mode and owners, which Ansible gives to the link's target, are left out");
    }
  }

  private static void absent(Declaration entry) {
    if (entry.kind() == Kind.DIRECTORY) {
      throw new Untranslatable(
          "it removes a directory with all that it holds",
          "use a command, such as `rm -r`, with `unless`");
    }
    entry.set("state", "absent");
  }

  static void copy(Call call) {
    Arguments arguments = call.arguments;
    if (arguments.flag(false, "remote_src") && !arguments.has("content")) {
      ScriptedPaths.copy(call);
      return;
    }
    Value destination = call.path("dest");
    Optional<Value> content = arguments.text("content");
    if (content.isPresent()) {
      if (!(content.get() instanceof Text)
          || call.trials().stream()
              .anyMatch(
                  trial ->
                      trial
                          .value(content.get())
                          .filter(value -> !(value instanceof Text))
                          .isPresent())) {
        throw new Untranslatable("its `content` is not text", "add `| to_json`");
      }
      write(call, destination, "content", content.get());
      return;
    }
    LocalFile source =
        LocalFile.find(
            call, arguments.raw("src").orElseThrow(() -> arguments.missing("src")), "files");
    if (source.isFolder()) {
      copyFolder(call, source, destination);
      return;
    }
    write(call, within(destination, source.name(), call), "source", source.source());
  }

  static void template(Call call) {
    Value destination = call.path("dest");
    call.arguments.expect(true, "trim_blocks");
    call.arguments.expect(false, "lstrip_blocks");
    LocalFile source =
        LocalFile.find(
            call,
            call.arguments.raw("src").orElseThrow(() -> call.arguments.missing("src")),
            "templates");
    write(call, within(destination, source.name(), call), "template", TemplateSource.of(source));
  }

  /** The path that a file gets, where {@code destination} may be the directory to put it in. */
  static Value within(Value destination, Value source, Call call) {
    if (!isDirectory(destination, call)) {
      return destination;
    }
    if (call.preview(source).orElse(Set.of()).stream().anyMatch(text -> text.contains("?"))) {
      throw new Untranslatable(
          "the name of its file cannot be told from its URL", "give the whole path as `dest`");
    }
    return below(destination, source);
  }

  private static void copyFolder(Call call, LocalFile source, Value destination) {
    Attributes attributes = Attributes.of(call);
    call.arguments.expect(true, "force");
    if (attributes.mode().isPresent() || source.name().templated()) {
      throw new Untranslatable(
          "it copies a folder with one mode for all files, or one that variables choose",
          "copy it under `directories`, which keeps only the executable bit");
    }
    Value path =
        Trees.string(source.name()).endsWith("/") ? destination : below(destination, source.name());
    attributes.setOn(call.declare(Kind.DIRECTORY, path).set("source", source.source()));
    if (Folders.filesBelow(source.folder().resolve(Trees.string(source.name()))).stream()
        .anyMatch(Files::isExecutable)) {
      call.notes.add("its executable files stay executable");
    }
  }

  private static void write(Call call, Value path, String field, Value content) {
    if (call.isTriggered() && !field.equals("source")) {
      ScriptedPaths.write(
          call, path, field.equals("content") ? content : rendering(content), Attributes.of(call));
      return;
    }
    Optional<Value> force =
        call.arguments.switchOf("force").filter(flag -> !Trees.flag(flag).orElse(false));
    Optional<Value> overwrite =
        Guards.takeMissing(call, path) ? Optional.of(Trees.scalar(false)) : force;
    call.arguments.expect(false, "follow");
    call.arguments.expect(true, "decrypt");
    Attributes attributes = Attributes.of(call);
    Declaration entry = call.declare(Kind.FILE, path).set(field, content);
    attributes.setOn(entry);
    entry.set("validate", call.arguments.text("validate"));
    overwrite.ifPresent(flag -> writeOnce(entry, flag, attributes, call));
  }

  /** The text of a template, which a role's file names from its own folder. */
  private static Value rendering(Value template) {
    Value place = Trees.text(Assets.ROLES + "/" + Trees.string(template));
    return Trees.expression("lookup('template', " + Jinja.expressionOf(place) + ")");
  }

  static void writeOnce(Declaration entry, Value overwrite, Attributes attributes, Call call) {
    entry.set("overwrite", overwrite);
    if (!attributes.isEmpty()) {
      call.notes.add(
          "a file that is there already keeps its content, but gets the mode and owners");
    }
  }

  private static Value below(Value folder, Value file) {
    String name = Jinja.baseName(Trees.string(file));
    return Trees.text(
        Trees.string(folder).replaceFirst("/*$", "/")
            + (Templates.isTemplate(name)
                ? "{{ " + Jinja.operandOf(Trees.text(name)) + " | basename }}"
                : name));
  }

  /** Whether a path is a directory by its name, or an earlier task made it one. */
  private static boolean isDirectory(Value path, Call call) {
    String text = Trees.string(path);
    return text.endsWith("/")
        || text.endsWith(".d")
        || (!Reads.namesIn(path).contains("item")
            && call.draft().sequence().stream()
                .anyMatch(
                    other ->
                        directoryOf(other)
                            .filter(made -> Trees.string(made).replaceFirst("/$", "").equals(text))
                            .isPresent()))
        || Set.of(
                "/etc",
                "/srv",
                "/tmp",
                "/opt",
                "/root",
                "/home",
                "/run",
                "/var",
                "/var/cache",
                "/var/lib",
                "/var/log",
                "/usr/local",
                "/usr/bin",
                "/usr/local/bin",
                "/usr/local/sbin",
                "/usr/local/src",
                "/etc/systemd/system")
            .contains(text);
  }

  private static Optional<Value> directoryOf(Declaration entry) {
    return entry.kind() == Kind.DIRECTORY
        ? Optional.of(entry.name())
        : ScriptedPaths.directoryOf(entry);
  }
}
