package dev.drover.simulator;

import com.google.protobuf.ByteString;
import dev.drover.common.Failure;
import dev.drover.common.Version;
import dev.drover.common.content.Sha256;
import dev.drover.common.identity.Credentials;
import dev.drover.common.identity.Keys;
import dev.drover.common.resource.Kind;
import dev.drover.common.session.Session;
import dev.drover.proto.Hello;
import dev.drover.proto.JoinFile;
import dev.drover.proto.Mode;
import dev.drover.proto.Report;
import dev.drover.proto.RunRequest;
import dev.drover.proto.Standing;
import java.security.KeyPair;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/** What one agent would keep on its disk: its identity, its target and its waiting reports. */
final class SimulatedAgent {
  private static final long INTERVAL_MILLIS = Duration.ofMinutes(5).toMillis();

  private final Network network;
  private final KeyPair keys = Keys.generate();
  private final SimulatedMachine machine = new SimulatedMachine();
  private final Map<String, Report> waiting = new LinkedHashMap<>();
  private final Hello.Builder hello;
  private Credentials credentials;
  private ByteString target = ByteString.EMPTY;
  private long checkedMillis;
  private int runs;
  private Future<?> nextCheck = CompletableFuture.completedFuture(null);
  private Runnable onNews = () -> {};
  private Runnable onCertified = () -> {};

  SimulatedAgent(Network network, JoinFile join) {
    this.network = network;
    credentials = Credentials.of(join.getJoin(), join.getAuthoritiesList());
    hello =
        Hello.newBuilder()
            .setProtocol(Session.PROTOCOL)
            .setAgentVersion(Version.current())
            .addAllAbilities(Arrays.stream(Kind.values()).map(Kind::singular).toList())
            .setFacts(SimulatedMachine.factsOf(credentials.holder().name()))
            .setBootId(UUID.randomUUID().toString())
            .setPublicKey(ByteString.copyFrom(keys.getPublic().getEncoded()))
            .setPort(join.getPort());
  }

  void onNews(Runnable action) {
    onNews = action;
  }

  void onCertified(Runnable action) {
    onCertified = action;
  }

  Credentials credentials() {
    return credentials;
  }

  SimulatedMachine machine() {
    return machine;
  }

  /** How many plans and applies it has been asked for. */
  int runs() {
    return runs;
  }

  Hello hello() {
    Standing.Builder standing =
        Standing.newBuilder().setWaitingReports(waiting.size()).setIntervalMillis(INTERVAL_MILLIS);
    if (hello.hasRevision()) {
      standing
          .setRevision(hello.getRevision())
          .setStateSha256(hello.getStateSha256())
          .setCheckedMillisAgo(System.currentTimeMillis() - checkedMillis);
    }
    return hello.setWaitingReports(waiting.size()).setStanding(standing).build();
  }

  void certify(ByteString certificate) {
    credentials =
        new Credentials(
            keys.getPrivate(), Keys.certificate(certificate), credentials.authorities());
    onCertified.run();
  }

  Report run(RunRequest request) {
    ByteString state = request.hasState() ? request.getState() : target;
    boolean applies = request.getMode() == Mode.MODE_APPLY;
    if (!Sha256.of(state).equals(request.getStateSha256())) {
      throw new Failure("the node does not have the state that was named", "plan again");
    }
    if (applies && !request.getReplaces().equals(hello.getRevision())) {
      throw new Failure("the node took a revision from someone else meanwhile", "plan again");
    }
    runs++;
    Report report =
        machine
            .run(state, request.getMode())
            .setRunId(UUID.randomUUID().toString())
            .setRevision(request.getRevision().getNumber())
            .setStartedEpochMillis(System.currentTimeMillis())
            .build();
    if (applies) {
      target = state;
      hello.setRevision(request.getRevision()).setStateSha256(request.getStateSha256());
      waiting.put(report.getRunId(), report);
      checked();
    }
    return report;
  }

  List<Report> waitingReports() {
    return List.copyOf(waiting.values());
  }

  void forget(String runId) {
    waiting.remove(runId);
  }

  /** An agent knocks after each apply and each check, which comes up to a fifth early. */
  private void checked() {
    checkedMillis = System.currentTimeMillis();
    long wait = ThreadLocalRandom.current().nextLong(INTERVAL_MILLIS * 4 / 5, INTERVAL_MILLIS);
    nextCheck.cancel(false);
    nextCheck = network.after(Duration.ofMillis(wait), this::checked);
    onNews.run();
  }
}
