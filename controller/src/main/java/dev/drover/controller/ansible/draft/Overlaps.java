package dev.drover.controller.ansible.draft;

import dev.drover.common.resource.Kind;
import dev.drover.common.resource.ResourceId;
import dev.drover.controller.ansible.source.Trees;
import dev.drover.controller.ansible.source.Untranslatable;
import dev.drover.controller.ansible.source.YamlText;
import dev.drover.controller.ansible.variable.Preview;
import dev.drover.controller.manifest.tree.Text;
import dev.drover.controller.manifest.tree.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Settles what several tasks say about one resource. Ansible goes through each state in turn, and a
 * manifest has only one: fields that agree merge, and otherwise the last wins or a task is refused.
 */
final class Overlaps {
  private static final Set<String> ADDING_UP = Set.of("groups", "ssh_keys");
  private static final Set<String> CONTENTS =
      Set.of("content", "source", "template", "url", "link");

  private static final Set<String> SWITCHES = Set.of("enabled", "system", "ssh_keys_exclusive");

  private record Key(String host, ResourceId id) {}

  private record Use(Declaration declaration, Preview.Trial trial) {}

  private final Map<Key, List<Use>> uses = new HashMap<>();
  private final List<Declaration> sequence;
  private final BiConsumer<Origin, Untranslatable> vetoes;

  Overlaps(List<Declaration> sequence, BiConsumer<Origin, Untranslatable> vetoes) {
    this.sequence = sequence;
    this.vetoes = vetoes;
  }

  /** Holds a task's entries against all earlier ones, and changes none unless it takes them all. */
  void admit(List<Declaration> declarations) {
    List<Runnable> changes = new ArrayList<>();
    for (Declaration later : declarations) {
      for (Preview.Trial trial : later.circumstances().trials()) {
        Use use = new Use(later, trial);
        for (ResourceId id : claims(use)) {
          List<Use> rivals =
              uses.computeIfAbsent(new Key(trial.host(), id), unused -> new ArrayList<>());
          rivals.forEach(rival -> compare(id, rival, use, changes));
          changes.add(() -> rivals.add(use));
        }
      }
    }
    changes.forEach(Runnable::run);
  }

  /** Two lines of one file are rivals if they are found by the same pattern, text or option. */
  private static List<ResourceId> claims(Use use) {
    Declaration declaration = use.declaration();
    if (declaration.kind() != Kind.LINE) {
      return declaration.identities(use.trial());
    }
    List<Value> finders =
        Stream.concat(
                Stream.of("section", "option").filter(declaration.fields::containsKey),
                Stream.of("marker", "match", "line")
                    .filter(declaration.fields::containsKey)
                    .limit(1))
            .map(declaration.fields::get)
            .toList();
    if (finders.isEmpty() || declaration.fields.containsKey("replace")) {
      return List.of();
    }
    return use
        .trial()
        .value(Trees.list(List.of(declaration.path().orElseThrow(), Trees.list(finders))))
        .stream()
        .map(claim -> new ResourceId(Kind.LINE, YamlText.flow(claim)))
        .toList();
  }

  private void compare(ResourceId id, Use earlier, Use later, List<Runnable> changes) {
    Declaration first = earlier.declaration();
    Declaration second = later.declaration();
    String subject = id.kind() == Kind.LINE ? "the same lines" : id.toString();
    // Conditions that only facts decide mostly exclude each other. If not, the plan will say so.
    boolean together =
        earlier.trial().isCertain()
            || later.trial().isCertain()
            || first.circumstances().when().containsAll(second.circumstances().when())
            || second.circumstances().when().containsAll(first.circumstances().when());
    if (isAbsent(earlier) != isAbsent(later)) {
      Declaration kept = isAbsent(earlier) ? second : first;
      Untranslatable why =
          new Untranslatable(
              "it removes "
                  + subject
                  + ", which "
                  + kept.origin().place()
                  + " wants, and a manifest has one state for each",
              "keep the state that should last, and use a guarded command for a step on the way");
      if (!together) {
        changes.add(() -> kept.fields.putIfAbsent("state", Trees.text("present")));
      } else if (isAbsent(later)) {
        throw why;
      } else {
        changes.add(() -> vetoes.accept(first.origin(), why));
      }
    } else if (together) {
      if (dropsKeys(earlier, later)) {
        throw new Untranslatable(
            "it removes the keys that "
                + first.origin().place()
                + " adds, and a user's keys add up",
            "list the keys to keep in one task");
      }
      for (String field : first.fields.keySet()) {
        if (disagree(field, earlier, later)) {
          changes.add(override(subject, field, first, second));
        }
      }
    }
  }

  private Runnable override(String subject, String field, Declaration first, Declaration second) {
    if (first.kind() != Kind.FILE && first.kind().isPath() && CONTENTS.contains(field)) {
      throw new Untranslatable(
          "it adds to what " + first.origin().place() + " puts in " + subject + ", which takes one",
          "give each a directory of its own");
    }
    boolean unseen =
        sequence.subList(sequence.indexOf(first), sequence.size()).stream()
            .noneMatch(Declaration::isOpaque);
    if (!unseen
        || second.fields.containsKey("overwrite")
        || first.kind() == Kind.LINE
        || !(first.name instanceof Text)
        || first.circumstances().loop().isPresent()
        || !second.circumstances().cover(first.circumstances())) {
      throw new Untranslatable(
          "it gives "
              + subject
              + " another `"
              + field
              + "` than "
              + first.origin().place()
              + " does",
          "make one task of the two, or give them conditions that exclude each other");
    }
    return () -> {
      if (first.fields.remove(field) != null) {
        first.notes.add("its `" + field + "` gives way to that of " + second.origin().place());
      }
    };
  }

  private static boolean disagree(String field, Use earlier, Use later) {
    Map<String, Value> theirs = later.declaration().fields;
    if (ADDING_UP.contains(field)
        || (earlier.declaration().kind() == Kind.LINE
            && !Set.of("line", "block", "value").contains(field))) {
      return false;
    }
    if (!theirs.containsKey(field)) {
      return (CONTENTS.contains(field) || field.equals("overwrite"))
          && !Collections.disjoint(CONTENTS, theirs.keySet());
    }
    String one = textOf(field, earlier);
    String other = textOf(field, later);
    return !one.equals(other) && !one.isEmpty() && !other.isEmpty();
  }

  private static boolean dropsKeys(Use earlier, Use later) {
    String keys = textOf("ssh_keys", earlier);
    return textOf("ssh_keys_exclusive", later).equals("true")
        && !keys.isEmpty()
        && !keys.equals(textOf("ssh_keys", later));
  }

  private static boolean isAbsent(Use use) {
    return textOf("state", use).equals("absent");
  }

  private static String textOf(String field, Use use) {
    Value written = use.declaration().fields.getOrDefault(field, Trees.scalar(""));
    Value value = use.trial().value(written).orElse(written);
    if (field.equals("mode") && value instanceof Text mode) {
      return mode.text().replaceFirst("^0o?(?=.)", "");
    }
    if (SWITCHES.contains(field) && Trees.flag(value).isPresent()) {
      return Trees.flag(value).get().toString();
    }
    return value instanceof Text text ? text.text() : YamlText.flow(value);
  }
}
