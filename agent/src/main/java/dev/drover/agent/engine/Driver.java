package dev.drover.agent.engine;

import com.google.common.collect.Lists;
import dev.drover.agent.handler.Change;
import dev.drover.agent.handler.Handler;
import dev.drover.agent.handler.Reaction;
import dev.drover.agent.handler.Setting;
import dev.drover.agent.handler.Value;
import dev.drover.agent.handler.Work;
import dev.drover.common.Failure;
import dev.drover.common.content.ChunkSource;
import dev.drover.common.resource.ResourceId;
import dev.drover.proto.Cause;
import dev.drover.proto.Resource;
import dev.drover.proto.Result;
import dev.drover.proto.SettingRecord;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Takes the resources of one kind through their handler: observe, record, apply, verify. */
final class Driver<R, O, A extends Enum<A>> {
  private record Observation<O, A extends Enum<A>>(
      Resource resource, O observed, List<Setting<A>> settings) {}

  /** A job that is on record, and the way to take that back. */
  private record Announced<R, O, A extends Enum<A>>(Job<R, O, A> job, Runnable retraction) {}

  private final Binding<R, O, A> binding;
  private final Handler<R, O, A> handler;
  private final RunContext context;
  private final Bookkeeper books;

  Driver(Binding<R, O, A> binding, RunContext context) {
    this.binding = binding;
    this.handler = binding.handler();
    this.context = context;
    this.books = new Bookkeeper(context);
  }

  /** Whether a task should reach {@link #converge} together with its neighbours before it. */
  boolean batches(Task task) {
    return handler.batches() || handler.sharesStages(binding.body().apply(task.resource()));
  }

  /**
   * Only looks at a resource that must not be changed before {@code awaited} has had its reboot.
   */
  void holdBack(Task task, ResourceId awaited) {
    task.attempt(
        () -> {
          if (report(jobToConverge(task, observe(task.resource()))).hasWork()) {
            task.is(Result.RESULT_DEFERRED, "it waits for " + awaited);
          }
        });
  }

  /** Brings declared resources to their state. */
  void converge(List<Task> tasks) {
    if (handler.batches() && context.applying()) {
      List<Job<R, O, A>> jobs = new ArrayList<>();
      tasks.forEach(task -> task.attempt(() -> prepare(task).ifPresent(jobs::add)));
      if (jobs.size() > 1) {
        performTogether(jobs);
      } else {
        jobs.forEach(job -> job.task().attempt(() -> endAndSettle(activate(begin(job)))));
      }
    } else {
      List<Announced<R, O, A>> begun = new ArrayList<>();
      List<Job<R, O, A>> active = new ArrayList<>();
      tasks.forEach(
          task -> task.attempt(() -> prepare(task).map(this::begin).ifPresent(begun::add)));
      begun.forEach(each -> each.job().task().attempt(() -> active.add(activate(each))));
      active.forEach(job -> job.task().attempt(() -> endAndSettle(job)));
    }
  }

  /** Undoes a resource that has left the manifest. */
  void leave(Task task) {
    undoAllBut(task, Set.of());
    Set<Reaction> owed = books.owed(task);
    if (!owed.isEmpty()) {
      perform(report(job(task, observe(task.resource()), List.of(), owed, true)));
    }
    books.left(task);
  }

  /** Undoes the settings that have left a resource, and finds what the rest of it still needs. */
  private Optional<Job<R, O, A>> prepare(Task task) {
    if (context.applying() && context.leash().isEmpty()) {
      R body = binding.body().apply(task.resource());
      context.host().allowChanges(List.of(task), () -> handler.freshen(body));
    }
    Observation<O, A> seen = observe(task.resource());
    for (Work<R, O, A> undone : undoAllBut(task, SettingKey.index(seen.settings()).keySet())) {
      seen = context.applying() ? observe(task.resource()) : foresee(seen, undone);
    }
    Job<R, O, A> job = report(jobToConverge(task, seen));
    if (job.hasWork()) {
      return Optional.of(job);
    }
    perform(job);
    settle(job, seen.settings());
    return Optional.empty();
  }

  private Job<R, O, A> jobToConverge(Task task, Observation<O, A> seen) {
    Map<SettingKey, SettingRecord> records = books.records(task);
    List<Setting<A>> aims = new ArrayList<>();
    for (Setting<A> setting : seen.settings()) {
      if (!setting.holds() && setting.refusal().isPresent()) {
        throw setting.refusal().get();
      }
      SettingRecord record = records.get(SettingKey.of(setting));
      aims.add(
          record == null || setting.undo().policy() == Setting.Policy.RELEASE
              ? setting
              : setting.wanting(
                  Records.withFieldsRestored(record, setting.actual(), setting.wanted())));
    }
    return job(task, seen, aims, withCaused(books.owed(task), aims), false);
  }

  private void endAndSettle(Job<R, O, A> job) {
    end(job);
    if (context.applying()) {
      settle(job, observe(job.resource()).settings());
    }
  }

  private void performTogether(List<Job<R, O, A>> all) {
    List<Job<R, O, A>> jobs =
        all.stream().filter(job -> job.task().attempt(() -> announce(job))).toList();
    if (jobs.isEmpty()) {
      return;
    }
    boolean together = tryTogether(jobs);
    for (Job<R, O, A> job : jobs) {
      Task task = job.task();
      task.attempt(
          () -> {
            if (!together) {
              perform(jobToConverge(task, observe(job.resource())));
            }
            performed(job);
            settle(job, observe(job.resource()).settings());
          });
    }
  }

  private boolean tryTogether(List<Job<R, O, A>> jobs) {
    try {
      List<Work<R, O, A>> batch = jobs.stream().map(Job::work).toList();
      List<Task> tasks = Lists.transform(jobs, Job::task);
      tasks.forEach(context.host()::tellOfStart);
      context.host().allowChanges(tasks, () -> handler.applyAll(batch));
      return true;
    } catch (RuntimeException e) {
      // Each is tried alone next, which puts the failure on the resource that has it.
      return false;
    }
  }

  private void perform(Job<R, O, A> job) {
    end(activate(begin(job)));
  }

  private Announced<R, O, A> begin(Job<R, O, A> job) {
    Announced<R, O, A> announced = new Announced<>(job, announce(job));
    change(
        announced,
        work -> {
          context.host().tellOfStart(job.task());
          handler.apply(work);
        });
    return announced;
  }

  private Job<R, O, A> activate(Announced<R, O, A> begun) {
    change(begun, handler::activate);
    return begun.job();
  }

  private void change(Announced<R, O, A> announced, Consumer<Work<R, O, A>> stage) {
    Job<R, O, A> job = announced.job();
    if (context.applying() && job.hasWork()) {
      try {
        context.host().allowChanges(List.of(job.task()), () -> stage.accept(job.work()));
      } catch (RuntimeException e) {
        if (changedNothing(job)) {
          announced.retraction().run();
        }
        throw e;
      }
    }
  }

  private void end(Job<R, O, A> job) {
    if (context.applying() && job.hasWork()) {
      handler.confirm(job.work());
    }
    performed(job);
  }

  /** Refuses a job that the leash does not allow, and records any other. */
  private Runnable announce(Job<R, O, A> job) {
    if (job.hasWork()) {
      Optional<String> disruption =
          context.applying()
              ? handler.disruption(job.work(), books.isDrift(job))
              : Optional.empty();
      context.leash().ifPresent(leash -> leash.requireSlack(job.task().id(), disruption));
    }
    return books.announce(job);
  }

  private void performed(Job<R, O, A> job) {
    books.reacted(job);
    if (!context.applying() && job.hasWork()) {
      job.task().is(Result.RESULT_PENDING);
    } else if (job.isVisible()) {
      job.task().is(Result.RESULT_CHANGED);
    }
  }

  /** Whether a failed job left all as it was, so that no restart is owed for it after all. */
  private boolean changedNothing(Job<R, O, A> job) {
    try {
      Map<SettingKey, Setting<A>> now = SettingKey.index(observe(job.resource()).settings());
      return job.changes().stream()
          .allMatch(
              before -> {
                Setting<A> after = now.get(SettingKey.of(before));
                return after != null && after.actual().equals(before.actual());
              });
    } catch (RuntimeException e) {
      return false;
    }
  }

  private void settle(Job<R, O, A> job, List<Setting<A>> settings) {
    for (Setting<A> setting : settings) {
      if (!setting.holds()) {
        job.task().deferred(setting.deferral().orElseThrow(() -> stillDiffers(setting)));
      }
    }
    books.settled(job, settings);
  }

  /** Undoes each recorded setting that is not in {@code kept}, and gives that work. */
  private List<Work<R, O, A>> undoAllBut(Task task, Set<SettingKey> kept) {
    Map<Resource, Map<SettingKey, SettingRecord>> departed = new LinkedHashMap<>();
    books
        .records(task)
        .forEach(
            (key, record) -> {
              if (!kept.contains(key)) {
                departed
                    .computeIfAbsent(books.declarerOf(task, record), old -> new LinkedHashMap<>())
                    .put(key, record);
              }
            });
    List<Work<R, O, A>> undone = new ArrayList<>();
    departed.forEach((old, records) -> undone.add(undo(task, old, records)));
    return undone;
  }

  private Work<R, O, A> undo(Task task, Resource old, Map<SettingKey, SettingRecord> records) {
    Observation<O, A> seen = observe(old);
    List<Setting<A>> aims = new ArrayList<>();
    for (Setting<A> setting : Lists.reverse(seen.settings())) {
      Optional.ofNullable(records.get(SettingKey.of(setting)))
          .flatMap(record -> restoration(task, setting, record))
          .ifPresent(aims::add);
    }
    // A resource that stays reacts once, along with its other changes.
    Set<Reaction> owed = task.isLeaving() ? withCaused(books.owed(task), aims) : Set.of();
    Job<R, O, A> job = report(job(task, seen, aims, owed, true));
    perform(job);
    if (context.applying() && !job.changes().isEmpty()) {
      verifyUndone(job);
    }
    books.undone(job, records.keySet());
    return job.work();
  }

  /** The setting, aimed at its prior value; empty if it is there already, or is to be left. */
  private Optional<Setting<A>> restoration(Task task, Setting<A> setting, SettingRecord record) {
    Value actual = setting.actual();
    Setting<A> aim = setting.wanting(Records.restored(record, actual));
    if (actual.satisfies(Records.value(record.getPrior()))
        || setting.undo().policy() == Setting.Policy.FORGET) {
      return Optional.empty();
    } else if (setting.undo().policy() == Setting.Policy.RELEASE) {
      release(task, setting, setting.undo().reason());
      return Optional.empty();
    } else if (!Records.isAsWritten(record, actual)) {
      release(task, setting, "someone else has changed " + nameOf(setting) + " since");
      return Optional.empty();
    } else if (!context.ledger().canGiveBack(record.getPrior().getContent())) {
      release(task, setting, "the saved copy of what it replaced is damaged");
      return Optional.empty();
    }
    return Optional.of(aim);
  }

  private void verifyUndone(Job<R, O, A> job) {
    Map<SettingKey, Setting<A>> now = SettingKey.index(observe(job.resource()).settings());
    for (Setting<A> aim : job.changes()) {
      Setting<A> setting = now.get(SettingKey.of(aim));
      if (setting != null && !setting.actual().satisfies(aim.wanted())) {
        if (aim.undo().policy() != Setting.Policy.RESTORE_IF_POSSIBLE) {
          throw stillDiffers(aim);
        }
        release(job.task(), aim, aim.undo().reason());
      }
    }
  }

  private Observation<O, A> observe(Resource resource) {
    R body = binding.body().apply(resource);
    O observed = handler.observe(body);
    return new Observation<>(resource, observed, handler.plan(body, observed));
  }

  private Observation<O, A> foresee(Observation<O, A> seen, Work<R, O, A> undoing) {
    R body = binding.body().apply(seen.resource());
    O observed = handler.foresee(seen.observed(), undoing);
    return new Observation<>(seen.resource(), observed, handler.plan(body, observed));
  }

  private Job<R, O, A> job(
      Task task,
      Observation<O, A> seen,
      List<Setting<A>> aims,
      Set<Reaction> owed,
      boolean undoing) {
    ChunkSource chunks = undoing ? context.ledger().kept() : context.stateChunks();
    List<Setting<A>> settings = aims.stream().filter(Driver::isToChange).toList();
    List<Setting<A>> deferred =
        aims.stream().filter(aim -> !aim.holds() && aim.deferral().isPresent()).toList();
    List<Change<A>> changes =
        settings.stream()
            .map(aim -> new Change<>(aim.aspect(), aim.item(), aim.actual(), aim.wanted(), chunks))
            .toList();
    R body = binding.body().apply(seen.resource());
    Set<Reaction> due =
        owed.isEmpty()
            ? owed
            : handler.due(new Work<>(body, seen.observed(), changes, owed, undoing));
    Work<R, O, A> work = new Work<>(body, seen.observed(), changes, due, undoing);
    return new Job<>(task, seen.resource(), settings, deferred, owed, work);
  }

  private Job<R, O, A> report(Job<R, O, A> job) {
    if (job.hasWork() || !job.deferred().isEmpty()) {
      List<Setting<A>> differing = new ArrayList<>(job.changes());
      differing.addAll(job.deferred());
      job.task()
          .found(
              differing,
              job.work().reactions(),
              books.isDrift(job) ? Cause.CAUSE_DRIFT : Cause.CAUSE_MANIFEST);
      job.deferred().forEach(setting -> setting.deferral().ifPresent(job.task()::deferred));
    }
    return job;
  }

  private static Set<Reaction> withCaused(Set<Reaction> owed, List<? extends Setting<?>> aims) {
    Set<Reaction> all = EnumSet.noneOf(Reaction.class);
    all.addAll(owed);
    aims.stream().filter(Driver::isToChange).forEach(aim -> all.addAll(aim.reactions()));
    return all;
  }

  private static boolean isToChange(Setting<?> aim) {
    return !aim.holds() && aim.deferral().isEmpty();
  }

  private static void release(Task task, Setting<?> setting, String reason) {
    if (setting.visibility() != Setting.Visibility.QUIET) {
      task.released(reason);
    }
  }

  private static Failure stillDiffers(Setting<?> setting) {
    return new Failure(
        nameOf(setting) + " still differs after the change",
        "see whether something on the node changes it back, or keeps it from holding");
  }

  private static String nameOf(Setting<?> setting) {
    String aspect = setting.aspect().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return "the " + aspect + (setting.label().isEmpty() ? "" : " " + setting.label());
  }
}
