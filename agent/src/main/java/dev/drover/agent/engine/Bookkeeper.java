package dev.drover.agent.engine;

import com.google.common.collect.Iterables;
import dev.drover.agent.handler.Reaction;
import dev.drover.agent.handler.Setting;
import dev.drover.agent.handler.Value;
import dev.drover.agent.host.HostFailure;
import dev.drover.agent.ledger.Ledger;
import dev.drover.common.Failure;
import dev.drover.common.resource.Kind;
import dev.drover.proto.Content;
import dev.drover.proto.LedgerEntry;
import dev.drover.proto.Resource;
import dev.drover.proto.SettingRecord;
import dev.drover.proto.StoredValue;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps the ledger ahead of the machine: what a job is about to do is recorded before it is done.
 */
final class Bookkeeper {
  private final RunContext context;
  private final Ledger ledger;
  private final Notices notices;

  Bookkeeper(RunContext context) {
    this.context = context;
    this.ledger = context.ledger();
    this.notices = new Notices(ledger, context.watchers());
  }

  Map<SettingKey, SettingRecord> records(Task task) {
    return SettingKey.indexRecords(ledger.get(task.key()).getSettingsList());
  }

  /** The resource that a record's setting came from. */
  Resource declarerOf(Task task, SettingRecord record) {
    return record.hasDeclaredBy() ? record.getDeclaredBy() : ledger.get(task.key()).getResource();
  }

  Set<Reaction> owed(Task task) {
    LedgerEntry entry = ledger.get(task.key());
    Set<Reaction> owed = EnumSet.noneOf(Reaction.class);
    Iterables.concat(entry.getOwedList(), entry.getNotifiedList())
        .forEach(name -> owed.add(Reaction.valueOf(name)));
    return owed;
  }

  /** Whether the job mends drift, or only reacts to the mending of drift. */
  boolean isDrift(Job<?, ?, ?> job) {
    return !job.work().undoing()
        && wasSettled(job.task())
        && (!job.changes().isEmpty() || context.watchers().isStirredByDrift(job.task().id()));
  }

  /** Whether the resource, as it is now declared, has been reached before. */
  private boolean wasSettled(Task task) {
    LedgerEntry entry = ledger.get(task.key());
    Kind kind = task.id().kind();
    return entry.getSettled() && kind.body(entry.getResource()).equals(kind.body(task.resource()));
  }

  /**
   * Records prior values and the reactions that the job will cause, durably if there is work to do.
   *
   * @return the way to take it all back, should the job turn out to have changed nothing
   */
  Runnable announce(Job<?, ?, ?> job) {
    List<Watchers.Watch> watches =
        job.isVisible() ? context.watchers().on(job.task().id()) : List.of();
    LedgerEntry earlier = ledger.get(job.task().key());
    List<Runnable> retractions = new ArrayList<>(List.of(() -> ledger.put(earlier)));
    watches.forEach(watch -> retractions.add(notices.give(watch, isDrift(job))));
    Runnable retraction = () -> retractions.forEach(Runnable::run);
    try {
      ledger.update(job.task().key(), entry -> recordIntent(job, entry));
      if (job.hasWork()) {
        commit();
      }
    } catch (RuntimeException e) {
      retraction.run();
      throw e;
    }
    return retraction;
  }

  /** Notes that the job's reactions are done with. At once, so that a crash seldom repeats one. */
  void reacted(Job<?, ?, ?> job) {
    if (!job.owed().isEmpty()) {
      ledger.update(job.task().key(), entry -> entry.clearOwed().clearNotified());
      commit();
    }
  }

  /** Notes that the resource is reached, and that its settings are now {@code settings}. */
  <A extends Enum<A>> void settled(Job<?, ?, A> job, List<Setting<A>> settings) {
    Task task = job.task();
    Map<SettingKey, SettingRecord> records = records(task);
    Set<SettingKey> changed = SettingKey.index(job.changes()).keySet();
    for (Setting<A> setting : settings) {
      if (setting.holds()) {
        records.computeIfPresent(
            SettingKey.of(setting),
            (key, record) -> confirmed(record, setting, changed.contains(key)));
      }
    }
    ledger.update(
        task.key(),
        entry ->
            entry
                .setResource(task.resource())
                .setSettled(true)
                .clearSettings()
                .addAllSettings(records.values()));
    context.secrets().settled(task.resource());
  }

  /** Drops the records of undone settings; those that wait remember the resource they came from. */
  void undone(Job<?, ?, ?> job, Set<SettingKey> keys) {
    Map<SettingKey, SettingRecord> records = records(job.task());
    Set<SettingKey> waiting = SettingKey.index(job.deferred()).keySet();
    for (SettingKey key : keys) {
      records.computeIfPresent(
          key,
          (same, record) ->
              waiting.contains(key)
                  ? record.toBuilder().setDeclaredBy(job.resource()).build()
                  : null);
    }
    ledger.update(
        job.task().key(), entry -> entry.clearSettings().addAllSettings(records.values()));
  }

  /** Forgets a resource that has left, unless some of it is still to be undone. */
  void left(Task task) {
    ledger.update(
        task.key(),
        entry -> {
          entry.clearSettled();
          if (entry.getSettingsCount() == 0) {
            entry.clearResource();
          }
        });
  }

  private void commit() {
    if (context.applying()) {
      ledger.commit();
    }
  }

  private void recordIntent(Job<?, ?, ?> job, LedgerEntry.Builder entry) {
    for (Setting<?> setting : job.changes()) {
      for (Reaction reaction : setting.reactions()) {
        if (!entry.getOwedList().contains(reaction.name())) {
          entry.addOwed(reaction.name());
        }
      }
    }
    if (job.work().undoing()) {
      entry.setSettled(entry.getSettled() && job.changes().isEmpty());
      return;
    }
    boolean drift = wasSettled(job.task());
    Map<SettingKey, SettingRecord> records = records(job.task());
    for (Setting<?> setting : Iterables.concat(job.changes(), job.deferred())) {
      SettingKey key = SettingKey.of(setting);
      // A drifted setting with no record was right before Drover came: there is nothing to undo.
      if (!records.containsKey(key) && !drift && setting.undo().policy() != Setting.Policy.FORGET) {
        records.put(key, firstRecord(key, setting.actual()));
      }
      records.computeIfPresent(key, (same, record) -> aimedAt(record, setting.wanted()));
    }
    entry
        .setResource(job.resource())
        .setSettled(drift)
        .clearSettings()
        .addAllSettings(records.values());
  }

  private SettingRecord firstRecord(SettingKey key, Value prior) {
    StoredValue.Builder stored = Records.stored(prior).toBuilder();
    Optional<String> path = prior.note(Value.CONTENT_PATH);
    if (path.isPresent() && context.applying()) {
      stored.setContent(keep(path.get(), stored.getContent())).removeNotes(Value.CONTENT_PATH);
    }
    return SettingRecord.newBuilder()
        .setAspect(key.aspect())
        .setItem(key.item())
        .setPrior(stored)
        .build();
  }

  private Content keep(String path, Content observed) {
    try (InputStream in = context.host().open(path).orElseGet(InputStream::nullInputStream)) {
      Content kept = ledger.keep(in);
      if (!kept.getSha256().equals(observed.getSha256())) {
        throw new Failure(path + " changed while it was being saved", "stop what writes to it");
      }
      return kept;
    } catch (IOException e) {
      throw HostFailure.of("save " + path + " before replacing it", e);
    }
  }

  private static SettingRecord aimedAt(SettingRecord record, Value wanted) {
    StoredValue written = Records.fingerprint(wanted);
    return record.getWrittenList().contains(written)
        ? record
        : record.toBuilder().addWritten(written).clearProduced().build();
  }

  private static SettingRecord confirmed(
      SettingRecord record, Setting<?> setting, boolean changed) {
    SettingRecord.Builder confirmed =
        record.toBuilder()
            .clearDeclaredBy()
            .clearWritten()
            .addWritten(Records.fingerprint(setting.wanted()));
    if (changed) {
      confirmed.clearProduced().putAllProduced(setting.actual().fields());
    }
    return confirmed.build();
  }
}
