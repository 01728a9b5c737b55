package dev.drover.controller.ansible.module;

import dev.drover.controller.ansible.draft.Assets;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.draft.Draft;
import dev.drover.controller.ansible.draft.Finding;
import dev.drover.controller.ansible.draft.Origin;
import dev.drover.controller.ansible.play.Attendance;
import dev.drover.controller.ansible.play.Context;
import dev.drover.controller.ansible.play.IncludedVariables;
import dev.drover.controller.ansible.play.Listener;
import dev.drover.controller.ansible.play.Task;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Definition;
import dev.drover.controller.ansible.variable.HostVariables;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Turns each task into resources, variables or a probe, and records what became of it. */
public final class Translator implements Listener {
  private static final Pattern KUBERNETES =
      Pattern.compile("\\b(?:k3s|cilium|kubectl|kubeadm|helm)\\b");
  private static final Map<String, String> UNNEEDED =
      Map.of(
          "debug",
          "it only prints",
          "ping",
          "it only tests the connection",
          "wait_for_connection",
          "Drover waits for its agent",
          "setup",
          "facts are always gathered",
          "service_facts",
          "a task that reads them gets a probe",
          "package_facts",
          "a task that reads them gets a probe",
          "gather_facts",
          "facts are always gathered");

  private final Draft draft;
  private final Assets assets;
  private final Changes changes = new Changes();
  private final Dormancy dormancy = new Dormancy();
  private final ProbeReaders probeReaders = new ProbeReaders();

  /** What must hold of a host that no {@code end_host} of this play has stopped. */
  private final List<String> goingOn = new ArrayList<>();

  private Handlers handlers = new Handlers();

  public Translator(Draft draft, Assets assets) {
    this.draft = draft;
    this.assets = assets;
  }

  @Override
  public void task(Task task) {
    run(task, List.of());
  }

  @Override
  public void handler(Task handler) {
    handlers.add(handler);
  }

  @Override
  public void flush() {
    handlers.flush(this::run);
  }

  @Override
  public void endOfPlay() {
    handlers.close(draft.findings());
    goingOn.clear();
    handlers = new Handlers();
  }

  private void run(Task written, List<Declaration> notifiers) {
    Context context = written.context();
    for (String condition : goingOn) {
      context = context.andSettled(condition);
    }
    Task task = dormancy.isolate(written.in(context));
    Finding finding;
    try {
      finding = translate(task, notifiers);
    } catch (Untranslatable why) {
      finding = Finding.untranslated(task.origin(), advised(task, why));
      handlers.missedBy(task);
      lose(task);
    }
    draft.findings().add(finding, task.context().target());
  }

  /** Keeps later tasks from reading what a task that is not translated would have set. */
  private void lose(Task task) {
    Map<String, Definition> variables =
        switch (task.module()) {
          case "set_fact" -> SetFact.lostWith(task);
          case "include_vars" -> IncludedVariables.lostWith(task);
          case "getent" -> GetentModule.lostWith(task);
          default -> Map.of();
        };
    if (dormancy.admit(task, variables, lostResult(task))) {
      return;
    }
    task.register(lostResult(task));
    for (HostVariables host : task.context().hosts()) {
      variables.forEach(task.module().equals("include_vars") ? host::include : host::set);
    }
  }

  private Finding translate(Task task, List<Declaration> notifiers) {
    Origin origin = task.origin();
    String unneeded = UNNEEDED.get(task.module());
    if (unneeded != null) {
      return Finding.unneeded(origin, unneeded);
    }
    if (origin.setsState() && OtherSystems.areAllThatRun(task.context())) {
      handlers.leftOutWith(task);
      task.register(lostResult(task));
      return Finding.unneeded(
          origin, "it runs only on a system that has no agent, such as Windows or Alpine");
    }
    if (task.module().equals("meta")) {
      return meta(task);
    }
    Safeguards.beforehand(task);
    if (!notifiers.isEmpty() && Set.of("set_fact", "include_vars").contains(task.module())) {
      throw Changes.unreadable();
    }
    switch (task.module()) {
      case "set_fact" -> {
        return Finding.translated(origin, SetFact.set(task));
      }
      case "include_vars" -> IncludedVariables.include(task);
      default -> {
        Consumer<Call> module = Modules.named(task.module());
        Call call = new Call(task, notifiers, changes, assets);
        Optional<SymbolicMode> mode = RelativeModes.take(call);
        module.accept(call);
        UsersFiles.handOver(call);
        mode.ifPresent(relative -> RelativeModes.give(relative, call));
        SelinuxModules.label(call);
        Safeguards.afterwards(call);
        Removals.requireSteady(call);
        RivalPaths.refuse(call);
        probeReaders.admit(call);
        return accept(call, !notifiers.isEmpty());
      }
    }
    return Finding.translated(origin, List.of());
  }

  private Finding accept(Call call, boolean handler) {
    Task task = call.task;
    List<Declaration> declarations = List.copyOf(call.declarations);
    draft.add(declarations);

    handlers.notifiedBy(task, declarations);
    boolean changesWithThem =
        !declarations.isEmpty()
            && task.keys().get("changed_when").stream()
                .allMatch(condition -> Trees.flag(condition).orElse(false));
    call.effects.forEach(Runnable::run);
    task.register(
        (changesWithThem ? Optional.of(changes.readerOf(call)) : call.answer())
            .map(
                reader -> handler ? new Definition.Registered(reader) : Attendance.of(task, reader))
            .orElseGet(() -> lostResult(task)));
    return call.unneeded()
        .map(reason -> Finding.unneeded(task.origin(), reason))
        .orElseGet(
            () -> Finding.translated(task.origin(), call.notes.stream().distinct().toList()));
  }

  private Finding meta(Task task) {
    String action = task.action().freeForm();
    if (action.equals("flush_handlers")) {
      flush();
      return Finding.translated(task.origin(), List.of());
    }
    if (action.equals("end_host")) {
      return endHost(task);
    }
    if (Set.of("noop", "reset_connection", "clear_facts", "refresh_inventory").contains(action)) {
      return Finding.unneeded(task.origin(), "it concerns only Ansible's own run");
    }
    throw new Untranslatable(
        "`"
            + action
            + "` changes which tasks run; those after it are translated as if it were not there",
        "give them a `when`");
  }

  private Finding endHost(Task task) {
    Safeguards.beforehand(task);
    Context context = task.context();
    List<String> when = new ArrayList<>(context.when(context.binder()));
    when.removeAll(goingOn);
    Changes.refuseIn(when.stream().<Value>map(Trees::expression).toList());
    if (context.loop().isPresent()) {
      throw new Untranslatable("it ends a host within a loop", "give the later tasks a `when`");
    }
    goingOn.add(when.isEmpty() ? "false" : "not " + Jinja.operand(Jinja.allOf(when)));
    return Finding.translated(task.origin(), List.of());
  }

  private static Definition lostResult(Task task) {
    return new Definition.Lost(
        "it reads the result of " + task.origin().place() + ", which a manifest does not have",
        "ask the node with a probe");
  }

  private static Untranslatable advised(Task task, Untranslatable why) {
    if (Assertions.MODULES.contains(task.module())
        || (task.module().equals("meta") && task.action().freeForm().equals("end_host"))) {
      return new Untranslatable(why.problem() + ", so it stops no later task", why.nextStep());
    }
    boolean kubernetes =
        Set.of("command", "shell", "raw", "script").contains(task.module())
            && task.action()
                .subject("cmd", "argv")
                .map(YamlText::flow)
                .filter(line -> KUBERNETES.matcher(line.replace('_', ' ')).find())
                .isPresent();
    return kubernetes
        ? new Untranslatable(
            why.problem(), "declare the cluster, with Cilium and its charts, under `clusters`")
        : why;
  }
}
