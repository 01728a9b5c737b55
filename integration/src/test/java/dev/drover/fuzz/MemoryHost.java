package dev.drover.fuzz;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import dev.drover.agent.handler.OwnedFiles;
import dev.drover.agent.host.Accounts;
import dev.drover.agent.host.Attributes;
import dev.drover.agent.host.Command;
import dev.drover.agent.host.Host;
import dev.drover.agent.host.HostFailure;
import dev.drover.agent.host.NewFile;
import dev.drover.agent.host.Outcome;
import dev.drover.agent.host.Started;
import dev.drover.agent.host.Stat;
import dev.drover.common.content.Sha256;
import dev.drover.common.resource.NodePaths;
import dev.drover.controller.fleet.TestProgram;
import dev.drover.proto.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A machine that is only a map, so no input can reach the real one. It follows no link, gives
 * everything to root, and runs no program: nearly all succeed and do nothing.
 */
public final class MemoryHost implements Host, Accounts {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(20);

  private final NavigableMap<String, Item> items = new TreeMap<>();
  private Duration waited = Duration.ZERO;
  private long changes;

  private record Item(Stat.Type type, int mode, ByteString bytes) {}

  /** Its files stay as they are, since the fixtures of every version were made on them. */
  public MemoryHost() {
    items.put("/", new Item(Stat.Type.DIRECTORY, 0755, ByteString.EMPTY));
    Map.of(
            "/etc/os-release", "ID=debian\nVERSION_CODENAME=bookworm\n",
            "/etc/passwd", "root:x:0:0::/root:/bin/sh\n",
            "/etc/group", "root:x:0:\n",
            "/root/.profile", "umask 022\n",
            "/boot/cmdline.txt", "root=/dev/vda1 quiet\n",
            "/proc/cmdline", "root=/dev/vda1 quiet\n",
            "/proc/self/mountinfo", "1 0 254:1 / / rw shared:1 - ext4 /dev/vda1 rw\n",
            "/proc/sys/kernel/hostname", "node\n",
            "/proc/sys/kernel/osrelease", "6.1.0\n",
            "/proc/sys/vm/swappiness", "60\n")
        .forEach((path, text) -> put(path, ByteString.copyFromUtf8(text)));
    OwnedFiles.makeParents(this, "/var/log/any");
  }

  /** The machine that {@link #toTree} described. */
  public MemoryHost(Tree tree) {
    for (Tree.Entry entry : tree.getEntriesList()) {
      items.put(
          entry.getPath(),
          switch (entry.getBodyCase()) {
            case FILE -> new Item(Stat.Type.FILE, entry.getMode(), entry.getFile().getInline());
            case LINK -> new Item(Stat.Type.LINK, entry.getMode(), entry.getLinkBytes());
            case BODY_NOT_SET -> new Item(Stat.Type.DIRECTORY, entry.getMode(), ByteString.EMPTY);
          });
    }
  }

  public Tree toTree() {
    Tree.Builder tree = Tree.newBuilder();
    items.forEach(
        (path, item) -> {
          Tree.Entry.Builder entry = tree.addEntriesBuilder().setPath(path).setMode(item.mode);
          if (item.type == Stat.Type.FILE) {
            entry.getFileBuilder().setInline(item.bytes);
          } else if (item.type == Stat.Type.LINK) {
            entry.setLinkBytes(item.bytes);
          }
        });
    return tree.build();
  }

  public void put(String path, ByteString bytes) {
    OwnedFiles.makeParents(this, path);
    write(path, NewFile.of(bytes));
  }

  @Override
  public Optional<Stat> stat(String path) {
    return find(path)
        .map(
            item -> {
              String target = item.type == Stat.Type.LINK ? item.bytes.toStringUtf8() : "";
              return new Stat(item.type, item.mode, 0, 0, item.bytes.size(), target);
            });
  }

  @Override
  public String resolve(String path) {
    require(path.startsWith("/") && !path.contains("\0"), path, "it is not an absolute path");
    return NodePaths.normalize(path);
  }

  @Override
  public Optional<InputStream> open(String path) {
    return find(path).map(any -> contentOf(path).newInput());
  }

  @Override
  public ByteString sha256(String path) {
    return Sha256.of(contentOf(path));
  }

  @Override
  public List<String> list(String path) {
    String prefix = resolve(path).equals("/") ? "/" : resolve(path) + "/";
    return items.tailMap(prefix, false).keySet().stream()
        .takeWhile(each -> each.startsWith(prefix))
        .map(each -> each.substring(prefix.length()))
        .filter(name -> !name.contains("/"))
        .toList();
  }

  @Override
  public Accounts accounts() {
    return this;
  }

  @Override
  public void write(String path, NewFile file) {
    ByteString.Output bytes = ByteString.newOutput();
    try {
      file.body().writeTo(bytes);
    } catch (IOException e) {
      throw HostFailure.of("write " + path, e);
    }
    int mode = file.attributes().mode().or(() -> find(path).map(Item::mode)).orElse(0644);
    replace(path, new Item(Stat.Type.FILE, mode, bytes.toByteString()));
  }

  @Override
  public void writeInPlace(String path, String text) {
    write(path, NewFile.of(text));
  }

  @Override
  public void link(String path, String target, Attributes attributes) {
    replace(path, new Item(Stat.Type.LINK, 0777, ByteString.copyFromUtf8(target)));
  }

  @Override
  public void makeDirectory(String path, Attributes attributes) {
    replace(path, new Item(Stat.Type.DIRECTORY, attributes.mode().orElse(0755), ByteString.EMPTY));
  }

  @Override
  public void setAttributes(String path, Attributes attributes) {
    require(find(path).isPresent(), path, "No such file or directory");
    changes++;
    items.compute(
        resolve(path),
        (key, old) -> new Item(old.type, attributes.mode().orElse(old.mode), old.bytes));
  }

  @Override
  public void delete(String path) {
    require(list(path).isEmpty(), path, "Directory not empty");
    changes++;
    items.remove(resolve(path));
  }

  @Override
  public Outcome run(Command command, Consumer<String> lines) {
    List<String> words = command.arguments();
    changes += command.changes() ? 1 : 0;
    if (words.indexOf("useradd") == 0) {
      // Its caller rightly counts on the user once it has succeeded.
      return new Outcome(command, 1, "", "this machine makes no users");
    }
    boolean showsUnits = Collections.indexOfSubList(words, List.of("systemctl", "show")) == 0;
    String units =
        words.stream()
            .skip(words.indexOf("--") + 1L)
            .map("Id=%s\nLoadState=loaded\nActiveState=active\nUnitFileState=static\n\n"::formatted)
            .collect(joining());
    return new Outcome(command, 0, showsUnits ? units : "", "");
  }

  @Override
  public Started start(Command command) {
    changes++;
    return new TestProgram("out", "err").exitWith(0);
  }

  @Override
  public long changeCount() {
    return changes;
  }

  @Override
  public Instant now() {
    return Instant.EPOCH.plus(waited);
  }

  @Override
  public void sleep(Duration duration) {
    require(waited.compareTo(LONGEST_WAIT) < 0, "the clock", "this machine waits no longer");
    waited = waited.plus(duration);
  }

  @Override
  public OptionalInt userId(String user) {
    return user.equals("root") ? OptionalInt.of(0) : OptionalInt.empty();
  }

  @Override
  public OptionalInt groupId(String group) {
    return userId(group);
  }

  @Override
  public String userName(int id) {
    return id == 0 ? "root" : Integer.toString(id);
  }

  @Override
  public String groupName(int id) {
    return userName(id);
  }

  private Optional<Item> find(String path) {
    return Optional.ofNullable(items.get(resolve(path)));
  }

  private boolean is(Stat.Type type, String path) {
    return find(path).filter(item -> item.type == type).isPresent();
  }

  private ByteString contentOf(String path) {
    require(is(Stat.Type.FILE, path), path, "it is not a regular file");
    return items.get(resolve(path)).bytes;
  }

  private void replace(String path, Item item) {
    String key = resolve(path);
    require(
        is(Stat.Type.DIRECTORY, key.substring(0, key.lastIndexOf('/') + 1)),
        path,
        "Not a directory");
    require(!is(Stat.Type.DIRECTORY, key), path, "Is a directory");
    changes++;
    items.put(key, item);
  }

  private static void require(boolean condition, String path, String reason) {
    if (!condition) {
      throw HostFailure.of("use " + path, new IOException(reason));
    }
  }
}
