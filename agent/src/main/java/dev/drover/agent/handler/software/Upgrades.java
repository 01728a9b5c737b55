package dev.drover.agent.handler.software;

import dev.drover.agent.handler.Survey;
import dev.drover.agent.host.Host;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Which packages could be upgraded. The package manager is asked once for each set of options. */
final class Upgrades {
  private final Host host;
  private final Function<List<String>, Set<String>> query;
  private final Map<List<String>, Survey<Set<String>>> answers = new HashMap<>();

  Upgrades(Host host, Function<List<String>, Set<String>> query) {
    this.host = host;
    this.query = query;
  }

  /** The options that have one of these names, with their values: a query takes no others. */
  static List<String> only(Set<String> names, List<String> options) {
    List<String> chosen = new ArrayList<>();
    boolean taking = false;
    for (String word : options) {
      if (word.startsWith("-")) {
        taking = names.contains(word.replaceFirst("(?s)^(--[^=]+|-.).*", "$1"));
      }
      if (taking) {
        chosen.add(word);
      }
    }
    return chosen;
  }

  Set<String> with(List<String> options) {
    return answers
        .computeIfAbsent(options, key -> new Survey<>(host, () -> query.apply(key)))
        .get();
  }
}
