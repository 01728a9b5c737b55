package dev.drover.agent.engine;

import dev.drover.agent.contract.Sandbox;
import dev.drover.agent.handler.Change;
import dev.drover.agent.handler.Handler;
import dev.drover.agent.handler.Reaction;
import dev.drover.agent.handler.Setting;
import dev.drover.agent.handler.Value;
import dev.drover.agent.handler.Work;
import dev.drover.agent.host.Host;
import dev.drover.common.Failure;
import dev.drover.proto.Resource;
import dev.drover.proto.ServiceResource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Takes the place of the service handler: each drop-in is a setting, held in a map. */
final class FakeHandler
    implements Handler<ServiceResource, Map<String, Value>, FakeHandler.Aspect> {
  enum Aspect {
    DROP_IN
  }

  final Map<String, Value> machine = new HashMap<>();
  final List<String> reactions = new ArrayList<>();
  final List<Integer> batchSizes = new ArrayList<>();
  UnaryOperator<Setting<Aspect>> marks = setting -> setting;
  Consumer<Host> whenObserving = host -> {};
  Consumer<Host> whenApplying = host -> {};
  boolean batches;
  boolean sharesStages;
  Consumer<String> whenActivating = name -> {};
  Consumer<String> whenConfirming = name -> {};
  private Host host;

  Engine engine(Sandbox sandbox, Host machineHost) {
    return new Engine(
        machineHost,
        sandbox.ledger(),
        sandbox.chunks(),
        (kind, runHost, chunks, declared) -> {
          host = runHost;
          return kind.section().equals("services")
              ? new Binding<>(Resource::getService, this)
              : Handlers.bind(kind, runHost, chunks, declared);
        });
  }

  @Override
  public Map<String, Value> observe(ServiceResource service) {
    whenObserving.accept(host);
    return new HashMap<>(machine);
  }

  @Override
  public List<Setting<Aspect>> plan(ServiceResource service, Map<String, Value> seen) {
    List<Setting<Aspect>> settings = new ArrayList<>();
    new TreeMap<>(service.getDropInsMap())
        .forEach(
            (name, text) -> {
              Value actual = seen.getOrDefault(name, Value.ABSENT);
              settings.add(
                  marks.apply(Setting.of(Aspect.DROP_IN, name, actual, Value.of("text", text))));
            });
    return settings;
  }

  /** The text "refused" fails, and "ignored" is silently not set. */
  @Override
  public void apply(Work<ServiceResource, Map<String, Value>, Aspect> work) {
    whenApplying.accept(host);
    for (Change<Aspect> change : work.changes()) {
      String text = change.after().field("text").orElse("");
      if (text.equals("refused")) {
        throw new Failure("it was refused", "ask nicely");
      } else if (!text.equals("ignored")) {
        machine.put(change.item(), change.after());
      }
    }
    for (Reaction reaction : work.reactions()) {
      reactions.add(reaction + " " + work.resource().getName());
    }
  }

  @Override
  public boolean sharesStages(ServiceResource service) {
    return sharesStages;
  }

  @Override
  public void activate(Work<ServiceResource, Map<String, Value>, Aspect> work) {
    whenActivating.accept(work.resource().getName());
  }

  @Override
  public void confirm(Work<ServiceResource, Map<String, Value>, Aspect> work) {
    whenConfirming.accept(work.resource().getName());
  }

  @Override
  public boolean batches() {
    return batches;
  }

  @Override
  public void applyAll(List<Work<ServiceResource, Map<String, Value>, Aspect>> batch) {
    batchSizes.add(batch.size());
    batch.forEach(this::apply);
  }
}
