package dev.drover.controller.ansible.module;

import com.google.common.base.Splitter;
import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.AskedFacts;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The entries that ask whether a package is installed. The manifest must not install or remove that
 * package, or the next apply would undo them.
 */
final class PackageReaders {
  private static final Splitter NAMES = Splitter.onPattern("[^\\w.+-]+").omitEmptyStrings();

  /** {@code words} are all those of its conditions, among them the packages' names. */
  private record Reader(Set<String> words, Declaration entry) {}

  private final List<Reader> readers = new ArrayList<>();

  /** Refuses an entry that asks for what an earlier task has declared. */
  void watch(Declaration entry, Call call) {
    List<Value> reads =
        call.behindWithItems(Trees.list(entry.when().stream().map(Trees::expression).toList()));
    if (!Probe.readBy(reads).contains(AskedFacts.PACKAGES)) {
      return;
    }
    Reader reader = new Reader(wordsOf(reads), entry);
    if (call.earlier().anyMatch(earlier -> upsets(earlier, reader))) {
      throw ProbeReaders.unsteady();
    }
    call.effects.add(() -> readers.add(reader));
  }

  /** Takes back the earlier tasks that ask for what this one declares. */
  void vetoThoseUpsetBy(Call call) {
    for (Reader reader : readers) {
      if (call.declarations.stream().anyMatch(entry -> upsets(entry, reader))) {
        call.effects.add(() -> call.draft().veto(reader.entry().origin(), ProbeReaders.unsteady()));
      }
    }
  }

  private static boolean upsets(Declaration entry, Reader reader) {
    if (!entry.circumstances().role().sharesAHost(reader.entry().circumstances().role())) {
      return false;
    }
    if (entry.kind() == Kind.PACKAGE) {
      return mayBeAsked(entry.name(), entry, reader);
    }
    return entry.runsScript("package-file.sh")
        || (entry.runsScript("apt.sh")
            && entry.argument("name").filter(name -> mayBeAsked(name, entry, reader)).isPresent());
  }

  /** Where facts choose a name, it may be any. */
  private static boolean mayBeAsked(Value name, Declaration entry, Reader reader) {
    return Preview.texts(entry.circumstances().trials(), name)
        .map(
            names ->
                names.stream().flatMap(NAMES::splitToStream).anyMatch(reader.words()::contains))
        .orElse(true);
  }

  private static Set<String> wordsOf(List<Value> values) {
    return values.stream()
        .map(YamlText::flow)
        .flatMap(NAMES::splitToStream)
        .collect(Collectors.toSet());
  }
}
