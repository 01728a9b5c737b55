package dev.drover.simulator;

import dev.drover.common.Failure;
import dev.drover.common.session.Refusals;
import dev.drover.proto.Done;
import dev.drover.proto.Envelope;
import dev.drover.proto.Progress;
import dev.drover.proto.Report;
import dev.drover.proto.Result;
import io.grpc.stub.StreamObserver;

/** An agent's side of one session, whoever dialled: enrolment, plans, applies and reports. */
final class SimulatedSession implements StreamObserver<Envelope> {
  private final SimulatedAgent agent;
  private final Runnable onHangUp;
  private StreamObserver<Envelope> controller;

  SimulatedSession(SimulatedAgent agent, Runnable onHangUp) {
    this.agent = agent;
    this.onHangUp = onHangUp;
  }

  SimulatedSession greet(StreamObserver<Envelope> controller) {
    this.controller = controller;
    send(Envelope.newBuilder().setHello(agent.hello()));
    return this;
  }

  @Override
  public void onNext(Envelope request) {
    try {
      send(answer(request));
    } catch (Failure failure) {
      send(Envelope.newBuilder().setRefusal(Refusals.of(failure)));
    }
  }

  @Override
  public void onError(Throwable lost) {
    // Any report waits for the next session.
  }

  @Override
  public void onCompleted() {
    controller.onCompleted();
    onHangUp.run();
  }

  private Envelope.Builder answer(Envelope request) {
    Envelope.Builder reply = Envelope.newBuilder().setDone(Done.getDefaultInstance());
    switch (request.getBodyCase()) {
      case CERTIFY -> agent.certify(request.getCertify().getCertificate());
      case RUN_REQUEST -> reply.setReport(withProgress(agent.run(request.getRunRequest())));
      case COLLECT ->
          agent.waitingReports().forEach(each -> send(Envelope.newBuilder().setReport(each)));
      case COLLECTED -> agent.forget(request.getCollected().getRunId());
      default ->
          throw new Failure(
              "a simulated agent has no answer to " + request.getBodyCase(), "use a real one");
    }
    return reply;
  }

  private Report withProgress(Report report) {
    report.getResourcesList().stream()
        .filter(line -> line.getResult() == Result.RESULT_CHANGED)
        .map(line -> Progress.newBuilder().setId(line.getId()))
        .forEach(progress -> send(Envelope.newBuilder().setProgress(progress)));
    return report;
  }

  private void send(Envelope.Builder envelope) {
    controller.onNext(envelope.build());
  }
}
