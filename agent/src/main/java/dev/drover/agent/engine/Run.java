package dev.drover.agent.engine;

import com.google.common.collect.Lists;
import dev.drover.common.resource.CycleException;
import dev.drover.common.resource.Kind;
import dev.drover.common.resource.ResourceId;
import dev.drover.common.resource.RunOrder;
import dev.drover.common.resource.RunOrder.Step;
import dev.drover.common.resource.Undecided;
import dev.drover.proto.LedgerEntry;
import dev.drover.proto.NodeState;
import dev.drover.proto.Report;
import dev.drover.proto.Resource;
import dev.drover.proto.Result;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides which resource has its turn when. What has left the manifest is undone first, in reverse
 * order, so that what takes its place finds the machine as it was.
 */
final class Run {
  private final NodeState state;
  private final RunContext context;
  private final Binding.Factory handlers;
  private final Report.Builder report;
  private final Differences.Budget budget = new Differences.Budget();
  private final Map<Kind, Driver<?, ?, ?>> drivers = new EnumMap<>(Kind.class);
  private final Map<ResourceId, Task> finished = new HashMap<>();

  /** For each resource that failed or was skipped, the failure at the root of it. */
  private final Map<ResourceId, ResourceId> failures = new HashMap<>();

  /** Neighbours of one kind, none of which needs another. */
  private final Map<ResourceId, Task> batch = new LinkedHashMap<>();

  Run(NodeState state, RunContext context, Binding.Factory handlers, Report.Builder report) {
    this.state = state;
    this.context = context;
    this.handlers = handlers;
    this.report = report;
  }

  void execute() {
    List<Step> steps = RunOrder.of(state);
    if (state.getUndecidedCount() == 0) {
      undoAll(leavers(steps));
    }
    for (Step step : context.leash().map(leash -> leash.order(steps)).orElse(steps)) {
      takeUp(task(step, false));
    }
    convergeBatch();
    report.addAllResources(Undecided.linesOf(state));
  }

  private List<Step> leavers(List<Step> declared) {
    Set<String> keys =
        declared.stream().map(step -> Task.keyOf(step.id())).collect(Collectors.toSet());
    List<Resource> left = new ArrayList<>();
    for (LedgerEntry entry : context.ledger().entries()) {
      if (!keys.contains(entry.getKey())) {
        context.ledger().update(entry.getKey(), LedgerEntry.Builder::clearNotified);
        if (entry.hasResource()) {
          left.add(entry.getResource());
        }
      }
    }
    try {
      return RunOrder.of(NodeState.newBuilder().addAllResources(left).build());
    } catch (CycleException e) {
      // They were recorded under different manifests; the order in which they came will do.
      return left.stream().map(each -> new Step(ResourceId.of(each), each, List.of())).toList();
    }
  }

  private void undoAll(List<Step> leavers) {
    for (Step step : Lists.reverse(leavers)) {
      Task task = task(step, true);
      ResourceId obstacle = failures.get(step.id());
      if (obstacle == null) {
        task.attempt(() -> driver(step.id().kind()).leave(task));
      } else {
        task.is(Result.RESULT_SKIPPED, obstacle + " needs it, and could not be undone");
      }
      if (obstacle != null || task.result() == Result.RESULT_FAILED) {
        ResourceId root = Objects.requireNonNullElse(obstacle, step.id());
        step.needs().forEach(need -> failures.putIfAbsent(need, root));
      }
      finish(task);
    }
  }

  private void takeUp(Task task) {
    if (!joinsBatch(task)) {
      convergeBatch();
    }
    Optional<ResourceId> failure =
        task.needs().stream().map(failures::get).filter(Objects::nonNull).findFirst();
    Optional<ResourceId> unknown = needThatIs(Result.RESULT_PENDING, task);
    if (failure.isPresent()) {
      failures.put(task.id(), failure.get());
      task.is(Result.RESULT_SKIPPED, "it needs " + failure.get() + ", which failed");
    } else if (task.resource().getUnknown()) {
      task.is(Result.RESULT_PENDING, "known after apply");
    } else if (context.applying() && unknown.isPresent()) {
      task.is(Result.RESULT_PENDING, "it needs " + unknown.get() + ", which is not known yet");
    } else {
      needThatIs(Result.RESULT_DEFERRED, task)
          .ifPresent(awaited -> driver(task.id().kind()).holdBack(task, awaited));
    }
    batch.put(task.id(), task);
  }

  private boolean joinsBatch(Task task) {
    Kind kind = task.id().kind();
    return !batch.isEmpty()
        && batch.keySet().iterator().next().kind() == kind
        && driver(kind).batches(task)
        && task.needs().stream().noneMatch(batch::containsKey);
  }

  private void convergeBatch() {
    List<Task> open =
        batch.values().stream().filter(task -> task.result() == Result.RESULT_UNCHANGED).toList();
    if (!open.isEmpty()) {
      driver(open.get(0).id().kind()).converge(open);
    }
    for (Task task : batch.values()) {
      if (task.result() == Result.RESULT_FAILED && !excuse(task)) {
        failures.put(task.id(), task.id());
      }
      finish(task);
    }
    batch.clear();
  }

  /** A resource has not failed if what it needs is still to come, by an apply or by a reboot. */
  private boolean excuse(Task task) {
    for (Result waiting : List.of(Result.RESULT_PENDING, Result.RESULT_DEFERRED)) {
      Optional<ResourceId> need = needThatIs(waiting, task);
      if (need.isPresent()) {
        task.is(waiting, "it waits for " + need.get());
        return true;
      }
    }
    return false;
  }

  private Optional<ResourceId> needThatIs(Result result, Task task) {
    return task.needs().stream()
        .map(finished::get)
        .filter(need -> need != null && need.result() == result)
        .map(Task::id)
        .findFirst();
  }

  private void finish(Task task) {
    task.conclude();
    finished.put(task.id(), task);
    report.addResources(task.report()).addAllRebootReasons(task.rebootReasons());
  }

  private Task task(Step step, boolean leaving) {
    return new Task(step, leaving, context.secrets().hiddenFields(step.resource()), budget);
  }

  private Driver<?, ?, ?> driver(Kind kind) {
    return drivers.computeIfAbsent(
        kind,
        key ->
            new Driver<>(
                handlers.bind(kind, context.host(), context.stateChunks(), declared(kind)),
                context));
  }

  private List<Resource> declared(Kind kind) {
    return state.getResourcesList().stream()
        .filter(resource -> Kind.of(resource) == kind && !resource.getUnknown())
        .toList();
  }
}
