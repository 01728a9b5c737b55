package dev.drover.controller.input;

import dev.drover.common.Failure;
import dev.drover.proto.Tree;
import java.util.SortedMap;
import java.util.TreeMap;

/** Collects entries into a {@link Tree} in which only directories have anything below them. */
final class TreeBuilder {
  static final int MAX_ENTRIES = 100_000;
  static final int DIRECTORY_MODE = 0755;
  static final int FILE_MODE = 0644;
  static final int LINK_MODE = 0777;

  private static final int PATH_MAX = 4096;

  private final String origin;
  private final SortedMap<String, Tree.Entry> entries = new TreeMap<>();

  TreeBuilder(String origin) {
    this.origin = origin;
  }

  /** Adds an entry and its missing parents. As in tar, a later entry replaces an earlier one. */
  void add(Tree.Entry entry) {
    String path = entry.getPath();
    if (!isPath(path) || (entry.hasLink() && !isPath(entry.getLink()))) {
      throw refusal("a name or a link in it is empty, too long, or holds a NUL");
    }
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      Tree.Entry parent = entries.computeIfAbsent(path.substring(0, slash), TreeBuilder::directory);
      if (!isDirectory(parent)) {
        throw refusal("`%s` is below the %s `%s`".formatted(path, kind(parent), parent.getPath()));
      }
    }
    Tree.Entry replaced = entries.put(path, entry);
    if (replaced != null && isDirectory(replaced) && !isDirectory(entry)) {
      throw refusal("`%s` is both a directory and a %s".formatted(path, kind(entry)));
    }
    if (entries.size() > MAX_ENTRIES) {
      throw new Failure(
          origin + " has more than " + MAX_ENTRIES + " entries",
          "split it, or install it as a package");
    }
  }

  Tree build() {
    return Tree.newBuilder().addAllEntries(entries.values()).build();
  }

  Failure refusal(String reason) {
    return new Failure(origin + " is refused: " + reason, "make it again without that entry");
  }

  static Tree.Entry directory(String path) {
    return Tree.Entry.newBuilder().setPath(path).setMode(DIRECTORY_MODE).build();
  }

  private static boolean isPath(String text) {
    return !text.isEmpty() && text.length() < PATH_MAX && !text.contains("\0");
  }

  private static boolean isDirectory(Tree.Entry entry) {
    return entry.getBodyCase() == Tree.Entry.BodyCase.BODY_NOT_SET;
  }

  private static String kind(Tree.Entry entry) {
    return entry.hasLink() ? "link" : "file";
  }
}
