package dev.drover.agent.handler.storage;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.drover.agent.host.Host;
import dev.drover.common.resource.NodePaths;
import java.util.List;
import java.util.Optional;

/** What is mounted now, as {@code /proc/self/mountinfo} lists it. */
record MountTable(List<MountTable.Mount> mounts) {
  /**
   * One mount.
   *
   * @param device the filesystem's {@code major:minor}
   * @param root the directory of the filesystem that is seen at {@code target}
   * @param flags the options of this mount, as opposed to those of its filesystem
   * @param propagation {@code shared}, {@code slave} or {@code private}
   */
  record Mount(
      String id,
      String parent,
      String device,
      String root,
      String target,
      List<String> flags,
      String propagation,
      String type,
      String source) {

    /** Where {@code path}, which is on this mount, is within the filesystem. */
    String within(String path) {
      return NodePaths.normalize(root + "/" + path.substring(target.length()));
    }
  }

  static MountTable read(Host host) {
    return parse(host.readText("/proc/self/mountinfo").orElse(""));
  }

  static MountTable parse(String text) {
    return new MountTable(
        Splitter.on('\n').omitEmptyStrings().splitToStream(text).map(MountTable::mount).toList());
  }

  /** The mount that is seen at exactly {@code path}. */
  Optional<Mount> at(String path) {
    return holding(path).filter(mount -> mount.target.equals(path));
  }

  /**
   * The mount that {@code path} is on. As the kernel does, it passes over those that are covered.
   */
  Optional<Mount> holding(String path) {
    Optional<Mount> current = mounts.stream().filter(m -> m.target.equals("/")).findFirst();
    for (String step : Iterables.concat(List.of("/"), NodePaths.parents(path), List.of(path))) {
      current = current.map(mount -> topmost(mount, step));
    }
    return current;
  }

  private Mount topmost(Mount base, String path) {
    return mounts.stream()
        .filter(mount -> mount.parent.equals(base.id) && !mount.id.equals(base.id))
        .filter(mount -> mount.target.equals(path))
        .findFirst()
        .map(mount -> topmost(mount, path))
        .orElse(base);
  }

  /** Six fixed fields, any number of tags, a dash, and the filesystem's own fields. */
  private static Mount mount(String line) {
    List<String> fields = Fields.split(line, Splitter.on(' '));
    int dash = fields.indexOf("-");
    String tags = String.join(" ", fields.subList(6, dash));
    return new Mount(
        fields.get(0),
        fields.get(1),
        fields.get(2),
        fields.get(3),
        fields.get(4),
        Splitter.on(',').splitToList(fields.get(5)),
        tags.contains("shared:") ? "shared" : tags.contains("master:") ? "slave" : "private",
        fields.get(dash + 1),
        fields.get(dash + 2));
  }
}
