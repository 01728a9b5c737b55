package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Slugs;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.manifest.schema.Formats;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The keys that package managers trust. */
final class KeyModules {
  private KeyModules() {}

  static void apt(Call call) {
    Arguments arguments = call.arguments;
    boolean adds =
        Optional.ofNullable(call.task.action().arguments().get("state"))
            .map(Trees::string)
            .orElse("present")
            .equals("present");
    if (adds && !arguments.has("url", "data", "keyserver", "file")) {
      throw arguments.missing("url");
    } else if (adds && arguments.has("url", "data") && !arguments.has("keyring") && !call.loops()) {
      aptFile(call);
    } else if (arguments.has("id")) {
      new Script(call, "apt-key.sh")
          .texts("id", "keyring", "keyserver", "url", "file", "data")
          .withState()
          .declare("key", "id", "keyring");
    } else {
      throw new Untranslatable(
          "it has no `id`, and does not add one key from a URL or from `data`",
          "add its `id`, or give the key to its entry under `repositories`");
    }
  }

  /** This needs no apt-key, which recent systems lack. */
  private static void aptFile(Call call) {
    Arguments arguments = call.arguments;
    arguments.ignore("state");
    if (arguments.raw("id").isPresent()) {
      call.notes.add("the key is pinned as it first comes, and not compared with its `id`");
    }
    String path = "/etc/apt/trusted.gpg.d/" + keyName(call);
    call.declare(Kind.FILE, Trees.text(path))
        .set("url", arguments.text("url"))
        .set("content", arguments.text("data"))
        .set("mode", "0644");
    call.notes.add(
        "the key goes to a file of its own; if it is not armoured, end the name in .gpg");
  }

  static void rpm(Call call) {
    Value key = call.arguments.require("key");
    if (call.arguments.presence().isPresent()
        || call.loops()
        || !call.preview(key).orElse(Set.of()).stream().allMatch(Formats::isUrl)) {
      throw new Untranslatable(
          "it does not add one key from a URL", "give the key to its entry under `repositories`");
    }
    String path = "/etc/pki/rpm-gpg/" + keyName(call);
    Declaration file =
        call.declare(Kind.FILE, Trees.text(path)).set("url", key).set("mode", "0644");
    call.declare(Kind.COMMAND, call.label("rpm-key", List.of()))
        .set("run", Trees.texts(List.of("rpm", "--import", path)))
        .link("on_change", List.of(file));
    call.notes.add("the key also goes to a file, and is imported only when that changes");
  }

  private static String keyName(Call call) {
    return Slugs.of(call.context.target().name() + " " + call.task.title(), "key") + ".asc";
  }
}
