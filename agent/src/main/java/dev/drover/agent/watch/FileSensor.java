package dev.drover.agent.watch;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static java.nio.file.StandardWatchEventKinds.OVERFLOW;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.drover.agent.host.LocalDirectories;
import dev.drover.common.resource.NodePaths;
import dev.drover.common.resource.ResourceId;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hears from inotify of changes to paths. It watches each directory on the way to a path, so it
 * also hears of one that is replaced, moved away with its parent, or yet to be made. Remote mounts
 * are left out: inotify hears nothing of their servers, and one that hangs would stop it.
 */
final class FileSensor implements AutoCloseable {
  private final Path root;
  private final LocalDirectories local;
  private final Map<WatchKey, SetMultimap<String, ResourceId>> watched = new HashMap<>();
  private @Nullable WatchService service;

  /** The names that matter in one directory. */
  private static final class Interest {
    final SetMultimap<String, ResourceId> names = HashMultimap.create(2, 1);

    /** Off for a directory that is only on the way, as every write in it would wake the agent. */
    boolean writes;
  }

  FileSensor(Path root) {
    this.root = root;
    this.local = new LocalDirectories(root);
  }

  /**
   * Watches these paths from now on, along the directories that lead to them now.
   *
   * @throws IOException if the kernel has no more watches to give; those made so far work
   */
  void watch(Multimap<String, ResourceId> paths) throws IOException {
    if (service == null) {
      service = root.getFileSystem().newWatchService();
    }
    Map<String, Interest> interests = new HashMap<>();
    // One directory has one watch, by whatever links it is reached.
    Map<String, Optional<String>> directories = new HashMap<>();
    paths.forEach((path, id) -> trace(path, id, interests, directories));
    Set<WatchKey> kept = new HashSet<>();
    for (Map.Entry<String, Interest> entry : interests.entrySet()) {
      register(service, entry.getKey(), entry.getValue()).ifPresent(kept::add);
    }
    for (WatchKey stale : Sets.difference(watched.keySet(), kept).immutableCopy()) {
      stale.cancel();
      watched.remove(stale);
    }
  }

  /** The resources whose paths were touched since the last call. */
  Set<ResourceId> touched() {
    Set<ResourceId> touched = new HashSet<>();
    for (WatchKey key = signalled(); key != null; key = signalled()) {
      SetMultimap<String, ResourceId> names = watched.getOrDefault(key, ImmutableSetMultimap.of());
      for (WatchEvent<?> event : key.pollEvents()) {
        touched.addAll(
            event.kind() == OVERFLOW ? names.values() : names.get(String.valueOf(event.context())));
      }
      if (!key.reset()) {
        touched.addAll(names.values());
      }
    }
    return touched;
  }

  @Override
  public void close() throws IOException {
    if (service != null) {
      service.close();
    }
  }

  private @Nullable WatchKey signalled() {
    return service == null ? null : service.poll();
  }

  private void trace(
      String path,
      ResourceId id,
      Map<String, Interest> interests,
      Map<String, Optional<String>> directories) {
    List<String> names = NodePaths.names(path);
    Optional<String> directory = Optional.of("/");
    for (int depth = 0; depth < names.size() && directory.isPresent(); depth++) {
      Interest interest = interests.computeIfAbsent(directory.get(), key -> new Interest());
      interest.names.put(names.get(depth), id);
      if (depth == names.size() - 1) {
        interest.writes = true;
      } else {
        String next = directory.get() + "/" + names.get(depth);
        directory = directories.computeIfAbsent(next, local::resolve);
      }
    }
  }

  /** Empty if the directory went a moment ago, which the one above it tells. */
  private Optional<WatchKey> register(WatchService service, String directory, Interest interest)
      throws IOException {
    Optional<WatchKey> key =
        local.use(
            directory,
            handle ->
                interest.writes
                    ? handle.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY)
                    : handle.register(service, ENTRY_CREATE, ENTRY_DELETE));
    key.ifPresent(made -> watched.put(made, ImmutableSetMultimap.copyOf(interest.names)));
    return key;
  }
}
