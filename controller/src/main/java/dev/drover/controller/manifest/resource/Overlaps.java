package dev.drover.controller.manifest.resource;

import com.google.common.collect.Lists;
import dev.drover.common.resource.NodePaths;
import dev.drover.controller.manifest.problem.Problems;
import dev.drover.proto.DirectoryResource;
import dev.drover.proto.FileResource;
import dev.drover.proto.Presence;
import dev.drover.proto.Resource;
import dev.drover.proto.Tree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Two resources that want different things of one path would undo each other in every run. A tree
 * gives way to a resource that names one of its paths; any other such pair is refused.
 */
final class Overlaps {
  /** The resources that name each path. */
  private final NavigableMap<String, List<CompiledResource>> claims = new TreeMap<>();

  private final Problems problems;

  private Overlaps(Problems problems) {
    this.problems = problems;
  }

  /** The same resources, less what their trees have given up. */
  static List<CompiledResource> settle(List<CompiledResource> resources, Problems problems) {
    Overlaps overlaps = new Overlaps(problems);
    for (CompiledResource resource : resources) {
      pathOf(resource).ifPresent(path -> overlaps.claim(path, resource));
    }
    return resources.stream().map(overlaps::givingWay).toList();
  }

  private static Optional<String> pathOf(CompiledResource compiled) {
    Resource resource = compiled.resource();
    if (resource.getUnknown()) {
      return Optional.empty();
    }
    return switch (resource.getKindCase()) {
      case FILE, DIRECTORY -> Optional.of(compiled.id().canonical());
      case LINE -> Optional.of(NodePaths.normalize(resource.getLine().getPath()));
      case SERVICE ->
          Optional.of("/etc/systemd/system/" + compiled.id().canonical())
              .filter(unit -> resource.getService().hasData());
      default -> Optional.empty();
    };
  }

  /** Resources come in the order of their kinds: directories, files, lines, services. */
  private void claim(String path, CompiledResource later) {
    List<CompiledResource> rivals = claims.computeIfAbsent(path, unused -> new ArrayList<>(1));
    for (CompiledResource earlier : rivals) {
      Resource first = earlier.resource();
      Resource second = later.resource();
      if (second.hasLine() && keepsContent(first.getFile())) {
        refuseEdit(later, earlier);
      } else if (first.hasLine() && second.hasService()) {
        refuseEdit(earlier, later);
      } else if (first.hasDirectory()
          && second.hasFile()
          && !isAbsent(first)
          && !isAbsent(second)) {
        problems.add(
            earlier.position(),
            "this path is also a file, at " + later.position(),
            "keep one of them");
      } else if (second.hasService() && isWhole(first)) {
        problems.add(
            later.position(), "this unit's file is also " + nameOf(earlier), "keep one of them");
      }
    }
    rivals.add(later);
  }

  private CompiledResource givingWay(CompiledResource holder) {
    Resource resource = holder.resource();
    Tree tree =
        resource.hasArchive() ? resource.getArchive().getTree() : resource.getDirectory().getTree();
    if (tree.getEntriesCount() == 0) {
      return holder;
    }
    String root = holder.id().canonical().equals("/") ? "/" : holder.id().canonical() + "/";
    List<String> paths = Lists.transform(tree.getEntriesList(), Tree.Entry::getPath);
    Tree.Builder rest = tree.toBuilder();
    // From the end, so that taking an entry out moves none that is still to come.
    claims
        .subMap(root, false, root + Character.MAX_VALUE, false)
        .descendingMap()
        .forEach(
            (path, rivals) -> {
              int index = Collections.binarySearch(paths, path.substring(root.length()));
              if (index >= 0) {
                giveWay(holder, rest, index, rivals);
              }
            });
    Resource.Builder changed = resource.toBuilder();
    if (resource.hasArchive()) {
      changed.getArchiveBuilder().setTree(rest);
    } else {
      changed.getDirectoryBuilder().setTree(rest);
    }
    return holder.with(changed);
  }

  private void giveWay(
      CompiledResource holder, Tree.Builder tree, int index, List<CompiledResource> rivals) {
    boolean isDirectory = tree.getEntries(index).getBodyCase() == Tree.Entry.BodyCase.BODY_NOT_SET;
    if (!isDirectory && rivals.stream().anyMatch(rival -> isWhole(rival.resource()))) {
      tree.removeEntries(index);
      return;
    }
    for (CompiledResource rival : rivals) {
      FileResource file = rival.resource().getFile();
      DirectoryResource directory = rival.resource().getDirectory();
      if (rival.resource().hasLine()) {
        refuseEdit(rival, holder);
      } else if (isAbsent(rival.resource()) != isAbsent(holder.resource())
          || differ(
              holder.resource().getDirectory().getOwner()
                  + holder.resource().getArchive().getOwner(),
              file.getOwner() + directory.getOwner())
          || differ(
              holder.resource().getDirectory().getGroup()
                  + holder.resource().getArchive().getGroup(),
              file.getGroup() + directory.getGroup())) {
        problems.add(
            rival.position(),
            nameOf(holder) + " gives this path another state, owner or group",
            "take the path out of that source, or give a file its whole content here");
      } else if (file.hasMode() || directory.hasMode()) {
        tree.setEntries(
            index,
            tree.getEntries(index).toBuilder().setMode(file.getMode() | directory.getMode()));
      }
    }
  }

  private void refuseEdit(CompiledResource line, CompiledResource owner) {
    problems.add(
        line.fields().positionOf("path"),
        nameOf(owner) + " gives this file's whole content",
        "make the edit there");
  }

  private static boolean keepsContent(FileResource file) {
    return file.hasData() && (!file.hasOverwrite() || file.getOverwrite());
  }

  /** Whether the resource has the only say in what is at a file's path. */
  private static boolean isWhole(Resource resource) {
    FileResource file = resource.getFile();
    return file.hasData()
        || file.hasLink()
        || file.getState() == Presence.PRESENCE_ABSENT
        || resource.hasService();
  }

  private static boolean isAbsent(Resource resource) {
    return resource.getFile().getState() == Presence.PRESENCE_ABSENT
        || resource.getDirectory().getState() == Presence.PRESENCE_ABSENT
        || resource.getArchive().getState() == Presence.PRESENCE_ABSENT;
  }

  private static boolean differ(String account, String other) {
    return !account.isEmpty() && !other.isEmpty() && !account.equals(other);
  }

  private static String nameOf(CompiledResource resource) {
    return resource.id() + " (" + resource.position() + ")";
  }
}
