package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.controller.ansible.draft.Probe;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Reads;
import dev.drover.controller.ansible.source.Slugs;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.ansible.variable.Definitions;
import dev.drover.controller.manifest.tree.Mapping;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tasks that only ask something of a node, and become probes if a later one reads them. */
final class Questions {
  private static final Pattern UNIT_FILE = Pattern.compile("\\.status\\.FragmentPath\\b");
  private static final Pattern STDERR = Pattern.compile("(?:\\.results\\[[\\w.]+])?\\.stderr");

  private static final Pattern EXISTS = Pattern.compile("\\.stat\\.exists\\b");

  private Questions() {}

  static void stat(Call call) {
    call.arguments.ignore(
        "get_checksum", "get_mime", "get_attributes", "get_md5", "checksum_algorithm");
    boolean follows = call.arguments.flag(false, "follow");
    ask(
        call,
        "path",
        call.path("path", "dest", "name"),
        false,
        probe ->
            read -> {
              // A probe follows no link.
              if (follows && !EXISTS.matcher(read.rest()).lookingAt()) {
                throw Results.moreThanAProbeTells(read);
              }
              return Results.of(probe, call).apply(read);
            });
  }

  /** Ansible goes no further on a host where it fails, so its readers see only a success. */
  static void command(Call call) {
    run(call, CommandLine.of(call).line(), probe -> withErrors(probe, call));
  }

  /** Asks with a line for the shell, as the task's user and with its environment. */
  static void run(
      Call call, String line, Function<Probe, Function<Reads.Read, Reads.Replacement>> reader) {
    List<String> launcher = launcherOf(call);
    String launched =
        launcher.isEmpty()
            ? line
            : String.join(" ", launcher) + " sh -c " + Words.quote(Trees.text(line));
    ask(call, "run", Trees.text(launched), !call.mayFail(), reader);
  }

  /** A probe keeps only what is printed, so a second one asks for the errors. */
  private static Function<Reads.Read, Reads.Replacement> withErrors(Probe probe, Call call) {
    String line = Trees.string(probe.subject());
    String end = line.contains("#") || line.contains("\n") ? "\n)" : ")";
    Probe errors =
        call.draft()
            .ask(
                new Probe(
                    probe.name() + "_stderr",
                    probe.field(),
                    Trees.text("(" + line + end + " 2>&1 >/dev/null"),
                    probe.terms(),
                    probe.origin(),
                    probe.role()));
    return read ->
        STDERR.matcher(read.rest()).lookingAt()
            ? Results.of(errors, call)
                .apply(new Reads.Read(read.name(), read.rest().replaceFirst("stderr", "stdout")))
            : Results.of(probe, call).apply(read);
  }

  /** A probe runs as root, and has no variables of its own. */
  private static List<String> launcherOf(Call call) {
    List<String> words = new ArrayList<>();
    Identity.of(call).ifPresent(user -> words.add("runuser --user " + Words.quote(user) + " --"));
    Optional<Value> environment =
        call.context
            .keyword("environment")
            .map(call.binder::value)
            .map(Definitions::asAnsiblePrints);
    environment.ifPresent(variables -> ShownSecrets.refuseInEnvironment(variables, call));
    if (environment.orElse(null) instanceof Mapping map) {
      words.add("env");
      map.entries()
          .forEach(entry -> words.add(Words.quote(entry.key()) + "=" + Words.quote(entry.value())));
    } else if (environment.isPresent()) {
      words.add(
          "env {{ "
              + Jinja.operandOf(environment.get())
              + ".items() | map('join', '=') | map('quote') | join(' ') }}");
    }
    return words;
  }

  /** Of a unit's status, only where its file is stays the same while a manifest manages it. */
  static void unit(Call call, Value name) {
    ask(
        call,
        "run",
        Trees.text(
            "systemctl show --value --property FragmentPath -- " + Words.quote(name) + " | grep ."),
        true,
        probe ->
            read -> {
              Matcher access = UNIT_FILE.matcher(read.rest());
              if (!access.lookingAt() || call.loops()) {
                throw new Untranslatable(
                    "it reads the status of a unit, which a run changes",
                    "declare the state that should last");
              }
              return new Reads.Replacement(probe.answer() + ".stdout", access.end());
            });
  }

  static void ask(
      Call call,
      String field,
      Value subject,
      boolean required,
      Function<Probe, Function<Reads.Read, Reads.Replacement>> reader) {
    ask(call, field, subject, required, Set.of(), reader);
  }

  /** The same, for a search in some folders. */
  static void ask(
      Call call,
      String field,
      Value subject,
      boolean required,
      Set<String> folders,
      Function<Probe, Function<Reads.Read, Reads.Replacement>> reader) {
    if (call.isTriggered()) {
      throw new Untranslatable(
          "it asks only after a change, and a probe is asked before any",
          "ask in the command that needs the answer");
    }
    if (call.context.loop().isPresent()) {
      throw new Untranslatable(
          "it asks within the loop of an include", "give the task the loop itself");
    }
    String name =
        Slugs.of(call.task.keys().get("register").map(Trees::string).orElse(""), call.task.module())
            .replace('-', '_');
    // Every host may read what Ansible asks only of the first.
    call.onlyHost().ifPresent(call::drop);
    List<String> when =
        call.when().stream().filter(condition -> isKnownBeforeAsking(condition, call)).toList();
    boolean followsChanges =
        call.earlier().anyMatch(entry -> entry.kind() == Kind.PACKAGE || entry.isOpaque());
    Probe.Terms terms =
        new Probe.Terms(
            when,
            call.items(),
            required,
            required && followsChanges,
            folders,
            differences(call, when, required, followsChanges));
    Probe wanted =
        new Probe(name, field, subject, terms, call.task.origin(), call.context.target());
    call.needsNothing("no translated task reads its result");
    call.effects.add(() -> call.answer(reader.apply(call.draft().ask(wanted))));
  }

  private static boolean isKnownBeforeAsking(String condition, Call call) {
    Value expression = Trees.expression(condition);
    return !Reads.namesIn(expression).contains("item")
        && ProbeReaders.isKnownBeforeAsking(expression, call);
  }

  private static List<String> differences(
      Call call, List<String> when, boolean required, boolean followsChanges) {
    List<String> notes = new ArrayList<>();
    call.onlyHost()
        .ifPresent(unused -> notes.add("despite `run_once`, each node gives its own answer"));
    if (call.task.module().equals("uri")) {
      notes.add("it needs the node's `python3`, and fails on a page of over 64 KiB");
    }
    if (call.task.module().equals("slurp") || call.hidesItsResult()) {
      notes.add("what it reads is not hidden, as a secret would be");
    }
    if (when.size() < call.when().size()) {
      notes.add(
          "it is asked even where a condition on an item, a secret or another answer is false");
    }
    if (followsChanges) {
      notes.add(
          "it is asked before a run, so if an earlier task changes its answer, the next apply follows");
      if (required) {
        notes.add(
            "until it first succeeds, what reads it waits for a second round, with the tasks that could depend on that");
      }
    }
    return notes;
  }
}
