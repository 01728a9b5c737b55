package dev.drover.controller.run;

import com.google.common.collect.Maps;
import dev.drover.common.Failure;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.proto.Facts;
import dev.drover.proto.Probe;
import dev.drover.proto.ProbeResult;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * What a node's answers to its probes make of its target.
 *
 * @param answered the keys of the required probes that succeeded
 * @param open the keys of those that did not
 */
record Inquiry(Draft draft, Set<String> answered, SortedSet<String> open) {
  static Inquiry of(AgentLink link, Intent intent) {
    Map<String, Probe> probes = intent.probes(link.node(), link.hello().getFacts());
    Facts facts = link.facts(probes);
    Set<String> answered = new HashSet<>();
    SortedSet<String> open = new TreeSet<>();
    for (String key : Maps.filterValues(probes, Probe::getRequired).keySet()) {
      boolean ok = facts.getProbesOrDefault(key, ProbeResult.getDefaultInstance()).getOk();
      (ok ? answered : open).add(key);
    }
    return new Inquiry(intent.draft(link.node(), Optional.of(facts)), answered, open);
  }

  boolean waitsForAnswers() {
    return !open.isEmpty() && !draft.isComplete();
  }

  /** Each round must bring more, so the rounds end. */
  boolean hasMoreAnswersThan(Inquiry earlier) {
    return answered.size() > earlier.answered.size();
  }

  Failure unanswered() {
    return new Failure(
        "the required probe `%s` still fails, so what reads it was not applied"
            .formatted(open.first()),
        "see its answer with drover facts, and declare what it needs");
  }
}
