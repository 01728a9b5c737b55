package dev.drover.agent.handler.file;

import static dev.drover.agent.contract.States.content;
import static dev.drover.proto.Result.RESULT_CHANGED;
import static dev.drover.proto.Result.RESULT_FAILED;
import static dev.drover.proto.Result.RESULT_UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.agent.contract.Sandbox;
import dev.drover.agent.contract.States;
import dev.drover.common.content.Contents;
import dev.drover.common.content.Sha256;
import dev.drover.proto.Content;
import dev.drover.proto.Report;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathsTest {
  private Sandbox sandbox;

  @BeforeEach
  void makeSandbox(@TempDir Path directory) throws IOException {
    sandbox = new Sandbox(directory);
  }

  @Test
  void chunkedContentIsPlannedByDigestAndWrittenFromItsChunks() throws IOException {
    byte[] bytes = new byte[3 * Contents.CHUNK_BYTES + 1];
    new Random(1).nextBytes(bytes);
    Content unsent = Contents.chunked(new ByteArrayInputStream(bytes), (sha256, chunk) -> {});
    String file = "file { name: '/f' data {" + unsent + "} }";

    assertThat(sandbox.plan(file).getResources(0).getAfterMap())
        .containsEntry("data", bytes.length + " bytes, sha256:" + Sha256.hex(Sha256.of(bytes)));
    assertThat(sandbox.apply(file).getResources(0).getResult()).isEqualTo(RESULT_FAILED);
    assertThat(sandbox.path("/")).isEmptyDirectory();

    Contents.chunked(new ByteArrayInputStream(bytes), sandbox.chunks());
    sandbox.apply(file);
    assertThat(sandbox.path("/f")).hasBinaryContent(bytes);
  }

  @Test
  void aFileThatIsNotOverwrittenIsMadeOnceAndStaysOnLeaving() throws IOException {
    String file =
        "file { name: '/f' overwrite: false mode: %s data " + States.content("first") + " }";
    sandbox.apply(file.formatted("0644"));
    assertThat(sandbox.read("/f")).isEqualTo("first");
    sandbox.write("/f", "theirs");

    assertThat(sandbox.apply(file.formatted("0644")).getResources(0).getResult())
        .isEqualTo(RESULT_UNCHANGED);
    assertThat(sandbox.apply(file.formatted("0600")).getResources(0).getResult())
        .isEqualTo(RESULT_CHANGED);
    assertThat(sandbox.apply().getResources(0).getMessage()).isEqualTo("released: the file stays");
    assertThat(sandbox.read("/f")).isEqualTo("theirs");
  }

  @Test
  void aNewVersionOfATreeDropsOldEntriesAndMayChangeTheirType() throws IOException {
    sandbox.apply(archive(entryFile("a"), entryDirectory("b"), entryFile("b/old"), entryFile("c")));
    sandbox.write("/t/theirs", "kept");

    Report report = sandbox.apply(archive(entryDirectory("a"), entryFile("a/new"), entryFile("b")));

    assertThat(report.getResources(0).getResult()).isEqualTo(RESULT_CHANGED);
    assertThat(sandbox.host().list("/t")).containsExactly("a", "b", "theirs");
    assertThat(sandbox.read("/t/a/new") + sandbox.read("/t/b")).isEqualTo("a/newb");

    assertThat(sandbox.apply().getResources(0).getMessage()).isEqualTo("released: /t is not empty");
    assertThat(sandbox.host().list("/t")).containsExactly("theirs");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../out", "/out", "link/out", "a/../../out", ""})
  void anEntryCannotLeaveItsTree(String path) {
    Report report =
        sandbox.apply(archive("entries { path: 'link' link: '/elsewhere' }", entryFile(path)));

    assertThat(report.getResources(0).getMessage()).contains("is not within its tree");
    assertThat(sandbox.path("/")).isEmptyDirectory();
  }

  @Test
  void aLinkFromAnEarlierVersionOfATreeLeadsNothingOutOfIt() throws IOException {
    sandbox.write("/elsewhere/f", "kept");
    sandbox.apply(archive("entries { path: 'x' link: '/elsewhere' }"));

    Report report = sandbox.apply(archive(entryDirectory("x"), entryFile("x/f")));

    assertThat(report.getResources(0).getMessage()).isEqualTo("/t/x is a link");
    assertThat(sandbox.read("/elsewhere/f")).isEqualTo("kept");
  }

  @Test
  void aLinkToADirectoryWithinTheTargetStays() throws IOException {
    Files.createDirectories(sandbox.path("/t/usr/lib"));
    Files.createSymbolicLink(sandbox.path("/t/lib"), Path.of("usr/lib"));

    sandbox.apply(archive(entryDirectory("lib"), entryFile("lib/f")));

    assertThat(sandbox.path("/t/lib")).isSymbolicLink();
    assertThat(sandbox.read("/t/usr/lib/f")).isEqualTo("lib/f");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "file { name: '/d' link: 'x' } | /d is a directory",
        "file { name: '/d' state: PRESENCE_ABSENT } | /d is a directory",
        "directory { name: '/d/f' } | /d/f is a file",
        "directory { name: '/d/f' state: PRESENCE_ABSENT } | /d/f is a file",
        "directory { name: '/d' state: PRESENCE_ABSENT } | cannot delete /d: Directory not empty",
        "file { name: '/d/f/g' link: 'x' } | cannot make the link /d/f/g: Not a directory",
      })
  void whatIsInTheWayIsNamedAndKept(String resource, String message) throws IOException {
    sandbox.write("/d/f", "kept");

    assertThat(sandbox.apply(resource).getResources(0).getMessage()).isEqualTo(message);
    assertThat(sandbox.read("/d/f")).isEqualTo("kept");
  }

  @Test
  void aFileThatDroverOnlyMadeStaysOnceOthersHaveFilledIt() throws IOException {
    sandbox.apply("file { name: '/log' mode: 0640 }", "file { name: '/unused' }");
    sandbox.write("/log", "entries");

    sandbox.apply();

    assertThat(sandbox.host().list("/")).containsExactly("log");
    assertThat(sandbox.read("/log")).isEqualTo("entries");
  }

  private static String archive(String... entries) {
    return "archive { name: '/t' tree { " + String.join(" ", entries) + " } }";
  }

  private static String entryFile(String path) {
    return "entries { path: '" + path + "' mode: 0644 file " + content(path) + " }";
  }

  private static String entryDirectory(String path) {
    return "entries { path: '" + path + "' mode: 0755 }";
  }
}
