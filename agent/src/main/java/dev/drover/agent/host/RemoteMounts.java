package dev.drover.agent.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.sun.jna.NativeLong;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The mounts that a server or a daemon stands behind. The kernel tells when they change. */
final class RemoteMounts {
  static final RemoteMounts INSTANCE = new RemoteMounts();

  private static final String MOUNTINFO = "/proc/self/mountinfo";
  private static final Set<String> TYPES =
      Set.of("nfs", "nfs4", "cifs", "smb3", "ceph", "9p", "afs", "lustre", "virtiofs");

  /** The kernel gives no other mount this id while a call into this one is under way. */
  record Mount(String id, String target) {}

  /** A {@code struct pollfd} for the table. */
  private final byte[] subscription = new byte[8];

  private boolean subscribed;
  private @Nullable Map<String, Mount> byTarget;

  private RemoteMounts() {}

  /** All that were mounted when this was called, by their targets. */
  synchronized Map<String, Mount> now() throws IOException {
    if (!subscribed) {
      ByteBuffer.wrap(subscription)
          .order(ByteOrder.nativeOrder())
          .putInt(Inode.call(() -> Libc.openat(Libc.AT_FDCWD, MOUNTINFO, Libc.O_CLOEXEC, 0)))
          .putShort(Libc.POLLPRI);
      subscribed = true;
    }
    if (Libc.poll(subscription, new NativeLong(1), 0) != 0) {
      byTarget = null;
    }
    if (byTarget == null) {
      byTarget = read();
    }
    return byTarget;
  }

  private static Map<String, Mount> read() throws IOException {
    Map<String, Mount> found = new HashMap<>();
    String table = new String(Files.readAllBytes(Path.of(MOUNTINFO)), UTF_8);
    for (String line : Splitter.on('\n').omitEmptyStrings().split(table)) {
      List<String> fields = Splitter.on(' ').splitToList(line);
      String type = fields.get(fields.indexOf("-") + 1);
      if (TYPES.contains(type) || type.startsWith("fuse")) {
        String target = fields.get(4).translateEscapes();
        found.put(target, new Mount(fields.get(0), target));
      }
    }
    return found;
  }
}
