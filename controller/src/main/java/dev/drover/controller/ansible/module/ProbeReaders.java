package dev.drover.controller.ansible.module;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.Origin;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.AskedFacts;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The tasks that depend on probes. Ansible asks in the middle of a run. Drover asks before each,
 * and undoes a resource whose {@code when} turns false, so the manifest must not change such an
 * answer.
 */
final class ProbeReaders {
  private static final Set<Kind> NEVER_UNDONE =
      EnumSet.of(Kind.GROUP, Kind.PACKAGE, Kind.COMMAND, Kind.CHECK);

  private record Reader(Probe probe, Origin origin) {}

  private final List<Reader> readers = new ArrayList<>();
  private final PackageReaders packageReaders = new PackageReaders();

  /** The probes that some values read. They count as used once the task is accepted. */
  @CanIgnoreReturnValue
  static List<Probe> readIn(Call call, List<Value> values) {
    Set<String> names = Probe.readBy(values);
    names.forEach(
        name -> AskedFacts.commandOf(name).ifPresent(command -> supply(name, command, call)));
    List<Probe> probes = names.stream().flatMap(name -> call.draft().probe(name).stream()).toList();
    FileQuestions.requireKnownFields(call, values);
    call.probes.addAll(probes);
    for (Probe probe : probes) {
      Value loop = Trees.list(probe.terms().loop().map(Trees::expression).stream().toList());
      if (!isKnownBeforeAsking(Trees.list(List.of(probe.subject(), loop)), call)) {
        throw new Untranslatable(
            "the question of "
                + probe.origin().place()
                + " depends on a secret or on another answer, which a probe cannot",
            "write its path or command out");
      }
      if (!probe.isPath()
          && !probe.terms().required()
          && call.draft().sequence().stream().anyMatch(earlier -> installs(earlier, probe, call))) {
        throw new Untranslatable(
            "the command of "
                + probe.origin().place()
                + " needs what the manifest installs, and a probe is asked before that",
            "set a variable in its place");
      }
      call.effects.add(() -> call.draft().answer(probe.name(), true));
    }
    return probes;
  }

  static boolean isKnownBeforeAsking(Value value, Call call) {
    List<Value> reads = call.behind(value);
    return Probe.readBy(reads).isEmpty() && !Safeguards.readsASecret(reads);
  }

  private static void supply(String name, String command, Call call) {
    Probe.Terms always =
        new Probe.Terms(List.of(), Optional.empty(), true, false, Set.of(), List.of());
    Probe probe =
        new Probe(
            name, "run", Trees.text(command), always, call.task.origin(), call.context.target());
    call.effects.add(() -> probe.role().supply(probe));
    if (name.equals(AskedFacts.SERVICES)) {
      call.notes.add("it sees the units from before the run, and is undone if they change");
    }
    if (name.equals(AskedFacts.PACKAGES)) {
      call.notes.add("it sees the packages from before the run, and is undone if they change");
    }
    if (name.equals(AskedFacts.MOUNTS)) {
      call.notes.add(
          "it sees the mounts from before the run, with only `device`, `mount`, `fstype` and `options`");
    }
  }

  /**
   * Refuses a task that depends on what changes, or the earlier ones that depend on what it does.
   */
  void admit(Call call) {
    for (Declaration entry : call.declarations) {
      for (Probe probe : readIn(call, call.readsOf(entry))) {
        if (probe.isPath()
            && call.draft().sequence().stream().anyMatch(earlier -> makes(earlier, probe, call))) {
          throw unsteady();
        }
        if (!NEVER_UNDONE.contains(entry.kind())) {
          watch(probe, entry, call);
        }
      }
      if (!NEVER_UNDONE.contains(entry.kind())) {
        packageReaders.watch(entry, call);
      }
    }
    if (call.probes.stream().anyMatch(probe -> probe.terms().mayWait())) {
      call.declarations.forEach(Declaration::mayWait);
    }
    packageReaders.vetoThoseUpsetBy(call);
    for (Reader reader : readers) {
      if (call.declarations.stream().anyMatch(entry -> makes(entry, reader.probe(), call))) {
        call.effects.add(() -> call.draft().veto(reader.origin(), unsteady()));
      }
    }
  }

  private void watch(Probe probe, Declaration entry, Call call) {
    boolean decides =
        Probe.readBy(call.behind(Trees.list(entry.when().stream().map(Trees::expression).toList())))
            .contains(probe.name());
    if (!decides) {
      return;
    }
    if (probe.isPath() ? makes(entry, probe, call) : asksAbout(probe, entry, call)) {
      throw unsteady();
    }
    if (probe.isPath()
        && !edits(entry, probe)
        && (probe.terms().loop().isPresent() || call.preview(probe.subject()).isEmpty())) {
      throw new Untranslatable(
          "facts or items choose the path of "
              + probe.origin().place()
              + ", so the manifest might change its answer",
          "write that path out");
    }
    if (probe.isPath()) {
      call.effects.add(() -> readers.add(new Reader(probe, entry.origin())));
    }
    call.notes.add("it is undone if the answer of " + probe.origin().place() + " changes");
  }

  /** A line that waits for its own file leaves the making of that file to others. */
  private static boolean edits(Declaration entry, Probe probe) {
    return entry.kind() == Kind.LINE
        && probe.terms().loop().isEmpty()
        && entry.path().map(YamlText::flow).equals(Optional.of(YamlText.flow(probe.subject())));
  }

  /** A download that a command decides on is nearly always one of the program that it runs. */
  private static boolean asksAbout(Probe probe, Declaration entry, Call call) {
    if (probe.origin().module().equals("getent") && entry.kind() == Kind.USER) {
      return true;
    }
    return entry.kind() == Kind.ARCHIVE
        || entry.fields().containsKey("url")
        || textsOf(entry.path().orElse(entry.name()), call).stream()
            .map(identity -> identity.replaceFirst(".*/", ""))
            .anyMatch(
                name ->
                    textsOf(probe.subject(), call).stream()
                        .anyMatch(command -> command.contains(name)));
  }

  /** Whether an entry makes or removes the path of a probe. A tree also makes what is below it. */
  private static boolean makes(Declaration entry, Probe probe, Call call) {
    boolean tree =
        entry.kind() == Kind.ARCHIVE
            || (entry.kind() == Kind.DIRECTORY && entry.fields().containsKey("source"));
    return isAt(entry, probe, call)
        || (tree
            && textsOf(entry.name(), call).stream()
                .anyMatch(
                    top ->
                        textsOf(probe.subject(), call).stream()
                            .anyMatch(path -> path.startsWith(top.replaceFirst("/*$", "/")))));
  }

  /** Whether an entry seems, by its name, to bring the program that a probe runs. */
  private static boolean installs(Declaration entry, Probe probe, Call call) {
    if ((entry.kind() != Kind.PACKAGE && entry.kind() != Kind.FILE) || entry.hasState("absent")) {
      return false;
    }
    Set<String> names =
        Preview.texts(entry.circumstances().trials(), entry.name()).orElse(Set.of());
    return textsOf(probe.subject(), call).stream()
        .map(command -> Jinja.baseName(command.replaceAll("(?s)^\\(|[\\s)].*", "")))
        .anyMatch(
            program ->
                names.stream()
                    .map(Jinja::baseName)
                    .anyMatch(name -> (program + "-").startsWith(name + "-")));
  }

  private static boolean isAt(Declaration entry, Probe probe, Call call) {
    boolean edits =
        entry.kind() == Kind.LINE
            && Optional.ofNullable(entry.fields().get("create"))
                .filter(flag -> Trees.flag(flag).orElse(true))
                .isEmpty();
    return !edits
        && entry
            .path()
            .or(() -> Optional.ofNullable(entry.fields().get("creates")))
            .map(
                path ->
                    Preview.texts(entry.circumstances().trials(), path)
                        .orElseGet(() -> Set.of(Trees.string(path))))
            .filter(paths -> !Collections.disjoint(paths, textsOf(probe.subject(), call)))
            .isPresent();
  }

  private static Set<String> textsOf(Value value, Call call) {
    return call.preview(value).orElseGet(() -> Set.of(Trees.string(value)));
  }

  static Untranslatable unsteady() {
    return new Untranslatable(
        "it depends on an answer that the manifest itself changes, so one run would undo the last",
        "declare the state that should last, with no condition");
  }
}
