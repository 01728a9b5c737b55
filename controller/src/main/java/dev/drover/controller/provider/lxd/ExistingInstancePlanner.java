package dev.drover.controller.provider.lxd;

import com.google.common.collect.Maps;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineChange.Action;
import dev.drover.controller.provider.NodeWork;
import dev.drover.controller.provider.Step;
import dev.drover.controller.provider.Step.Stage;
import dev.drover.proto.Impact;
import dev.drover.proto.LxdInstance;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans one instance that exists: it is edited in place, and then started if it is off. */
final class ExistingInstancePlanner {
  private final Survey survey;
  private final Instances instances;
  private final SiteNode node;
  private final Instance instance;
  private final String name;

  ExistingInstancePlanner(Survey survey, SiteNode node, Instance instance) {
    this.survey = survey;
    this.node = node;
    this.instance = instance;
    instances = survey.workshop().instances();
    name = instance.name();
  }

  NodeWork plan() {
    new Lifecycle(survey.workshop()).requireRunningOrOff(instance);
    LxdInstance declared = node.settings().getLxd();
    Interfaces interfaces = survey.interfaces(node, Optional.of(instance));
    Map<String, String> wanted = Wishes.of(declared, interfaces, instance.effective());
    new Fixtures(instances, node, instance).requireKept(interfaces, wanted);
    // Without a size, LXD would try to shrink a VM's disk to its default.
    String size = Wishes.diskSize(instance.effective());
    Edit edit =
        Edit.between(instance.effective(), wanted)
            .only(key -> !key.equals(size) || wanted.containsKey(size));
    if (edit.set().containsKey(Definition.PROFILES)) {
      survey.devicesOf(declared.getProfilesList());
    }
    List<Step> steps = new ArrayList<>();
    if (instance.isIncomplete()) {
      steps.add(finishing(editing(edit), interfaces.words()));
    } else {
      editing(edit).ifPresent(steps::add);
      telling(interfaces.words()).ifPresent(steps::add);
    }
    return new NodeWork(
        interfaces.links().stream().flatMap(link -> link.prerequisites().stream()).toList(), steps);
  }

  private Optional<Step> editing(Edit edit) {
    Edit later = edit.only(key -> instance.isOn() && instance.kind().needsRestartFor(key));
    Edit now = edit.only(key -> !later.keys().contains(key));
    Edit staged = Edit.stagedIn(instance.own());
    List<MachineChange> changes = new ArrayList<>();
    if (!now.isEmpty()) {
      changes.add(describe(Action.UPDATE, now).with(Impact.IMPACT_LIVE));
    }
    if (!later.isEmpty()) {
      Action action = later.equals(staged) ? Action.WAIT : Action.UPDATE;
      changes.add(describe(action, later).with(Impact.IMPACT_RESTART));
    } else if (!staged.isEmpty() && changes.isEmpty()) {
      changes.add(live(Action.UPDATE, "staged", String.join(", ", staged.keys()), "nothing"));
    }
    changes.addAll(new Tpms(survey, instance).lossesBy(edit));
    if (instance.isHalfEdited()) {
      changes.add(live(Action.UPDATE, "last edit", "cut short", "finished"));
    }
    if (!instance.isOn()) {
      changes.add(live(Action.START, "state", "stopped", "running"));
    }
    Step.Work work =
        (guests, progress) -> {
          if (!now.isEmpty() || !later.equals(staged) || instance.isHalfEdited()) {
            instances.awaitIdle(name);
            instances.edit(name, it -> later.stageIn(now.applyTo(it.own(), it.effective())));
          }
          if (!instance.isOn()) {
            new Lifecycle(survey.workshop()).start(name);
          }
        };
    return changes.isEmpty()
        ? Optional.empty()
        : Optional.of(new Step(Stage.MACHINES, changes, List.of(name), work));
  }

  /** To the controller it is a new machine, which has yet to enrol. */
  private Step finishing(Optional<Step> editing, List<String> words) {
    AgentDelivery agent = new AgentDelivery(survey.workshop(), name, instance.kind(), words);
    List<MachineChange> changes = new ArrayList<>();
    editing.ifPresent(step -> changes.addAll(step.changes()));
    changes.removeIf(change -> change.action() == Action.START);
    changes.add(
        MachineChange.of(Action.CREATE, instance.id())
            .on(name)
            .to(Map.of("from", "the half-made instance, which keeps its data")));
    Step.Work work =
        (guests, progress) -> {
          editing.ifPresent(step -> step.work().run(guests, progress));
          new Lifecycle(survey.workshop()).finish(name, agent, guests, progress);
        };
    return new Step(Stage.MACHINES, changes, List.of(name), work);
  }

  /** The mark follows the guest, so what a kill cuts short is told again. */
  private Optional<Step> telling(List<String> words) {
    String told = Mark.INTERFACES.in(instance.own());
    String next = String.join(" ", words);
    if (told.equals(next)) {
      return Optional.empty();
    }
    MachineChange change =
        MachineChange.of(Action.UPDATE, "guest:" + name)
            .on(name)
            .from(Map.of("interfaces", shown(told)))
            .to(Map.of("interfaces", shown(next)))
            .with(Impact.IMPACT_LIVE);
    Step.Work work =
        (guests, progress) -> {
          guests.run(name, Script.INTERFACES.text(), words);
          instances.update(name, it -> Mark.INTERFACES.set(it.own(), next));
        };
    return Optional.of(new Step(Stage.GUESTS, List.of(change), List.of(name), work));
  }

  private MachineChange describe(Action action, Edit edit) {
    Definition before = instance.effective();
    Definition after = edit.applyTo(before, before);
    return MachineChange.of(action, instance.id())
        .on(name)
        .from(Maps.asMap(edit.keys(), key -> shown(before.get(key))))
        .to(Maps.asMap(edit.keys(), key -> shown(after.get(key))));
  }

  /** A change with nothing on one side would read as a creation or a deletion. */
  private static String shown(String value) {
    return value.isEmpty() ? "(unset)" : value;
  }

  private MachineChange live(Action action, String field, String from, String to) {
    return MachineChange.of(action, instance.id())
        .on(name)
        .from(Map.of(field, from))
        .to(Map.of(field, to))
        .with(Impact.IMPACT_LIVE);
  }
}
