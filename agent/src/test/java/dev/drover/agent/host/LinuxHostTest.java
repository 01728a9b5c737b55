package dev.drover.agent.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.drover.common.content.Sha256;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinuxHostTest {
  @TempDir Path root;
  private Host host;

  @BeforeEach
  void makeHost() {
    host = new LinuxHost(root);
  }

  @Test
  void trustedLinksAreFollowedWithinTheRoot() throws IOException {
    Files.createDirectories(root.resolve("volatile/deep"));
    Files.createDirectory(root.resolve("var"));
    Files.createSymbolicLink(root.resolve("var/run"), Path.of("/volatile"));
    Files.createSymbolicLink(root.resolve("var/up"), Path.of("../../../volatile/deep"));

    host.write("/var/run/f", NewFile.of("text"));

    assertThat(host.readText("/var/up/../f")).hasValue("text");
    assertThat(host.resolve("/var/up/not/yet")).isEqualTo("/volatile/deep/not/yet");
    assertThat(host.stat("/var/run").orElseThrow().target()).isEqualTo("/volatile");
  }

  @Test
  void aLinkInADirectoryThatAnyoneCanWriteIsNotFollowed() throws IOException {
    Files.createDirectory(root.resolve("open"));
    Files.setAttribute(root.resolve("open"), "unix:mode", 0777);
    Files.createSymbolicLink(root.resolve("open/link"), Path.of("."));

    assertThatThrownBy(() -> host.write("/open/link/f", NewFile.of("")))
        .hasMessageContaining("could have placed");
  }

  @Test
  void aLoopOfLinksAndAPipeFailAtOnce() throws IOException {
    Files.createSymbolicLink(root.resolve("loop"), Path.of("loop"));
    host.run(Command.change("mkfifo", root + "/pipe")).orFail("");

    assertThatThrownBy(() -> host.read("/loop")).hasMessageContaining("Too many levels");
    assertThatThrownBy(() -> host.read("/pipe")).hasMessageContaining("not a regular file");
  }

  @Test
  void theKernelsFilesCanBeRead() {
    assertThat(new LinuxHost().readText("/proc/mounts").orElseThrow()).contains(" /proc ");
  }

  @Test
  void aReplacedFileKeepsItsModeAndExtendedAttributes() throws IOException {
    host.write("/f", NewFile.of("old").with(Attributes.ofMode(0640)));
    Files.setAttribute(root.resolve("f"), "user:label", new byte[] {7});

    host.write("/f", NewFile.of("new"));

    assertThat(host.stat("/f").orElseThrow().mode()).isEqualTo(0640);
    assertThat((byte[]) Files.getAttribute(root.resolve("f"), "user:label")).containsExactly(7);
  }

  @Test
  void aFileThatFailsValidationIsNotSwappedInWhateverItsPath() {
    String directory = "/it's $(exit 1) here";
    host.makeDirectory(directory, Attributes.UNCHANGED);
    host.write(directory + "/f", NewFile.of("good").validatedBy("grep -q good %s"));

    assertThatThrownBy(
            () ->
                host.write(
                    directory + "/f",
                    NewFile.of("bad").validatedBy("grep good %s || { echo nope; false; }")))
        .hasMessageContaining("exited with status 1: nope");
    assertThat(host.readText(directory + "/f")).hasValue("good");
    assertThat(host.list(directory)).containsExactly("f");
  }

  @Test
  void aRememberedDigestDoesNotOutliveAChangeThatKeepsSizeAndModificationTime() throws IOException {
    Path file = Files.write(root.resolve("f"), large(1));
    FileTime modified = Files.getLastModifiedTime(file);
    Object changed = Files.getAttribute(file, "unix:ctime");
    Digests digests = new Digests();
    digests.of(file, Instant.MAX);

    while (Files.getAttribute(file, "unix:ctime").equals(changed)) {
      Files.setLastModifiedTime(Files.write(file, large(2)), modified);
    }

    assertThat(digests.of(file, Instant.MAX)).isEqualTo(Sha256.of(large(2)));
  }

  @Test
  void aWriteThroughAMemoryMapIsSeenAtOnceInASmallFile() throws IOException {
    assertThat(digestAfterMappedWrite(new byte[] {1}, Duration.ZERO))
        .isEqualTo(Sha256.of(new byte[] {3}));
  }

  @Test
  void aWriteThroughAMemoryMapIsSeenWithinADayInALargeFile() throws IOException {
    assertThat(digestAfterMappedWrite(large(1), Duration.ofDays(1))).isEqualTo(Sha256.of(large(3)));
  }

  private ByteString digestAfterMappedWrite(byte[] content, Duration wait) throws IOException {
    Path file = Files.write(root.resolve("f"), content);
    Instant later = Instant.now().plus(Duration.ofMinutes(1));
    Digests digests = new Digests();
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 1).put(0, (byte) 2);
      digests.of(file, later);
      // The page is dirty already, so the kernel does not hear of this.
      mapped.put(0, (byte) 3);
    }
    return digests.of(file, later.plus(wait));
  }

  private static byte[] large(int first) {
    return Arrays.copyOf(new byte[] {(byte) first}, Digests.LARGE_BYTES);
  }

  @Test
  void aCommandGetsItsInputAndOnlyItsOwnEnvironment() {
    Command command =
        Command.query("sh", "-c", "cat; echo \" $GIVEN $(pwd) $HOME\"; echo warning >&2; exit 3")
            .withInput(ByteString.copyFromUtf8("né"))
            .withEnvironment(Map.of("GIVEN", "a b"));

    assertThat(host.run(command))
        .isEqualTo(new Outcome(command, 3, "né a b / /root\n", "warning\n"));
    assertThat(host.run(Command.query("env")).stdout().lines()).hasSize(3);
    assertThat(host.run(Command.query("no-such-program")).status()).isEqualTo(127);
  }

  @Test
  void endlessOutputIsBoundedAndNeverTakenForTheWhole() {
    Outcome outcome = host.run(Command.query("sh", "-c", "head -c 9000000 /dev/zero; echo end"));

    assertThat(outcome.stdout().length()).isLessThanOrEqualTo(2 << 20);
    assertThat(outcome.stdout().endsWith("end\n")).isTrue();
    assertThatThrownBy(() -> outcome.output("")).hasMessageContaining("too long");
  }

  @Test
  void aTimeoutKillsOrphansAndChildrenInOtherSessions() {
    String lock = root.resolve("lock").toString();
    String script = "exec 9>\"$0\"; flock 9; (sleep 60 &); setsid sleep 60 & echo started; wait";
    List<String> lines = new CopyOnWriteArrayList<>();
    Command command = Command.query("sh", "-c", script, lock).withTimeout(Duration.ofSeconds(1));

    assertThatThrownBy(() -> host.run(command, lines::add))
        .hasMessageContaining("killed after 1.0 s");

    assertThat(lines).containsExactly("started");
    assertThat(host.run(Command.query("flock", "-w", "20", lock, "true")).ok()).isTrue();
  }
}
