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
import dev.drover.agent.host.Host;
import dev.drover.agent.host.HostFailure;
import dev.drover.common.resource.NodePaths;
import dev.drover.common.resource.ResourceId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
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
 * also hears of one that is replaced, moved away with its parent, or yet to be made.
 */
final class FileSensor implements AutoCloseable {
  private final Host host;
  private final Path root;
  private final Map<WatchKey, SetMultimap<String, ResourceId>> watched = new HashMap<>();
  private @Nullable WatchService service;

  /** The names that matter in one directory. */
  private static final class Interest {
    final SetMultimap<String, ResourceId> names = HashMultimap.create(2, 1);

    /** Off for a directory that is only on the way, as every write in it would wake the agent. */
    boolean writes;
  }

  FileSensor(Host host, Path root) {
    this.host = host;
    this.root = root;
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
    Map<Path, Interest> interests = new HashMap<>();
    Map<Path, Optional<Path>> directories = new HashMap<>();
    paths.forEach((path, id) -> trace(path, id, interests, directories));
    Set<WatchKey> kept = new HashSet<>();
    for (Map.Entry<Path, Interest> entry : interests.entrySet()) {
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
      Map<Path, Interest> interests,
      Map<Path, Optional<Path>> directories) {
    List<String> names = NodePaths.names(path);
    Optional<Path> directory = Optional.of(root);
    for (int depth = 0; depth < names.size() && directory.isPresent(); depth++) {
      Interest interest = interests.computeIfAbsent(directory.get(), key -> new Interest());
      interest.names.put(names.get(depth), id);
      if (depth == names.size() - 1) {
        interest.writes = true;
      } else {
        Path next = directory.get().resolve(names.get(depth));
        directory = directories.computeIfAbsent(next, this::realDirectory);
      }
    }
  }

  private Optional<WatchKey> register(WatchService service, Path directory, Interest interest)
      throws IOException {
    try {
      WatchKey key =
          interest.writes
              ? directory.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY)
              : directory.register(service, ENTRY_CREATE, ENTRY_DELETE);
      watched.put(key, ImmutableSetMultimap.copyOf(interest.names));
      return Optional.of(key);
    } catch (NoSuchFileException | NotDirectoryException e) {
      // It went a moment ago, which the directory above it tells.
      return Optional.empty();
    }
  }

  /** One directory has one watch, by whatever links it is reached. */
  private Optional<Path> realDirectory(Path path) {
    try {
      // The host fails at a mount that hangs, where these calls would wait for ever.
      host.resolve("/" + root.relativize(path));
      return Files.isDirectory(path) ? Optional.of(path.toRealPath()) : Optional.empty();
    } catch (IOException | HostFailure e) {
      return Optional.empty();
    }
  }
}
