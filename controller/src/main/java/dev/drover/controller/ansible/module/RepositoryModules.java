package dev.drover.controller.ansible.module;

import com.google.common.base.CharMatcher;
import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.tree.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Package repositories. */
final class RepositoryModules {
  private RepositoryModules() {}

  /**
   * The line goes to the file that Ansible would choose. As one of {@code repositories} it would
   * conflict with that line, on a node that Ansible has set up.
   */
  static void aptRepository(Call call) {
    Arguments arguments = call.arguments;
    Value line = arguments.require("repo");
    arguments.ignore(
        "update_cache", "update-cache", "install_python_apt", "validate_certs", "mode");
    Set<String> lines = call.preview(line).orElse(Set.of(Trees.string(line)));
    if (Trees.string(line).startsWith("ppa:")
        || lines.stream().anyMatch(one -> one.startsWith("ppa:"))) {
      archive(line, lines, call);
      return;
    }
    String name =
        arguments.text("filename").map(Trees::string).orElseGet(() -> fileNameOf(line, call));
    Optional<Value> state = arguments.presence();
    call.declare(Kind.LINE, call.label("apt-repository", List.of(line)))
        .set("path", "/etc/apt/sources.list.d/" + name + ".list")
        .set("line", line)
        .set("create", Trees.scalar(true))
        .set("state", state);
  }

  /** A PPA's key has to be asked of Launchpad, which Ubuntu's own tool does. */
  private static void archive(Value name, Set<String> known, Call call) {
    if (!known.stream().allMatch(one -> one.startsWith("ppa:"))) {
      throw new Untranslatable("it adds both PPAs and other lines", "make a task for each kind");
    }
    if (call.arguments.raw("filename").isPresent()) {
      call.notes.add("`add-apt-repository` chooses the name of its file");
    }
    call.notes.add("it needs `add-apt-repository`, from the package software-properties-common");
    new Script(call, "ppa.sh").with("repo", name).withState().declare("archive", "repo");
  }

  /** Ansible names the file after the URL. */
  private static String fileNameOf(Value line, Call call) {
    String words = Trees.string(line);
    String bare = "\\[[^\\]]*]|\\w+://(?:[^\\s@]*@)?";
    List<Words.Word> parts = Words.of(words.replaceAll("(?<=^deb|^deb-src) +\\[[^\\]]*] ", " "));
    Value url =
        parts.size() > 1 && parts.get(0).source().startsWith("deb")
            ? Trees.text(parts.get(1).source())
            : line;
    Set<String> names = new HashSet<>();
    for (String known : call.preview(url).orElse(Set.of())) {
      String address =
          known
              .replaceAll(bare, "")
              .replaceFirst("^deb(?:-src)?\\s+", "")
              .strip()
              .replaceFirst("\\s.*", "");
      names.add(CharMatcher.is('_').trimFrom(address.replaceAll("[^A-Za-z0-9]+", "_")));
    }
    if (names.size() == 1) {
      return names.iterator().next();
    }
    return ("{{ (%s | regex_replace('\\[[^\\]]*]|\\w+://', '')).split() | reject('in', ['deb', 'deb-src']) | first"
            + " | regex_replace('^[^@]*@', '') | regex_findall('[A-Za-z0-9]+') | join('_') }}")
        .formatted(Jinja.operandOf(line));
  }

  static void deb822(Call call) {
    Arguments arguments = call.arguments;
    if (!arguments
        .take("types")
        .map(types -> types.flattened().stream().map(Trees::string).toList())
        .orElse(List.of("deb"))
        .equals(List.of("deb"))) {
      throw arguments.unsupported("types", "deb-src");
    }
    arguments.expect(true, "enabled");
    Value name = arguments.require("name");
    List<Value> urls = arguments.require("uris").flattened();
    Optional<Value> key = arguments.text("signed_by").map(written -> urlOf(written, call));
    if (urls.size() != 1
        || key.flatMap(call::preview).orElse(Set.of()).stream()
            .anyMatch(text -> text.startsWith("/"))) {
      throw new Untranslatable(
          "it has several URLs, or a key that is on the node",
          "give one `url`, and the key's own URL");
    }
    call.declare(Kind.REPOSITORY, name)
        .set("url", urls.get(0))
        .set("suites", arguments.take("suites"))
        .set("components", arguments.take("components"))
        .set("key", key)
        .set("state", arguments.presence());
  }

  /** A key on the node is of use only if an earlier task downloads it. */
  private static Value urlOf(Value key, Call call) {
    return call.earlier()
        .filter(entry -> entry.kind() == Kind.FILE && entry.circumstances().loop().isEmpty())
        .filter(
            entry ->
                call.preview(key).isPresent()
                    && call.preview(entry.name()).equals(call.preview(key)))
        .flatMap(entry -> Stream.ofNullable(entry.fields().get("url")))
        .findFirst()
        .orElse(key);
  }
}
