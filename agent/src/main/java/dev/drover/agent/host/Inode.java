package dev.drover.agent.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.sun.jna.LastErrorException;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;

/**
 * A file, directory or link, held by a descriptor. Whatever is renamed or linked afterwards, {@link
 * #path} still means this very inode, which is what makes checking and then using it free of races.
 */
final class Inode implements AutoCloseable {
  private static final int HOLD = Libc.O_PATH | Libc.O_CLOEXEC;
  private static final int PATH_MAX = 4096;
  private static final int XATTR_MAX = 65536;
  private static final String ACL = "system.posix_acl_access";

  /** These vouch for a content, so a new content must not inherit them. */
  private static final Set<String> BOUND_TO_CONTENT =
      Set.of("security.capability", "security.ima", "security.evm");

  private final int descriptor;

  private Inode(int descriptor) {
    this.descriptor = descriptor;
  }

  static Inode open(Path path) throws IOException {
    return new Inode(call(() -> Libc.openat(Libc.AT_FDCWD, path.toString(), HOLD, 0)));
  }

  /** What this directory holds under a name. A link is not followed. */
  Optional<Inode> child(String name) throws IOException {
    try {
      return Optional.of(new Inode(Libc.openat(descriptor, name, HOLD | Libc.O_NOFOLLOW, 0)));
    } catch (LastErrorException e) {
      if (e.getErrorCode() == Libc.ENOENT || e.getErrorCode() == Libc.ENOTDIR) {
        return Optional.empty();
      }
      throw translate(e);
    }
  }

  Inode existingChild(String name) throws IOException {
    return child(name).orElseThrow(() -> new NoSuchFileException(name));
  }

  /** Makes an empty file that only its owner can open. */
  Inode createFile(String name) throws IOException {
    int flags = Libc.O_WRONLY | Libc.O_CREAT | Libc.O_EXCL | Libc.O_CLOEXEC;
    return new Inode(call(() -> Libc.openat(descriptor, name, flags, 0600)));
  }

  Inode createDirectory(String name, int mode) throws IOException {
    call(() -> Libc.mkdirat(descriptor, name, mode));
    return created(name, Stat.Type.DIRECTORY);
  }

  Inode createLink(String name, String target) throws IOException {
    call(() -> Libc.symlinkat(target, descriptor, name));
    return created(name, Stat.Type.LINK);
  }

  /** Making and opening are two steps, and the directory's owner may act between them. */
  private Inode created(String name, Stat.Type type) throws IOException {
    Inode inode = existingChild(name);
    if (inode.stat().type() != type) {
      inode.close();
      throw new IOException("something else took its place");
    }
    return inode;
  }

  Path path() {
    return Path.of("/proc/self/fd/" + descriptor);
  }

  Stat stat() throws IOException {
    Map<String, Object> values = Files.readAttributes(path(), "unix:mode,uid,gid,size");
    int mode = number(values, "mode").intValue();
    Stat.Type type =
        switch (mode & 0170000) {
          case 0100000 -> Stat.Type.FILE;
          case 0040000 -> Stat.Type.DIRECTORY;
          case 0120000 -> Stat.Type.LINK;
          case 0060000 -> Stat.Type.BLOCK_DEVICE;
          default -> Stat.Type.OTHER;
        };
    return new Stat(
        type,
        mode & 07777,
        number(values, "uid").intValue(),
        number(values, "gid").intValue(),
        number(values, "size").longValue(),
        type == Stat.Type.LINK ? target() : "");
  }

  /** This is asked of each name in each path, so it does not go round by {@code /proc}. */
  boolean isLink() throws IOException {
    return readLink(new byte[1]) > 0;
  }

  boolean hasOtherNames() throws IOException {
    return (Integer) Files.getAttribute(path(), "unix:nlink") > 1;
  }

  void set(String attribute, int value) throws IOException {
    Files.setAttribute(path(), "unix:" + attribute, value);
  }

  /** Takes over another file's SELinux label, ACL and the like, as far as the filesystem allows. */
  void copyExtendedAttributesOf(Inode other) {
    String from = other.path().toString();
    String to = path().toString();
    byte[] buffer = new byte[XATTR_MAX];
    NativeLong capacity = new NativeLong(buffer.length);
    int length = Math.max(0, Libc.listxattr(from, buffer, capacity).intValue());
    // An ACL inherited from the directory would open the new file wider than the old one.
    Libc.removexattr(to, ACL);
    for (String name :
        Splitter.on('\0').omitEmptyStrings().split(new String(buffer, 0, length, UTF_8))) {
      NativeLong size = Libc.getxattr(from, name, buffer, capacity);
      if (size.intValue() >= 0 && !BOUND_TO_CONTENT.contains(name)) {
        Libc.setxattr(to, name, buffer, size, 0);
      }
    }
  }

  @Override
  public void close() {
    Libc.close(descriptor);
  }

  private String target() throws IOException {
    byte[] target = new byte[PATH_MAX];
    int length = readLink(target);
    return new String(target, 0, length, UTF_8);
  }

  /** The length of what was read, which is 0 if this is no link. */
  private int readLink(byte[] target) throws IOException {
    int length = Libc.readlinkat(descriptor, "", target, new NativeLong(target.length)).intValue();
    int error = Native.getLastError();
    if (length < 0 && error != Libc.ENOENT) {
      throw new IOException(Libc.strerror(error));
    }
    return Math.max(0, length);
  }

  private static Number number(Map<String, Object> values, String name) {
    return (Number) Objects.requireNonNull(values.get(name));
  }

  static int call(IntSupplier call) throws IOException {
    try {
      return call.getAsInt();
    } catch (LastErrorException e) {
      throw translate(e);
    }
  }

  private static IOException translate(LastErrorException e) {
    return new IOException(Libc.strerror(e.getErrorCode()), e);
  }
}
