package dev.drover.controller.ansible.draft;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.drover.common.resource.Kind;
import dev.drover.common.resource.ResourceId;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps the order of one host's tasks where it matters. Drover runs by kind, and pulls ahead what a
 * resource needs, so an {@code after} is added only where that would turn two such tasks around.
 */
final class Ordering {
  private static final Pattern PACKAGE_SETTINGS =
      Pattern.compile("/etc/(?:apt|dpkg|yum|dnf|zypp|pki/rpm)|keyrings|policy-rc\\.d");

  private static final Pattern MODULE_SETTINGS =
      Pattern.compile("modprobe\\.d|/lib/(?:modules|firmware)");
  private static final Pattern USER_SETTINGS =
      Pattern.compile("^/etc/(?:skel|login\\.defs|default/useradd)");

  private final List<Declaration> sequence;
  private final Map<Declaration, Integer> place = new HashMap<>();

  /** How soon each could run, as a place in Drover's default order. */
  private final Map<Declaration, Integer> soonest = new HashMap<>();

  private final Map<Declaration, List<Declaration>> needs = new LinkedHashMap<>();
  private final Map<Declaration, Boolean> steering = new HashMap<>();

  /** Those that may be put off to a later round, which only an {@code after} waits for. */
  private final Set<Declaration> late = new HashSet<>();

  private Ordering(List<Declaration> sequence, List<DraftRole> roles) {
    this.sequence = sequence;
    sequence.stream()
        .sorted(
            Comparator.comparing(Declaration::kind)
                .thenComparing(one -> roles.indexOf(one.circumstances().role())))
        .forEachOrdered(one -> place.put(one, place.size()));
    soonest.putAll(place);
    for (Declaration entry : sequence) {
      if (entry.waits() || late.stream().anyMatch(earlier -> matters(earlier, entry))) {
        late.add(entry);
      }
    }
  }

  /** Links the entries of a host, given in the order of their tasks. */
  static void arrange(String host, List<Declaration> tasks, List<DraftRole> roles) {
    Ordering ordering = new Ordering(withoutRepeats(host, tasks), roles);
    for (int index = ordering.sequence.size() - 1; index >= 0; index--) {
      ordering.findNeeds(index);
    }
    ordering.needs.forEach(ordering::link);
  }

  /** A resource takes its place from the first task that is sure to declare it. */
  private static List<Declaration> withoutRepeats(String host, List<Declaration> tasks) {
    Map<ResourceId, List<List<String>>> declared = new HashMap<>();
    List<Declaration> firsts = new ArrayList<>();
    for (Declaration declaration : tasks) {
      List<String> when = declaration.circumstances().when();
      boolean any = false;
      boolean allKnown = true;
      for (Preview.Trial trial : declaration.circumstances().trials()) {
        for (ResourceId id :
            trial.host().equals(host) ? declaration.identities(trial) : List.<ResourceId>of()) {
          List<List<String>> conditions = declared.computeIfAbsent(id, unused -> new ArrayList<>());
          any = true;
          if (conditions.stream().noneMatch(when::containsAll)) {
            allKnown = false;
            conditions.add(trial.isCertain() ? List.of() : when);
          }
        }
      }
      if (!any || !allKnown) {
        firsts.add(declaration);
      }
    }
    return firsts;
  }

  private void findNeeds(int index) {
    Declaration later = sequence.get(index);
    int time = soonestOf(later);
    Set<Declaration> watched = later.links.getOrDefault("on_change", Set.of());
    List<Declaration> found = new ArrayList<>();
    for (Declaration earlier : Lists.reverse(sequence.subList(0, index))) {
      if ((placeOf(earlier) > time || late.contains(earlier))
          && (watched.contains(earlier) || matters(earlier, later))
          && found.stream()
              .noneMatch(
                  between -> matters(earlier, between) && isThere(between, earlier, later))) {
        found.add(earlier);
      }
    }
    Stream.concat(found.stream(), watched.stream())
        .forEach(earlier -> soonest.merge(earlier, time, Math::min));
    found.removeAll(watched);
    if (!found.isEmpty()) {
      needs.put(later, found);
    }
  }

  /** A need goes unsaid if something that runs sooner has pulled it ahead already. */
  private void link(Declaration later, List<Declaration> found) {
    for (Declaration earlier : Lists.reverse(found)) {
      boolean pulled =
          needs.entrySet().stream()
              .anyMatch(
                  other ->
                      placeOf(other.getKey()) < soonestOf(later)
                          && other.getValue().contains(earlier)
                          && isThere(other.getKey(), earlier, later));
      if (!pulled || late.contains(earlier)) {
        later.link("after", List.of(earlier));
      }
    }
  }

  private int placeOf(Declaration declaration) {
    return requireNonNull(place.get(declaration));
  }

  private int soonestOf(Declaration declaration) {
    return requireNonNull(soonest.get(declaration));
  }

  /** Whether one entry exists whenever two others do. */
  private static boolean isThere(Declaration one, Declaration first, Declaration second) {
    return one.circumstances().loop().isEmpty()
        && !one.isReaction()
        && one.when().stream()
            .allMatch(
                condition -> first.when().contains(condition) || second.when().contains(condition));
  }

  /** Needs that Drover infers, such as a file's directory and owner, are left to it. */
  private boolean matters(Declaration earlier, Declaration later) {
    Kind next = later.kind();
    if (isDetail(earlier) || isDetail(later)) {
      return earlier.kind() == Kind.USER;
    }
    if (earlier.isOpaque() || next == Kind.COMMAND || next == Kind.CHECK) {
      return true;
    }
    if (next == Kind.SERVICE) {
      return earlier.kind() != Kind.COMMAND;
    }
    boolean neighbours = earlier.circumstances().role().equals(later.circumstances().role());
    return switch (earlier.kind()) {
      case GROUP, USER, MOUNT -> next == Kind.PACKAGE;
      case PACKAGE ->
          switch (next) {
            case PACKAGE -> earlier.hasState("absent") != later.hasState("absent");
            case SYSTEM, REPOSITORY -> neighbours;
            default -> true;
          };
      case FILE, LINE, ARCHIVE ->
          switch (next) {
            case PACKAGE, REPOSITORY ->
                (neighbours && !earlier.hasState("absent")) || steersPackages(earlier);
            case MODULE -> touches(earlier, MODULE_SETTINGS);
            case MOUNT ->
                YamlText.flow(Trees.map(later.fields))
                    .contains(Trees.string(earlier.path().orElseThrow()));
            case USER -> touches(earlier, USER_SETTINGS);
            case LINE ->
                earlier.path().map(YamlText::flow).equals(later.path().map(YamlText::flow));
            default -> false;
          };
      default -> false;
    };
  }

  /** Whether it is a command that only completes a user. */
  private static boolean isDetail(Declaration declaration) {
    return declaration.kind() == Kind.COMMAND
        && !declaration.isOpaque()
        && !declaration.isReaction();
  }

  private boolean steersPackages(Declaration declaration) {
    return steering.computeIfAbsent(declaration, unused -> touches(declaration, PACKAGE_SETTINGS));
  }

  private static boolean touches(Declaration declaration, Pattern paths) {
    Value path = declaration.path().orElseThrow();
    return Preview.texts(declaration.circumstances().trials(), path)
        .orElseGet(() -> Set.of(Trees.string(path)))
        .stream()
        .anyMatch(paths.asPredicate());
  }
}
