package dev.drover.agent.handler.file;

import static dev.drover.agent.handler.OwnedFiles.DIRECTORY;
import static dev.drover.agent.handler.OwnedFiles.LINK;
import static dev.drover.agent.handler.OwnedFiles.TYPE;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Lists;
import com.google.common.collect.Table;
import dev.drover.agent.handler.Change;
import dev.drover.agent.handler.Handler;
import dev.drover.agent.handler.OwnedFiles;
import dev.drover.agent.handler.Setting;
import dev.drover.agent.handler.Survey;
import dev.drover.agent.handler.Value;
import dev.drover.agent.handler.Work;
import dev.drover.agent.host.Accounts;
import dev.drover.agent.host.Host;
import dev.drover.common.Failure;
import dev.drover.common.resource.NodePaths;
import dev.drover.proto.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What files, directories and archives share: each is a list of places, outermost first. */
abstract class PathHandler<R> implements Handler<R, List<Place>, Part> {
  /** How much of a tree's present content is held in memory, to be shown as diffs. */
  private static final int TREE_INLINE_BYTES = 4 << 20;

  final Host host;

  /** By the parents of a path, which most files share with their neighbours. */
  private final Survey<Map<List<String>, List<Place>>> parentsSeen;

  PathHandler(Host host) {
    this.host = host;
    this.parentsSeen = new Survey<>(host, HashMap::new);
  }

  /** The command that must accept a new content; empty if there is none. */
  String validator(R resource) {
    return "";
  }

  /** Whether the resource's file is others' to fill, so that leaving must not take it away. */
  boolean stays(R resource) {
    return false;
  }

  @Override
  public final List<Setting<Part>> plan(R resource, List<Place> places) {
    return places.stream()
        .map(
            place ->
                stays(resource) && place.part() == Part.FILE
                    ? place.setting().released("the file stays")
                    : place.setting())
        .toList();
  }

  @Override
  public final void apply(Work<R, List<Place>, Part> work) {
    Table<Part, String, Place> places = HashBasedTable.create();
    work.observed().forEach(place -> places.put(place.part(), place.item(), place));
    for (Change<Part> change : work.changes()) {
      Place place = Objects.requireNonNull(places.get(change.aspect(), change.item()));
      if (work.undoing()) {
        restore(place, change);
      } else {
        OwnedFiles.apply(host, place.path(), change, validator(work.resource()));
      }
    }
  }

  /** The directories above {@code path}. A link may stand for one, and stays. */
  final List<Place> parents(String path) {
    return new ArrayList<>(
        parentsSeen.get().computeIfAbsent(NodePaths.parents(path), unused -> observeParents(path)));
  }

  private List<Place> observeParents(String path) {
    List<Place> places = new ArrayList<>();
    List<String> missing = OwnedFiles.missingParents(host, path);
    for (String parent : NodePaths.parents(path)) {
      Value actual = missing.contains(parent) ? Value.ABSENT : DIRECTORY;
      places.add(new Place(Part.PARENT, parent, parent, actual, DIRECTORY));
    }
    return places;
  }

  /** A directory that is to be there. One of root's links may lead to it. */
  final Place directory(String name, Value wanted) {
    String path = host.resolve(name);
    Value actual = OwnedFiles.observe(host, path);
    return new Place(Part.DIRECTORY, "", path, actual, wanted);
  }

  /** The entries of a tree below {@code root}, each with the owners in {@code ownership}. */
  final List<Place> entries(String root, Tree tree, Value ownership) {
    List<Place> places = new ArrayList<>();
    int inlineBytes = Math.min(64 * 1024, TREE_INLINE_BYTES / Math.max(1, tree.getEntriesCount()));
    Set<String> directories = new HashSet<>(Set.of(""));
    Set<String> declared = new HashSet<>(directories);
    for (Tree.Entry entry : tree.getEntriesList()) {
      String item = relative(entry.getPath());
      String path = root + "/" + item;
      Value wanted = wanted(entry, ownership);
      String parent = item.substring(0, Math.max(0, item.lastIndexOf('/')));
      if (!declared.contains(parent)) {
        throw outside(item);
      }
      if (wanted.satisfies(DIRECTORY)) {
        declared.add(item);
      }
      Value actual =
          directories.contains(parent) ? OwnedFiles.observe(host, path, inlineBytes) : Value.ABSENT;
      if (wanted.satisfies(DIRECTORY) && actual.satisfies(LINK) && leadsToDirectory(path, root)) {
        path = host.resolve(path);
        actual = OwnedFiles.observe(host, path);
      }
      if (wanted.satisfies(DIRECTORY) && actual.satisfies(DIRECTORY)) {
        directories.add(item);
      }
      places.add(new Place(Part.ENTRY, item, path, actual, wanted));
    }
    return places;
  }

  /** The entries of a tree that is to go, innermost first. A directory goes if that empties it. */
  final List<Place> absentEntries(String root, Tree tree) {
    List<Place> places = new ArrayList<>();
    Set<String> going = new HashSet<>();
    for (Place place : Lists.reverse(entries(root, tree, Value.ABSENT))) {
      String path = root + "/" + place.item();
      boolean stays =
          place.actual().satisfies(DIRECTORY)
              && !(path.equals(place.path())
                  && host.list(path).stream().allMatch(name -> going.contains(path + "/" + name)));
      if (!stays) {
        going.add(path);
      }
      Value actual = stays ? Value.ABSENT : place.actual();
      places.add(new Place(Part.ENTRY, place.item(), path, actual, Value.ABSENT));
    }
    return places;
  }

  /** {@code value} with an owner and a group, where given, spelled as observing spells them. */
  final Value owned(Value value, String owner, String group) {
    Accounts accounts = host.accounts();
    Value owned = value;
    if (!owner.isEmpty()) {
      String name =
          accounts.userId(owner).stream().mapToObj(accounts::userName).findAny().orElse(owner);
      owned = owned.with(OwnedFiles.OWNER, name);
    }
    if (!group.isEmpty()) {
      String name =
          accounts.groupId(group).stream().mapToObj(accounts::groupName).findAny().orElse(group);
      owned = owned.with(OwnedFiles.GROUP, name);
    }
    return owned;
  }

  /** Whether a link stands for a directory within the tree's root, as {@code /lib} does. */
  private boolean leadsToDirectory(String link, String root) {
    String target = host.resolve(link);
    String top = host.resolve(root);
    return (top.equals("/") || target.startsWith(top + "/"))
        && OwnedFiles.observeAttributes(host, target).satisfies(DIRECTORY);
  }

  /** What was there before is put back as it was, whether or not it is valid. */
  private void restore(Place place, Change<Part> change) {
    boolean sameType = change.after().field(TYPE).equals(change.before().field(TYPE));
    if (sameType || !place.holdsWhatIsNotDrovers()) {
      OwnedFiles.apply(host, place.path(), change);
      return;
    }
    OwnedFiles.deleteIfEmpty(host, place.path());
    if (!change.after().isAbsent() && host.stat(place.path()).isEmpty()) {
      OwnedFiles.apply(host, place.path(), change);
    }
  }

  private static Value wanted(Tree.Entry entry, Value ownership) {
    String mode = OwnedFiles.mode(entry.getMode());
    Value wanted =
        switch (entry.getBodyCase()) {
          case FILE -> OwnedFiles.file(entry.getFile()).with(OwnedFiles.MODE, mode);
          case LINK -> OwnedFiles.link(entry.getLink());
          case BODY_NOT_SET -> DIRECTORY.with(OwnedFiles.MODE, mode);
        };
    for (Map.Entry<String, String> field : ownership.fields().entrySet()) {
      wanted = wanted.with(field.getKey(), field.getValue());
    }
    return wanted;
  }

  private static String relative(String path) {
    List<String> names = NodePaths.names(path);
    if (names.isEmpty() || names.contains("..") || !String.join("/", names).equals(path)) {
      throw outside(path);
    }
    return path;
  }

  private static Failure outside(String entry) {
    return new Failure("the entry `" + entry + "` is not within its tree", "mend the source");
  }
}
