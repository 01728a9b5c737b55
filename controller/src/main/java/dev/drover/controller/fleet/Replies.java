package dev.drover.controller.fleet;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.drover.common.Failure;
import dev.drover.common.content.ChunkSource;
import dev.drover.common.content.Contents;
import dev.drover.common.session.Session;
import dev.drover.controller.fleet.AgentLink.Watcher;
import dev.drover.proto.Chunk;
import dev.drover.proto.Envelope;
import dev.drover.proto.Envelope.BodyCase;
import dev.drover.proto.Report;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Waits for what an agent answers, and holds that to what was asked. */
record Replies(Session session) {
  static final Duration ANSWER = Duration.ofMinutes(2);

  /** A run has timeouts of its own, and keepalives notice a dead node long before this. */
  static final Duration RUN = Duration.ofHours(24);

  /** A node with the most resources that a manifest allows stays well below this. */
  private static final int MAX_REPORT_BYTES = 32 << 20;

  private static final Pattern RUN_ID = Pattern.compile("[\\w-]{1,64}");

  void ask(Envelope.Builder request) {
    session.send(request);
    session.expect(BodyCase.DONE, ANSWER);
  }

  Envelope awaitAfterOutput(BodyCase kind, Consumer<String> output) {
    Envelope reply = session.receive(RUN);
    while (reply.hasProgress()) {
      output.accept(reply.getProgress().getOutput());
      reply = session.receive(RUN);
    }
    return require(kind, reply);
  }

  Report reportIn(Envelope reply) {
    Report report = require(BodyCase.REPORT, reply).getReport();
    if (!RUN_ID.matcher(report.getRunId()).matches()
        || report.getSerializedSize() > MAX_REPORT_BYTES) {
      throw new Failure(
          node() + " sent a malformed or oversized report",
          "look into that machine, or revoke it: drover node revoke " + node());
    }
    return report;
  }

  Envelope require(BodyCase kind, Envelope reply) {
    if (reply.getBodyCase() != kind) {
      throw session.unexpected(reply);
    }
    return reply;
  }

  /** The first reply after any request for the chunks of {@code sent}, which it serves. */
  Envelope awaitAfterChunks(Message sent, ChunkSource chunks, Watcher watcher) throws IOException {
    Envelope reply = session.receive(RUN);
    if (!reply.hasChunkRequest()) {
      return reply;
    }
    sendChunks(reply.getChunkRequest().getSha256List(), sent, chunks, watcher);
    return session.receive(RUN);
  }

  private void sendChunks(
      List<ByteString> wanted, Message sent, ChunkSource chunks, Watcher watcher)
      throws IOException {
    Set<ByteString> own = Contents.chunksIn(sent);
    if (!own.containsAll(wanted)) {
      throw new Failure(
          node() + " asked for content that is not in its state",
          "look into that machine, or revoke it: drover node revoke " + node());
    }
    int count = 0;
    for (ByteString sha256 : wanted) {
      session.send(Envelope.newBuilder().setChunk(Chunk.newBuilder().setData(chunks.read(sha256))));
      watcher.sent(++count, wanted.size());
    }
  }

  private String node() {
    return session.peer().name();
  }
}
