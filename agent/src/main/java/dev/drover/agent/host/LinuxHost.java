package dev.drover.agent.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import dev.drover.common.content.Sha256;
import dev.drover.common.file.AtomicFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The real machine. */
public final class LinuxHost implements Host {
  private static final int FILE_MODE = 0644;
  private static final int DIRECTORY_MODE = 0755;
  private static final int SETGID = 02000;
  private static final Duration PATIENCE_WITH_MOUNTS = Duration.ofSeconds(15);

  private final Path root;
  private final Duration patienceWithMounts;
  private final Digests digests = new Digests();
  private final AtomicLong changeCount = new AtomicLong();

  public LinuxHost() {
    this(Path.of("/"));
  }

  /** A host whose files are those below {@code root}. Commands are not confined to it. */
  public LinuxHost(Path root) {
    this(root, PATIENCE_WITH_MOUNTS);
  }

  LinuxHost(Path root, Duration patienceWithMounts) {
    this.root = root;
    this.patienceWithMounts = patienceWithMounts;
  }

  private interface Look<T> {
    T at(Walk walk) throws IOException;
  }

  private interface Edit {
    void at(Walk walk) throws IOException;
  }

  private interface Preparation {
    void make(String temporaryName) throws IOException;
  }

  @Override
  public Optional<Stat> stat(String path) {
    return look("look at", path, false, LinuxHost::statOf);
  }

  @Override
  public String resolve(String path) {
    return look("look at", path, true, Walk::path);
  }

  @Override
  public Optional<InputStream> open(String path) {
    return look(
        "read",
        path,
        true,
        walk -> walk.end().isEmpty() ? Optional.empty() : Optional.of(streamOf(walk)));
  }

  @Override
  public ByteString sha256(String path) {
    return look("read", path, true, walk -> digests.of(regularFile(walk), now()));
  }

  @Override
  public List<String> list(String path) {
    return look(
        "list",
        path,
        true,
        walk -> {
          if (walk.end().isEmpty()) {
            return List.of();
          }
          try (Stream<Path> entries = Files.list(walk.existingEnd().path())) {
            return entries.map(entry -> String.valueOf(entry.getFileName())).sorted().toList();
          }
        });
  }

  @Override
  public Accounts accounts() {
    return NameService.INSTANCE;
  }

  @Override
  public void write(String path, NewFile file) {
    edit("write", path, walk -> swapIn(walk, name -> prepareFile(walk, name, file)));
  }

  @Override
  public void writeInPlace(String path, String text) {
    edit(
        "write",
        resolve(path),
        walk -> Files.write(regularFile(walk), text.getBytes(UTF_8), WRITE, TRUNCATE_EXISTING));
  }

  @Override
  public void link(String path, String target, Attributes attributes) {
    edit(
        "make the link",
        path,
        walk ->
            swapIn(
                walk,
                name -> {
                  try (Inode link = walk.directory().createLink(name, target)) {
                    assign(link, attributes, link.stat());
                  }
                }));
  }

  @Override
  public void makeDirectory(String path, Attributes attributes) {
    edit(
        "make the directory",
        path,
        walk -> {
          // An unknown owner fails now, before there is a directory to leave behind.
          Stat wanted = merge(attributes, walk.directory().stat());
          int mode = attributes.mode().orElse(DIRECTORY_MODE | (wanted.mode() & SETGID));
          try (Inode made = walk.directory().createDirectory(walk.name(), mode)) {
            assign(made, attributes, withMode(made.stat(), mode));
            AtomicFiles.sync(made.path());
          }
          AtomicFiles.sync(walk.directory().path());
        });
  }

  @Override
  public void setAttributes(String path, Attributes attributes) {
    edit(
        "set the mode or owner of",
        path,
        walk -> {
          Inode inode = walk.existingEnd();
          Stat stat = inode.stat();
          if (stat.type() != Stat.Type.DIRECTORY && inode.hasOtherNames() && walk.isExposed()) {
            throw new IOException("it is a hard link that another user could have placed");
          }
          assign(inode, attributes, stat);
          if (stat.type() == Stat.Type.FILE || stat.type() == Stat.Type.DIRECTORY) {
            AtomicFiles.sync(inode.path());
          }
        });
  }

  @Override
  public void delete(String path) {
    edit(
        "delete",
        path,
        walk -> {
          if (walk.end().isPresent()) {
            Files.delete(walk.directory().path().resolve(walk.name()));
            AtomicFiles.sync(walk.directory().path());
          }
        });
  }

  @Override
  public Outcome run(Command command, Consumer<String> lines) {
    if (command.changes()) {
      changeCount.incrementAndGet();
    }
    return Processes.run(command, lines);
  }

  @Override
  public Started start(Command command) {
    changeCount.incrementAndGet();
    return Processes.begin(command);
  }

  @Override
  public long changeCount() {
    return changeCount.get();
  }

  @Override
  public Instant now() {
    return Instant.now();
  }

  @Override
  public void sleep(Duration duration) {
    if (!duration.isZero()) {
      Uninterruptibles.sleepUninterruptibly(duration);
      changeCount.incrementAndGet();
    }
  }

  private <T> T look(String verb, String path, boolean followLast, Look<T> look) {
    try {
      try (Walk walk = new Walk(root)) {
        if (walk.follow(path, followLast)) {
          return look.at(walk);
        }
      }
      Visit visit = new Visit(patienceWithMounts);
      return visit.attend(
          () -> {
            try (Walk walk = new Walk(root, Optional.of(visit))) {
              walk.follow(path, followLast);
              return look.at(walk);
            }
          });
    } catch (IOException e) {
      throw HostFailure.of(verb + " " + path, e);
    }
  }

  private void edit(String verb, String path, Edit edit) {
    changeCount.incrementAndGet();
    look(
        verb,
        path,
        false,
        walk -> {
          edit.at(walk);
          return Optional.empty();
        });
  }

  /** The temporary name follows from the real one, so the next try clears what a crash left. */
  private static void swapIn(Walk walk, Preparation preparation) throws IOException {
    String digest = Sha256.hex(Sha256.of(walk.name().getBytes(UTF_8)));
    Optional<Visit> visit = walk.visit();
    String epoch = visit.map(one -> "-" + one.epoch()).orElse("");
    String name = ".drover-" + digest.substring(0, 16) + epoch + ".tmp";
    Path directory = walk.directory().path();
    Files.deleteIfExists(directory.resolve(name));
    try {
      preparation.make(name);
      if (visit.isPresent()) {
        visit.get().requireAttended();
      }
      Files.move(directory.resolve(name), directory.resolve(walk.name()), ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(directory.resolve(name));
    }
    AtomicFiles.sync(directory);
  }

  private void prepareFile(Walk walk, String name, NewFile file) throws IOException {
    Optional<Stat> replaced = statOf(walk).filter(stat -> stat.type() == Stat.Type.FILE);
    try (Inode inode = walk.directory().createFile(name);
        FileChannel channel = FileChannel.open(inode.path(), WRITE);
        OutputStream out = Channels.newOutputStream(channel)) {
      file.body().writeTo(out);
      if (replaced.isPresent()) {
        inode.copyExtendedAttributesOf(walk.existingEnd());
      }
      assign(inode, file.attributes(), replaced.orElse(withMode(inode.stat(), FILE_MODE)));
      channel.force(true);
    }
    if (!file.validate().isEmpty()) {
      validate(file.validate(), root.resolve(walk.path().substring(1)).resolveSibling(name));
    }
  }

  private static void validate(String template, Path candidate) {
    String path = candidate.toString();
    String word = path.matches("[\\w./-]+") ? path : "'" + path.replace("'", "'\\''") + "'";
    Command command = Command.query("sh", "-c", template.replace("%s", word));
    Outcome outcome = Processes.run(command, line -> {});
    if (!outcome.ok()) {
      throw outcome.failure(
          "the new content was refused: `" + template + "`",
          "mend the content; the file on the node is as it was");
    }
  }

  /** The owner goes first, as changing it clears the setuid and setgid bits. */
  private void assign(Inode inode, Attributes attributes, Stat otherwise) throws IOException {
    Stat wanted = merge(attributes, otherwise);
    Stat actual = inode.stat();
    if (wanted.userId() != actual.userId()) {
      inode.set("uid", wanted.userId());
    }
    if (wanted.groupId() != actual.groupId()) {
      inode.set("gid", wanted.groupId());
    }
    // A setuid bit that was given for one owner does not pass to another unasked.
    boolean sameOwners =
        wanted.userId() == otherwise.userId() && wanted.groupId() == otherwise.groupId();
    boolean keepsAll = sameOwners || actual.type() == Stat.Type.DIRECTORY;
    if (actual.type() != Stat.Type.LINK) {
      inode.set("mode", attributes.mode().orElse(otherwise.mode() & (keepsAll ? 07777 : 01777)));
    }
  }

  private Stat merge(Attributes attributes, Stat stat) {
    int user =
        attributes
            .owner()
            .map(name -> known("user", name, accounts().userId(name)))
            .orElse(stat.userId());
    int group =
        attributes
            .group()
            .map(name -> known("group", name, accounts().groupId(name)))
            .orElse(stat.groupId());
    return new Stat(stat.type(), stat.mode(), user, group, stat.size(), stat.target());
  }

  private static int known(String kind, String name, OptionalInt id) {
    return id.orElseThrow(
        () ->
            new HostFailure(
                "give a file to " + name,
                "there is no such " + kind,
                "declare it under `" + kind + "s`, or mend the name"));
  }

  private static Stat withMode(Stat stat, int mode) {
    return new Stat(stat.type(), mode, stat.userId(), stat.groupId(), stat.size(), stat.target());
  }

  private static Optional<Stat> statOf(Walk walk) throws IOException {
    return walk.end().isEmpty() ? Optional.empty() : Optional.of(walk.existingEnd().stat());
  }

  private static InputStream streamOf(Walk walk) throws IOException {
    InputStream in = Files.newInputStream(regularFile(walk));
    return walk.visit().map(visit -> visit.attending(in)).orElse(in);
  }

  /** Opening a pipe would wait for ever, and a device may never end. */
  private static Path regularFile(Walk walk) throws IOException {
    Inode inode = walk.existingEnd();
    if (inode.stat().type() != Stat.Type.FILE) {
      throw new IOException("it is not a regular file");
    }
    return inode.path();
  }
}
