package dev.drover.controller.ansible.module;

import dev.drover.common.resource.Kind;
import dev.drover.common.resource.ResourceId;
import dev.drover.controller.ansible.draft.Declaration;
import dev.drover.controller.ansible.source.Jinja;
import dev.drover.controller.ansible.source.Slugs;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.Words;
import dev.drover.controller.manifest.tree.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code service} and {@code systemd}, as tasks and as handlers. */
final class ServiceModule {
  private ServiceModule() {}

  static void translate(Call call) {
    Arguments arguments = call.arguments;
    arguments.ignore("use", "sleep", "no_block");
    if (!arguments.choice("system", "scope").equals("system")) {
      throw arguments.unsupported("scope", "user");
    }
    // One reload too many does no harm, so a variable counts as true.
    boolean reloadsUnits =
        arguments
            .raw("daemon_reload", "daemon-reload")
            .filter(flag -> Trees.flag(flag).orElse(true))
            .isPresent();
    Optional<Value> name = arguments.text("name", "service", "unit");
    List<Declaration> triggers = call.triggers();
    if (name.isEmpty() && triggers.isEmpty()) {
      call.needsNothing("systemd is reloaded when a declared unit needs it");
    } else if (name.isEmpty()) {
      react(call, "daemon-reload", Trees.text("systemctl daemon-reload"), Trees.text(""));
    } else if (triggers.isEmpty()
        && call.task.keys().has("register")
        && !arguments.has("state", "enabled", "masked")) {
      Questions.unit(call, name.get());
    } else if (triggers.isEmpty()) {
      declare(call, name.get());
    } else {
      handle(call, name.get(), reloadsUnits);
    }
    name.ifPresent(unit -> FirewalldLockout.refuseStarting(unit, call));
  }

  private static void declare(Call call, Value name) {
    Arguments arguments = call.arguments;
    Optional<Value> state = arguments.take("state").map(written -> stateOf(written, call));
    Optional<Value> enabled = arguments.switchOf("enabled");
    Declaration entry = call.declare(Kind.SERVICE, name);
    if (arguments.flag(false, "masked")) {
      entry.set("state", "masked");
      return;
    }
    entry.set("state", state).set("enabled", enabled);
    if (state.isEmpty() && enabled.isEmpty()) {
      throw new Untranslatable(
          "it neither starts, stops nor enables its unit", "ask the node with a probe");
    } else if (enabled.isEmpty()) {
      call.notes.add(
          "the unit is also enabled while it should run, and disabled while it should not");
    } else if (state.isEmpty() && Trees.flag(enabled.get()).orElse(true)) {
      call.notes.add("the unit is also started while it is enabled");
    }
  }

  private static Value stateOf(Value written, Call call) {
    for (String word :
        written.templated()
            ? call.preview(written).orElse(Set.of())
            : Set.of(Trees.string(written))) {
      if (!word.equals("started") && !word.equals("stopped")) {
        throw new Untranslatable(
            "`state: " + word + "` acts on every run",
            "name what should cause it, in the service's `restart_on` or `reload_on`");
      }
    }
    return written.templated()
        ? Trees.expression(Jinja.operandOf(written) + " | replace('started', 'running')")
        : Trees.text(Trees.string(written).replace("started", "running"));
  }

  private static void handle(Call call, Value name, boolean reloadsUnits) {
    String state = call.arguments.choice("", "state");
    if (state.isEmpty() && call.arguments.has("enabled")) {
      String verb = call.arguments.flag(true, "enabled") ? "enable" : "disable";
      react(call, verb, systemctl(reloadsUnits, List.of(verb), name), name);
      return;
    }
    String verb =
        switch (state) {
          case "restarted" -> "restart";
          case "reloaded" -> "reload-or-restart";
          case "started" -> "start";
          case "stopped" -> "stop";
          default -> throw call.arguments.unsupported("state", state);
        };
    Optional<Boolean> enables =
        call.arguments.has("enabled")
            ? Optional.of(call.arguments.flag(true, "enabled"))
            : Optional.empty();
    Optional<Declaration> service =
        declared(call, name).filter(unused -> verb.startsWith("re") && enables.orElse(true));
    if (service.isPresent()) {
      call.effects.add(
          () ->
              service
                  .get()
                  .link(verb.equals("restart") ? "restart_on" : "reload_on", call.triggers()));
      return;
    }
    List<String> verbs =
        Stream.concat(enables.map(on -> on ? "enable" : "disable").stream(), Stream.of(verb))
            .toList();
    react(
        call,
        Slugs.of(verb + " " + Trees.string(name), verb),
        systemctl(reloadsUnits, verbs, name),
        name);
  }

  private static Value systemctl(boolean reloadsUnits, List<String> verbs, Value unit) {
    return Trees.text(
        (reloadsUnits ? "systemctl daemon-reload && " : "")
            + verbs.stream()
                .map(verb -> "systemctl " + verb + " " + Words.quote(unit))
                .collect(Collectors.joining(" && ")));
  }

  private static void react(Call call, String label, Value line, Value unit) {
    call.declare(Kind.COMMAND, call.label(label, List.of(unit)))
        .set("run", line)
        .link("on_change", call.triggers())
        .selfContained();
  }

  /**
   * The service that can react in the handler's place. It must run wherever the handler would, and
   * nothing else may have to happen between its start and its restart.
   */
  private static Optional<Declaration> declared(Call call, Value name) {
    ResourceId id = new ResourceId(Kind.SERVICE, Trees.string(name));
    List<Declaration> sequence = call.draft().sequence();
    List<Declaration> same =
        sequence.stream()
            .filter(
                other ->
                    other.kind() == Kind.SERVICE
                        && id.equals(new ResourceId(Kind.SERVICE, Trees.string(other.name()))))
            .filter(other -> other.circumstances().role().sharesAHost(call.context.target()))
            .toList();
    if (same.isEmpty()
        || !call.provisos().isEmpty()
        || call.loops()
        || call.context.keyword("notify").isPresent()
        || call.task.keys().has("register")) {
      return Optional.empty();
    }
    Declaration service = same.get(0);
    int lastTrigger = call.triggers().stream().mapToInt(sequence::indexOf).max().orElseThrow();
    boolean undisturbed =
        IntStream.range(sequence.indexOf(service), sequence.size())
            .noneMatch(
                index ->
                    index <= lastTrigger
                        ? isBarrier(sequence.get(index), call)
                        : sequence.get(index).isReaction() && sequence.get(index).isOpaque());
    boolean together =
        call.triggers().stream()
            .allMatch(
                trigger ->
                    union(call.when(), trigger.when())
                        .equals(union(service.when(), trigger.when())));
    boolean runs =
        Optional.ofNullable(service.fields().get("state"))
            .flatMap(call::preview)
            .filter(Set.of("running")::containsAll)
            .isPresent();
    return Optional.of(service)
        .filter(
            unused -> undisturbed && together && runs && service.circumstances().loop().isEmpty())
        .filter(unused -> service.circumstances().role().hasTheHostsOf(call.context.target()));
  }

  private static boolean isBarrier(Declaration between, Call call) {
    return between.kind() == Kind.COMMAND
        || between.kind() == Kind.CHECK
        || (between.kind() == Kind.SERVICE && call.triggers().contains(between));
  }

  private static Set<String> union(List<String> some, List<String> more) {
    return Stream.concat(some.stream(), more.stream()).collect(Collectors.toSet());
  }
}
