package dev.drover.controller.ansible.module;

import static java.util.stream.Collectors.joining;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.manifest.schema.Formats;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code get_url} and {@code unarchive}. */
final class DownloadModules {
  private static final Pattern STRIP = Pattern.compile("--strip(?:-components)?[= ](\\d+)");

  private static final Pattern OF_THE_NODE =
      Pattern.compile("^(?:file:|\\w+://(?:localhost|127\\.[\\d.]+|\\[::1])(?:[:/]|$))");

  private DownloadModules() {}

  static void getUrl(Call call) {
    Arguments arguments = call.arguments;
    Value url = arguments.require("url");
    arguments.ignore("timeout", "tmp_dest", "use_proxy");
    arguments.expect(true, "validate_certs");
    Optional<Value> checksum = arguments.text("checksum").map(DownloadModules::checksum);
    boolean forced = arguments.flag(false, "force");
    requireReachable(url, call);
    Value path = PathModules.within(call.path("dest"), url, call);
    boolean once = Guards.takeMissing(call, path);
    Attributes attributes = Attributes.of(call);
    Declaration entry = call.declare(Kind.FILE, path).set("url", url).set("checksum", checksum);
    attributes.setOn(entry);
    if (once) {
      PathModules.writeOnce(entry, Trees.scalar(false), attributes, call);
    } else if (checksum.isEmpty() && forced) {
      entry.set("overwrite", Trees.scalar(true));
      call.notes.add("the URL is pinned to what it holds the first time");
    } else if (checksum.isEmpty()) {
      entry.note(
          "the URL is pinned to what it holds the first time, and a file that holds anything else is replaced");
    }
  }

  /** Ansible does not fetch an edited file again, as it is newer than the server's. */
  static void leaveToEdits(Call call, Value path) {
    call.earlier()
        .filter(entry -> entry.kind() == Kind.FILE && entry.fields().containsKey("url"))
        .filter(entry -> Stream.of("checksum", "overwrite").noneMatch(entry.fields()::containsKey))
        .filter(entry -> YamlText.flow(entry.name()).equals(YamlText.flow(path)))
        .forEach(
            download ->
                call.effects.add(
                    () ->
                        download
                            .set("overwrite", Trees.scalar(false))
                            .note(
                                "later tasks edit its file, so that is written only if it is missing")));
  }

  private static void requireReachable(Value url, Call call) {
    if (call.preview(url).orElse(Set.of()).stream().anyMatch(OF_THE_NODE.asPredicate())) {
      throw new Untranslatable(
          "its URL means the node itself, and Drover fetches on the controller",
          "use curl in a guarded command");
    }
  }

  static void unarchive(Call call) {
    Arguments arguments = call.arguments;
    Attributes attributes = Attributes.of(call);
    if (attributes.mode().isPresent()) {
      throw new Untranslatable(
          "what Drover unpacks keeps its own modes", "add a `chmod` command with `on_change`");
    }
    Value folder = call.path("dest");
    if (arguments.flag(false, "remote_src") || !arguments.flag(true, "copy")) {
      fromTheNode(folder, arguments.require("src"), call);
    } else {
      Value name = arguments.raw("src").orElseThrow(() -> arguments.missing("src"));
      call.declare(Kind.ARCHIVE, folder)
          .set("source", LocalFile.find(call, name, "files").source());
    }
    call.declarations.forEach(attributes::setOn);
    arguments.ignore("list_files");
    if (arguments.raw("creates").isPresent()) {
      call.notes.add("`creates` is left out, so an unpacked file that changes is put back");
    }
    Optional<String> options =
        arguments
            .take("extra_opts")
            .map(all -> all.flattened().stream().map(Trees::string).collect(joining(" ")));
    if (options.isPresent()) {
      Matcher strip = STRIP.matcher(options.get());
      if (!strip.matches()) {
        throw arguments.unsupported("extra_opts", options.get());
      }
      call.declarations.forEach(entry -> entry.set("strip", Trees.scalar(strip.group(1))));
    }
  }

  /** An archive on the node is of use only if it is known where it came from. */
  private static void fromTheNode(Value folder, Value source, Call call) {
    if (Trees.string(source).contains("://")
        || call.preview(source)
            .filter(all -> !all.isEmpty() && all.stream().allMatch(Formats::isUrl))
            .isPresent()) {
      requireReachable(source, call);
      call.declare(Kind.ARCHIVE, folder).set("url", source);
      return;
    }
    List<Declaration> downloads =
        call.earlier()
            .filter(other -> other.kind() == Kind.FILE && other.circumstances().loop().isEmpty())
            .filter(other -> YamlText.flow(other.name()).equals(YamlText.flow(source)))
            .filter(other -> Stream.of("url", "source").anyMatch(other.fields()::containsKey))
            .toList();
    if (downloads.isEmpty()) {
      throw new Untranslatable(
          "its archive is on the node, and Drover unpacks on the controller",
          "give its `url` or `source`");
    }
    // Of several tasks that may bring it, their conditions say which one does.
    for (Declaration download : downloads) {
      Declaration entry =
          downloads.size() == 1 || download.when().isEmpty()
              ? call.declare(Kind.ARCHIVE, folder)
              : call.declareIf(Jinja.allOf(download.when()), Kind.ARCHIVE, folder);
      Stream.of("url", "source", "checksum")
          .forEach(field -> entry.set(field, Optional.ofNullable(download.fields().get(field))));
    }
  }

  private static Value checksum(Value written) {
    String text = Trees.string(written);
    if (text.matches("(?s)(?:md5|sha1|sha224|sha384):.*")) {
      throw new Untranslatable("its checksum is neither SHA-256 nor SHA-512", "give one of those");
    }
    return Trees.text(text.replaceFirst("^sha\\d+:(?=https?://)", ""));
  }
}
