package dev.drover.agent.host;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.drover.agent.host.RemoteMounts.Mount;
import dev.drover.common.resource.NodePaths;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Goes down a path one name at a time, holding each inode on the way, and follows only the links
 * that no other user can have put there.
 */
final class Walk implements AutoCloseable {
  private static final int MAX_LINKS = 40;
  private static final int SELF = Libc.geteuid();

  /** The names from the root to here. Those that do not exist have no inode. */
  private final List<String> names = new ArrayList<>();

  /** The root, then an inode for each of the names that exist. */
  private final List<Inode> inodes = new ArrayList<>();

  private final Path root;
  private final Optional<Visit> visit;
  private int linksFollowed;

  Walk(Path root) throws IOException {
    this(root, Optional.empty());
  }

  Walk(Path root, Optional<Visit> visit) throws IOException {
    this.root = root;
    this.visit = visit;
    inodes.add(Inode.open(root));
  }

  /** Whether it got to the end. Outside a visit, it stops short at a remote mount. */
  @CanIgnoreReturnValue
  boolean follow(String path, boolean followLast) throws IOException {
    if (!path.startsWith("/") || path.indexOf('\0') >= 0) {
      throw new IOException("it is not an absolute path");
    }
    Deque<String> ahead = new ArrayDeque<>(NodePaths.names(path));
    Map<String, Mount> mounts = RemoteMounts.INSTANCE.now();
    while (!ahead.isEmpty()) {
      String name = ahead.pop();
      if (name.equals("..")) {
        up();
        continue;
      }
      Optional<Inode> here = end();
      names.add(name);
      if (!mayGoOn(mounts)) {
        return false;
      }
      Optional<Inode> next = here.isPresent() ? here.get().child(name) : Optional.empty();
      next.ifPresent(inodes::add);
      // Opening a mount that was made a moment ago asks nothing of its server. Using it does.
      mounts = RemoteMounts.INSTANCE.now();
      if (!mayGoOn(mounts)) {
        return false;
      }
      if (next.isPresent() && (followLast || !ahead.isEmpty())) {
        followIfLink(next.get(), ahead);
      }
    }
    return true;
  }

  /** Where the walk has come to, with no link left in it. */
  String path() {
    return "/" + String.join("/", names);
  }

  Optional<Inode> end() {
    return inodes.size() > names.size() ? Optional.of(inodes.get(names.size())) : Optional.empty();
  }

  Inode existingEnd() throws IOException {
    return end().orElseThrow(() -> new NoSuchFileException(path()));
  }

  /** The directory that holds the last name. */
  Inode directory() throws IOException {
    if (inodes.size() < names.size()) {
      throw new NoSuchFileException(path());
    }
    return inodes.get(Math.max(0, names.size() - 1));
  }

  String name() {
    return names.isEmpty() ? "." : names.get(names.size() - 1);
  }

  /**
   * Whether a user other than root could have put any inode that they chose under the last name.
   */
  boolean isExposed() throws IOException {
    Stat directory = directory().stat();
    return !isTrusted(directory) || (directory.mode() & 01002) == 00002;
  }

  /** The visit that it is part of, if it may have entered a remote mount. */
  Optional<Visit> visit() {
    return visit;
  }

  @Override
  public void close() {
    inodes.forEach(Inode::close);
  }

  private boolean mayGoOn(Map<String, Mount> mounts) {
    Mount mount =
        mounts.isEmpty() ? null : mounts.get(root.resolve(path().substring(1)).toString());
    if (mount == null) {
      return true;
    }
    visit.ifPresent(attended -> attended.enter(mount));
    return visit.isPresent();
  }

  private void followIfLink(Inode inode, Deque<String> ahead) throws IOException {
    if (!inode.isLink()) {
      return;
    }
    Stat stat = inode.stat();
    if (!isKernels() && (!isTrusted(stat) || isExposed())) {
      throw new HostFailure(
          "follow " + path(),
          "it is a symbolic link that a user other than root could have placed",
          "remove the link, or name the path that it leads to");
    }
    if (++linksFollowed > MAX_LINKS) {
      throw new IOException("Too many levels of symbolic links");
    }
    do {
      up();
    } while (stat.target().startsWith("/") && !names.isEmpty());
    Lists.reverse(NodePaths.names(stat.target())).forEach(ahead::push);
  }

  /** In an unprivileged container, what the kernel provides belongs to nobody. */
  private boolean isKernels() {
    return names.get(0).equals("proc") || names.get(0).equals("sys");
  }

  private void up() {
    if (!names.isEmpty()) {
      if (end().isPresent()) {
        inodes.remove(names.size()).close();
      }
      names.remove(names.size() - 1);
    }
  }

  private static boolean isTrusted(Stat stat) {
    return stat.userId() == 0 || stat.userId() == SELF;
  }
}
