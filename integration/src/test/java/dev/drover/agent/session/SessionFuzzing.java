package dev.drover.agent.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.drover.agent.store.Identity;
import dev.drover.common.Printable;
import dev.drover.common.content.Sha256;
import dev.drover.common.identity.Credentials;
import dev.drover.common.identity.JoinFiles;
import dev.drover.common.identity.Keys;
import dev.drover.common.session.ScriptedCall;
import dev.drover.common.session.Session;
import dev.drover.controller.pki.Authority;
import dev.drover.controller.state.State;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import dev.drover.fuzz.MemoryHost;
import dev.drover.fuzz.MemoryNode;
import dev.drover.fuzz.Scratch;
import dev.drover.fuzz.Scripts;
import dev.drover.proto.Collect;
import dev.drover.proto.Envelope;
import dev.drover.proto.Facts;
import dev.drover.proto.NodeState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;

final class SessionFuzzing {
  private static final Scripts<Envelope> REQUESTS =
      new Scripts<>("agent-requests", Envelope.getDefaultInstance());
  private static final Supplier<Enrolment> ENROLMENT = Suppliers.memoize(SessionFuzzing::enrol);

  private record Enrolment(Credentials controller, ByteString identity) {}

  private SessionFuzzing() {}

  /** An agent answers or refuses whatever it is asked, and can still greet the next session. */
  @FuzzTarget(name = "agent-requests")
  static void requests(Input input) {
    REQUESTS.play(
        input,
        requests -> {
          try (Scratch state = new Scratch()) {
            state.write("identity", ENROLMENT.get().identity());
            Identity identity = Identity.read(state.folder()).orElseThrow();
            Node node =
                new Node(
                    new MemoryHost(),
                    state.folder(),
                    identity,
                    Facts::getDefaultInstance,
                    credentials -> {},
                    SessionFuzzing::requirePrintable);

            assertThat(answersTo(Lists.transform(requests, SessionFuzzing::vetted), node))
                .hasSizeGreaterThan(1);
            assertThat(answersTo(List.of(), node)).singleElement().matches(Envelope::hasHello);
          }
        });
  }

  private static List<Envelope> answersTo(List<Envelope> requests, Node node) {
    ScriptedCall call = new ScriptedCall();
    try (Session session = call.from(ENROLMENT.get().controller(), requests)) {
      new Conversation(node, session, SessionFuzzing::requirePrintable).hold();
    }
    return call.answers();
  }

  /** Gives a state its true hash, and puts a harmless request in place of one that reaches out. */
  private static Envelope vetted(Envelope request) {
    if (request.hasRefusal() || reachesOut(request.getRunRequest().getState())) {
      return Envelope.newBuilder().setCollect(Collect.getDefaultInstance()).build();
    }
    Envelope.Builder vetted = request.toBuilder();
    if (request.getRunRequest().hasState()) {
      vetted.getRunRequestBuilder().setStateSha256(Sha256.of(request.getRunRequest().getState()));
    }
    return vetted.build();
  }

  private static boolean reachesOut(ByteString state) {
    try {
      return MemoryNode.reachesOut(NodeState.parseFrom(state));
    } catch (InvalidProtocolBufferException noStateAtAll) {
      return false;
    }
  }

  private static void requirePrintable(String line) {
    assertThat(line).isEqualTo(Printable.of(line));
  }

  private static Enrolment enrol() {
    try (Scratch scratch = new Scratch();
        State state = State.openToRead(scratch.folder())) {
      Authority authority = Authority.create(state.site(), "site", Clock.systemUTC());
      byte[] joinFile = JoinFiles.encode(authority.joinFile("n", Authority.JOIN_LIFETIME));
      Identity.takeIn(scratch.write("join.pem", ByteString.copyFrom(joinFile)), scratch.folder());
      Identity identity = Identity.read(scratch.folder()).orElseThrow();
      identity.certify(authority.certify("n", Keys.publicKey(identity.publicKey())));
      return new Enrolment(
          authority.controllerCredentials(),
          ByteString.copyFrom(Files.readAllBytes(scratch.folder().resolve("identity"))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
