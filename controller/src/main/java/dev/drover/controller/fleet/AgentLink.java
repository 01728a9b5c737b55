package dev.drover.controller.fleet;

import static dev.drover.controller.fleet.Replies.ANSWER;
import static dev.drover.controller.fleet.Replies.RUN;

import com.google.common.base.Stopwatch;
import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import dev.drover.common.content.ChunkSource;
import dev.drover.common.content.Sha256;
import dev.drover.common.identity.Role;
import dev.drover.common.session.Session;
import dev.drover.common.session.SessionLost;
import dev.drover.common.session.States;
import dev.drover.proto.Certify;
import dev.drover.proto.Collect;
import dev.drover.proto.Collected;
import dev.drover.proto.Confirm;
import dev.drover.proto.Envelope;
import dev.drover.proto.Envelope.BodyCase;
import dev.drover.proto.Exec;
import dev.drover.proto.ExecEnd;
import dev.drover.proto.ExecOutput;
import dev.drover.proto.Execute;
import dev.drover.proto.Executed;
import dev.drover.proto.Facts;
import dev.drover.proto.FetchFile;
import dev.drover.proto.Hello;
import dev.drover.proto.JournalPage;
import dev.drover.proto.JournalRequest;
import dev.drover.proto.KeepAgent;
import dev.drover.proto.Mode;
import dev.drover.proto.NodeState;
import dev.drover.proto.PauseRequest;
import dev.drover.proto.Probe;
import dev.drover.proto.ProbeRequest;
import dev.drover.proto.Progress;
import dev.drover.proto.PutFile;
import dev.drover.proto.RebootGrant;
import dev.drover.proto.Report;
import dev.drover.proto.ResumeRequest;
import dev.drover.proto.RevisionRef;
import dev.drover.proto.RunRequest;
import dev.drover.proto.Standing;
import dev.drover.proto.StandingRequest;
import dev.drover.proto.SystemUpdated;
import dev.drover.proto.UpdateSystem;
import dev.drover.proto.UpgradeAgent;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The controller's side of a session with an agent that has proved who it is. */
public final class AgentLink implements AutoCloseable {

  /** Several times what an agent keeps. */
  private static final int MOST_WAITING_REPORTS = 1000;

  private final Session session;
  private final Replies replies;
  private final Hello hello;

  /** Hears how an apply is going. */
  public interface Watcher {
    Watcher NONE =
        new Watcher() {
          @Override
          public void sent(int chunks, int total) {}

          @Override
          public void progress(Progress progress) {}
        };

    void sent(int chunks, int total);

    void progress(Progress progress);
  }

  AgentLink(Session session, Hello hello) {
    this.session = session;
    this.hello = hello;
    replies = new Replies(session);
  }

  public String node() {
    return session.peer().name();
  }

  public boolean isOpen() {
    return session.isOpen();
  }

  /** What the agent said when the session began. */
  public Hello hello() {
    return hello;
  }

  /** False while the agent shows a join certificate, with which it does nothing but enrol. */
  public boolean isEnrolled() {
    return session.peer().role() == Role.NODE;
  }

  /** Whether its protocol is an earlier one, so that it can only be certified and upgraded. */
  public boolean isObsolete() {
    return hello.getProtocol() < Session.PROTOCOL;
  }

  /** The node's facts, with its answers to these probes. */
  public Facts facts(Map<String, Probe> probes) {
    if (probes.isEmpty()) {
      return hello.getFacts();
    }
    session.send(
        Envelope.newBuilder().setProbeRequest(ProbeRequest.newBuilder().putAllProbes(probes)));
    return hello.getFacts().toBuilder()
        .putAllProbes(session.expect(BodyCase.PROBE_ANSWERS, RUN).getProbeAnswers().getResultsMap())
        .build();
  }

  public Report plan(NodeState state) {
    session.send(Envelope.newBuilder().setRunRequest(request(Mode.MODE_PLAN, state)));
    return replies.reportIn(replies.awaitAfterOutput(BodyCase.REPORT, line -> {}));
  }

  /** Makes {@code state} the node's target, if the node still holds {@code replaces}. */
  public Report apply(
      NodeState state,
      RevisionRef revision,
      RevisionRef replaces,
      ChunkSource chunks,
      Watcher watcher)
      throws IOException {
    return apply(state, revision, replaces, Duration.ZERO, chunks, watcher);
  }

  /** Unless {@code confirmWithin} is zero, the node goes back if {@link #confirm} comes later. */
  public Report apply(
      NodeState state,
      RevisionRef revision,
      RevisionRef replaces,
      Duration confirmWithin,
      ChunkSource chunks,
      Watcher watcher)
      throws IOException {
    session.send(
        Envelope.newBuilder()
            .setRunRequest(
                request(Mode.MODE_APPLY, state)
                    .setRevision(revision)
                    .setReplaces(replaces)
                    .setConfirmWithinMillis(confirmWithin.toMillis())));
    Envelope reply = replies.awaitAfterChunks(state, chunks, watcher);
    while (reply.hasProgress()) {
      watcher.progress(reply.getProgress());
      reply = session.receive(RUN);
    }
    return replies.reportIn(reply);
  }

  /** Runs a program; {@code output} gets its lines if the request asks for them. */
  public Executed execute(Execute request, Consumer<String> output) {
    session.send(Envelope.newBuilder().setExecute(request));
    return replies.awaitAfterOutput(BodyCase.EXECUTED, output).getExecuted();
  }

  /** Runs an operator's command. Closing this link stops it. */
  public ExecEnd exec(Exec request, Consumer<ExecOutput> output) {
    session.send(Envelope.newBuilder().setExec(request));
    // Time spent on the output is the reader's, and is not held against the node.
    Stopwatch waited = Stopwatch.createUnstarted();
    Duration patience = Duration.ofMillis(request.getTimeoutMillis()).plus(ANSWER);
    while (waited.elapsed().compareTo(patience) < 0) {
      waited.start();
      Envelope reply = session.receive(patience.minus(waited.elapsed()));
      waited.stop();
      if (!reply.hasExecOutput()) {
        return replies.require(BodyCase.EXEC_END, reply).getExecEnd();
      }
      output.accept(reply.getExecOutput());
    }
    throw new Failure(node() + " did not stop the command in time", "look into that machine");
  }

  public SystemUpdated updateSystem(Consumer<String> output) {
    session.send(Envelope.newBuilder().setUpdateSystem(UpdateSystem.getDefaultInstance()));
    return replies.awaitAfterOutput(BodyCase.SYSTEM_UPDATED, output).getSystemUpdated();
  }

  public void put(PutFile file, ChunkSource chunks, Watcher watcher) throws IOException {
    session.send(Envelope.newBuilder().setPutFile(file));
    replies.require(BodyCase.DONE, replies.awaitAfterChunks(file, chunks, watcher));
  }

  /** Gives the node a new agent, which it then starts on trial. This link ends. */
  public void upgrade(UpgradeAgent request, ChunkSource chunks, Watcher watcher)
      throws IOException {
    try (session) {
      session.send(Envelope.newBuilder().setUpgradeAgent(request));
      replies.require(BodyCase.DONE, replies.awaitAfterChunks(request, chunks, watcher));
    }
  }

  /** Ends a new agent's trial. */
  public void keepAgent() {
    replies.ask(Envelope.newBuilder().setKeepAgent(KeepAgent.getDefaultInstance()));
  }

  public void fetch(String path, OutputStream out) throws IOException {
    session.send(Envelope.newBuilder().setFetchFile(FetchFile.newBuilder().setPath(path)));
    Envelope reply = session.receive(RUN);
    while (reply.hasChunk()) {
      reply.getChunk().getData().writeTo(out);
      reply = session.receive(ANSWER);
    }
    replies.require(BodyCase.DONE, reply);
  }

  /** Lets the agent delete a report that is now stored here. */
  public void acknowledge(String runId) {
    replies.ask(Envelope.newBuilder().setCollected(Collected.newBuilder().setRunId(runId)));
  }

  /** How the agent stands now, which may no longer be as {@link #hello} has it. */
  public Standing standing() {
    return standingAfter(
        Envelope.newBuilder().setStandingRequest(StandingRequest.getDefaultInstance()));
  }

  public Standing pause(PauseRequest request) {
    return standingAfter(Envelope.newBuilder().setPauseRequest(request));
  }

  public Standing resume() {
    return standingAfter(
        Envelope.newBuilder().setResumeRequest(ResumeRequest.getDefaultInstance()));
  }

  /** Keeps the node from going back. This link must be younger than the end of the apply. */
  public void confirm(RevisionRef revision) {
    replies.ask(Envelope.newBuilder().setConfirm(Confirm.newBuilder().setRevision(revision)));
  }

  public JournalPage journal(JournalRequest request) {
    session.send(Envelope.newBuilder().setJournalRequest(request));
    return session.expect(BodyCase.JOURNAL_PAGE, ANSWER).getJournalPage();
  }

  public void grantReboot() {
    try {
      replies.ask(Envelope.newBuilder().setRebootGrant(RebootGrant.getDefaultInstance()));
    } catch (SessionLost e) {
      // The node may go down before it answers. Its boot id will tell whether it did.
    }
  }

  @Override
  public void close() {
    session.close();
  }

  Session session() {
    return session;
  }

  void certify(ByteString certificate) {
    replies.ask(Envelope.newBuilder().setCertify(Certify.newBuilder().setCertificate(certificate)));
  }

  /** Hands over the reports of runs whose sessions ended before they did. */
  void collect(Consumer<Report> store) {
    if (hello.getWaitingReports() == 0 || isObsolete()) {
      return;
    }
    session.send(Envelope.newBuilder().setCollect(Collect.getDefaultInstance()));
    List<String> runIds = new ArrayList<>();
    for (Envelope reply = session.receive(ANSWER);
        !reply.hasDone();
        reply = session.receive(ANSWER)) {
      Report report = replies.reportIn(reply);
      if (runIds.size() == MOST_WAITING_REPORTS) {
        throw session.unexpected(reply);
      }
      store.accept(report);
      runIds.add(report.getRunId());
    }
    runIds.forEach(this::acknowledge);
  }

  private RunRequest.Builder request(Mode mode, NodeState state) {
    if (isObsolete()) {
      throw new Failure(
          "the agent of %s, %s, is too old for this controller"
              .formatted(node(), hello.getAgentVersion()),
          "upgrade it: drover apply --tags agent");
    }
    ByteString bytes = States.encode(state);
    if (bytes.size() >= Session.MAX_MESSAGE_BYTES) {
      throw new Failure(
          "the state of %s is over %d MiB".formatted(node(), Session.MAX_MESSAGE_BYTES >> 20),
          "give it fewer resources, or smaller trees");
    }
    RunRequest.Builder request = RunRequest.newBuilder().setMode(mode);
    request.setStateSha256(Sha256.of(bytes));
    if (!request.getStateSha256().equals(hello.getStateSha256())) {
      request.setState(bytes);
    }
    return request;
  }

  private Standing standingAfter(Envelope.Builder request) {
    session.send(request);
    return session.expect(BodyCase.STANDING, ANSWER).getStanding();
  }
}
