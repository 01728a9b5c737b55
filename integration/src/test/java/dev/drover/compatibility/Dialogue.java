package dev.drover.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.drover.common.content.Contents;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.proto.Content;
import dev.drover.proto.Exec;
import dev.drover.proto.Execute;
import dev.drover.proto.Facts;
import dev.drover.proto.JournalRequest;
import dev.drover.proto.NodeState;
import dev.drover.proto.PauseRequest;
import dev.drover.proto.Probe;
import dev.drover.proto.PutFile;
import dev.drover.proto.Report;
import dev.drover.proto.Result;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.Standing;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a controller asks in the recorded session, and what it must make of the answers. */
public final class Dialogue {
  private static final ByteString TEXT = ByteString.copyFromUtf8("sent as a chunk\n");

  private Dialogue() {}

  /** It leaves the node paused, with a target on trial and a report that waits. */
  public static void hold(AgentLink link, RevisionRef revision) throws IOException {
    Content content = Contents.chunked(TEXT.newInput(), (sha256, bytes) -> {});
    NodeState.Builder state = NodeState.newBuilder();
    state.addResourcesBuilder().getFileBuilder().setName("/etc/motd").setData(content);

    Facts facts = link.facts(Map.of("etc", Probe.newBuilder().setPath("/etc").build()));
    assertThat(facts.getOs().getCodename()).isEqualTo("bookworm");
    assertThat(facts.getProbesOrThrow("etc").getType()).isEqualTo("directory");
    assertThat(link.plan(state.build()).getResources(0).getResult())
        .isEqualTo(Result.RESULT_PENDING);
    Report applied =
        link.apply(
            state.build(),
            revision,
            RevisionRef.getDefaultInstance(),
            Duration.ofHours(1),
            sha256 -> TEXT,
            AgentLink.Watcher.NONE);
    assertThat(applied.getResources(0).getResult()).isEqualTo(Result.RESULT_CHANGED);
    link.acknowledge("an-earlier-run");

    link.put(
        PutFile.newBuilder().setPath("/put").setMode(0600).setContent(content).build(),
        sha256 -> TEXT,
        AgentLink.Watcher.NONE);
    ByteString.Output fetched = ByteString.newOutput();
    link.fetch("/put", fetched);
    assertThat(fetched.toByteString()).isEqualTo(TEXT);
    Execute execute = Execute.newBuilder().addArguments("true").setTimeoutMillis(60_000).build();
    assertThat(link.execute(execute, line -> {}).getStatus()).isZero();
    List<String> printed = new ArrayList<>();
    link.exec(
        Exec.newBuilder().addArguments("true").setTimeoutMillis(60_000).build(),
        output -> printed.add(output.getData().toStringUtf8()));
    assertThat(printed).containsExactlyInAnyOrder("out", "err");
    assertThat(link.journal(JournalRequest.newBuilder().setLines(5).build()).getLinesList())
        .isEmpty();
    assertThat(link.updateSystem(line -> {}).getPackages()).isZero();

    assertThat(link.resume().hasPause()).isFalse();
    link.pause(
        PauseRequest.newBuilder()
            .setDurationMillis(600_000)
            .setBy("ann")
            .setReason("a leak")
            .build());
    Standing standing = link.standing();
    assertThat(standing.getPause().getReason()).isEqualTo("a leak");
    assertThat(standing.getRevision()).isEqualTo(revision);
    assertThat(standing.getWaitingReports()).isEqualTo(1);
  }
}
