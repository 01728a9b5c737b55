package dev.drover.agent.engine;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.drover.agent.ledger.Ledger;
import java.util.List;

/**
 * Records that a watcher owes a reaction. Several jobs may be under way that ask for the same one,
 * and it stands until the last of them has taken it back.
 */
final class Notices {
  private record Notice(String watcher, String reaction) {}

  private final Ledger ledger;
  private final Watchers watchers;
  private final Multiset<Notice> given = HashMultiset.create();

  Notices(Ledger ledger, Watchers watchers) {
    this.ledger = ledger;
    this.watchers = watchers;
  }

  /** Returns the way to take it back. */
  Runnable give(Watchers.Watch watch, boolean drift) {
    Notice notice = new Notice(Task.keyOf(watch.watcher()), watch.reaction().name());
    List<String> owed = ledger.get(notice.watcher()).getNotifiedList();
    // Why a reaction is owed from an earlier run is not recorded, so it counts as intended.
    if (!drift || owed.isEmpty()) {
      watchers.stir(watch.watcher(), drift);
    }
    if (!owed.contains(notice.reaction())) {
      ledger.update(notice.watcher(), entry -> entry.addNotified(notice.reaction()));
    } else if (!given.contains(notice)) {
      return () -> {};
    }
    given.add(notice);
    return () -> takeBack(notice);
  }

  private void takeBack(Notice notice) {
    given.remove(notice);
    if (!given.contains(notice)) {
      List<String> rest =
          ledger.get(notice.watcher()).getNotifiedList().stream()
              .filter(reaction -> !reaction.equals(notice.reaction()))
              .toList();
      ledger.update(notice.watcher(), entry -> entry.clearNotified().addAllNotified(rest));
    }
  }
}
