package dev.drover.agent.handler.storage;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.drover.agent.host.Host;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The swap areas in use, as {@code /proc/swaps} lists them.
 *
 * @param priorities by path; one below zero was chosen by the kernel
 */
record SwapTable(SortedMap<String, Integer> priorities) {
  static SwapTable read(Host host) {
    return parse(host.readText("/proc/swaps").orElse(""));
  }

  static SwapTable parse(String text) {
    SortedMap<String, Integer> priorities = new TreeMap<>();
    Splitter.on('\n')
        .omitEmptyStrings()
        .splitToStream(text)
        .skip(1)
        .map(line -> Fields.split(line, Splitter.on(CharMatcher.anyOf(" \t"))))
        .forEach(
            fields -> priorities.put(fields.get(0), Integer.valueOf(Iterables.getLast(fields))));
    return new SwapTable(priorities);
  }
}
