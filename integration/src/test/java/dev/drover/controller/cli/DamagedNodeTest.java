package dev.drover.controller.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.common.content.Contents;
import dev.drover.controller.cli.TestSite.Ran;
import dev.drover.controller.fleet.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each of the agent's own files, with one bit flipped. */
class DamagedNodeTest {
  @TempDir Path directory;
  @AutoClose TestSite site;
  private TestNode node;
  private final byte[] theirs = randomBytes(1);
  private final byte[] ours = randomBytes(2);

  @BeforeEach
  void replaceALargeFile() throws IOException {
    site = new TestSite(directory, "n1");
    node = site.node("n1");
    Files.write(node.file("/data"), theirs);
    Files.write(site.file("data"), ours);
    site.declare("files: {/data: {source: data}}");
    site.apply().ok();
  }

  @Test
  void aTargetIsSentAgainButNotOnTrialAsThereIsNoWayBack() throws IOException {
    damage("target");

    assertThat(site.apply("--confirm-within", "1s").exitCode()).isEqualTo(1);
    assertThat(node.file("/data")).hasBinaryContent(ours);

    site.apply().ok();
    site.apply("--confirm-within", "1m").ok();
    assertThat(site.drover("status", "--json").status("n1")).isEqualTo("converged");
  }

  @Test
  void chunksAreAllSentAgainByTheApplyAfterTheOneThatFindsThem() throws IOException {
    damage("chunks");
    node.write("/data", "drift");

    assertThat(site.apply().out()).contains("was damaged", "apply again");
    assertThat(node.file("/data")).hasContent("drift");

    site.apply().ok();
    assertThat(node.file("/data")).hasBinaryContent(ours);
  }

  @Test
  void aFileWhoseSavedCopyIsDamagedIsReleasedAsItIs() throws IOException {
    damage("ledger/replaced");
    site.declare("vars: {}");

    assertThat(site.apply().ok().out()).contains("the saved copy of what it replaced is damaged");
    assertThat(node.file("/data")).hasBinaryContent(ours);
  }

  @Test
  void aLedgerStopsAllChangesUntilItIsMovedAway() throws IOException {
    damage("ledger/journal");
    node.write("/data", "drift");

    Ran refused = site.apply();
    assertThat(refused.exitCode()).isEqualTo(1);
    assertThat(refused.out()).contains("journal is damaged", "move it away");
    assertThat(node.file("/data")).hasContent("drift");

    Files.move(node.stateDirectory().resolve("ledger/journal"), directory.resolve("journal"));
    site.apply().ok();
    assertThat(node.file("/data")).hasBinaryContent(ours);
  }

  @Test
  void anIdentityIsReplacedByANewJoinFileAndTheLedgerStillUndoes() throws IOException {
    node.close();
    damage("identity");
    assertThatThrownBy(node::start)
        .hasMessageContaining("identity is damaged; give the node a new join file");

    site.join("n1");
    site.declare("vars: {}");
    site.apply().ok();

    assertThat(node.file("/data")).hasBinaryContent(theirs);
  }

  @Test
  void whatAKilledAgentLeftOfAWriteGoesAtTheNextStart() throws IOException {
    node.close();
    Path left = Files.writeString(node.stateDirectory().resolve(".drover-1.tmp"), "half a target");

    node.start();

    assertThat(left).doesNotExist();
  }

  private void damage(String name) throws IOException {
    try (Stream<Path> paths = Files.walk(node.stateDirectory().resolve(name))) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        Files.write(file, bytes);
      }
    }
  }

  private static byte[] randomBytes(long seed) {
    byte[] bytes = new byte[3 * Contents.CHUNK_BYTES];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }
}
