package dev.drover.controller.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.drover.common.content.ChunkDirectory;
import dev.drover.common.content.ChunkSource;
import dev.drover.common.content.Contents;
import dev.drover.controller.pki.Authority;
import dev.drover.controller.state.State;
import dev.drover.proto.Content;
import dev.drover.proto.FileResource;
import dev.drover.proto.NodeState;
import dev.drover.proto.Progress;
import dev.drover.proto.Report;
import dev.drover.proto.Resource;
import dev.drover.proto.Result;
import dev.drover.proto.RevisionRef;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The session protocol, against the real agent. */
class AgentLinkTest {
  private static final RevisionRef NONE = RevisionRef.getDefaultInstance();

  @TempDir Path directory;
  @AutoClose State state;
  @AutoClose Fleet fleet;
  @AutoClose TestNode node;
  private ChunkDirectory chunks;
  private int chunksSent;

  @BeforeEach
  void enrolNode() throws IOException {
    chunks = new ChunkDirectory(directory.resolve("chunks"));
    state = State.openToChange(directory.resolve("state"));
    fleet = new Fleet(state, Clock.systemUTC());
    fleet.establish("home");
    node =
        new TestNode(directory.resolve("n1"))
            .join(fleet.invite("n1", 1, List.of(), Authority.JOIN_LIFETIME));
  }

  @Test
  void onlyTheChunksThatANodeLacksAreSent() throws IOException {
    byte[] bytes = randomBytes(40 * Contents.CHUNK_BYTES + 5);
    apply(stateWith(chunked(bytes)), revision(1), NONE, chunks);
    assertThat(chunksSent).isEqualTo(41);

    chunksSent = 0;
    bytes[Contents.CHUNK_BYTES] ^= 1;
    apply(stateWith(chunked(bytes)), revision(2), revision(1), chunks);

    assertThat(chunksSent).isEqualTo(1);
    assertThat(node.file("/data")).hasBinaryContent(bytes);
  }

  @Test
  void aPlanSendsNoContent() throws IOException {
    try (AgentLink link = connect()) {
      Report plan = link.plan(stateWith(chunked(randomBytes(Contents.CHUNK_BYTES + 1))));

      assertThat(plan.getResources(0).getResult()).isEqualTo(Result.RESULT_PENDING);
    }
    assertThat(node.stateDirectory().toFile().list()).containsExactly("identity");
  }

  @Test
  void aChunkThatIsNotWhatItsNameSaysIsRefused() throws IOException {
    NodeState wanted = stateWith(chunked(randomBytes(10)));

    assertThatThrownBy(() -> apply(wanted, revision(1), NONE, sha256 -> ByteString.EMPTY))
        .hasMessageContaining("damaged");
    assertThat(node.file("/data")).doesNotExist();
  }

  @Test
  void aPushThatNamesTheWrongRevisionIsRefused() throws IOException {
    apply(stateWith(text("one")), revision(1), NONE, chunks);

    assertThatThrownBy(() -> apply(stateWith(text("two")), revision(2), NONE, chunks))
        .hasMessageContaining("took revision 1 from someone else");
    assertThat(node.file("/data")).hasContent("one");
  }

  @Test
  void aStateWithAnUnknownFieldIsRefusedWhole() {
    UnknownFieldSet future =
        UnknownFieldSet.newBuilder()
            .addField(999, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
            .build();
    NodeState wanted =
        stateWith(text("one")).toBuilder()
            .addResources(
                Resource.newBuilder()
                    .setFile(FileResource.newBuilder().setName("/new").setUnknownFields(future)))
            .build();

    assertThatThrownBy(() -> apply(wanted, revision(1), NONE, chunks))
        .hasMessageContaining("a field of FileResource");
    assertThat(node.file("/data")).doesNotExist();
  }

  @Test
  void aReportThatWasNeverAcknowledgedIsCollectedOnceAfterARestart() throws IOException {
    Report lost = apply(stateWith(text("one")), revision(1), NONE, chunks);
    node.close();
    node.start();

    connect().close();

    assertThat(state.reports().last("n1", 9)).containsExactly(lost);
    try (AgentLink link = connect()) {
      assertThat(link.hello().getWaitingReports()).isZero();
      assertThat(link.hello().getRevision()).isEqualTo(revision(1));
    }
  }

  private Report apply(NodeState wanted, RevisionRef revision, RevisionRef held, ChunkSource source)
      throws IOException {
    try (AgentLink link = connect()) {
      return link.apply(
          wanted,
          revision,
          held,
          source,
          new AgentLink.Watcher() {
            @Override
            public void sent(int sent, int total) {
              chunksSent = sent;
            }

            @Override
            public void progress(Progress progress) {}
          });
    }
  }

  private AgentLink connect() {
    return fleet.connect("n1", node.endpoint());
  }

  private Content chunked(byte[] bytes) throws IOException {
    return Contents.chunked(new ByteArrayInputStream(bytes), chunks);
  }

  private static Content text(String text) {
    return Contents.inline(ByteString.copyFromUtf8(text));
  }

  private static byte[] randomBytes(int length) {
    byte[] bytes = new byte[length];
    new Random(7).nextBytes(bytes);
    return bytes;
  }

  private static RevisionRef revision(int number) {
    return RevisionRef.newBuilder().setNumber(number).setId("r" + number).build();
  }

  private static NodeState stateWith(Content data) {
    return NodeState.newBuilder()
        .addResources(
            Resource.newBuilder().setFile(FileResource.newBuilder().setName("/data").setData(data)))
        .build();
  }
}
