package dev.drover.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.common.identity.Role;
import dev.drover.common.session.Session;
import dev.drover.common.session.SessionLost;
import dev.drover.proto.Envelope;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The messages of one session, in their order. */
public record Transcript(List<Transcript.Said> messages) {
  public static final String FILE = "session";
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** One message, and whether the agent sent it or the controller. */
  public record Said(boolean byAgent, Envelope message) {}

  public static Transcript of(Frozen frozen) throws IOException {
    List<Said> messages = new ArrayList<>();
    InputStream in = new ByteArrayInputStream(frozen.unpack(FILE));
    for (int side = in.read(); side >= 0; side = in.read()) {
      messages.add(new Said(side == '<', Envelope.parseDelimitedFrom(in)));
    }
    return new Transcript(messages);
  }

  public void freeze(Frozen frozen) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Said said : messages) {
      out.write(said.byAgent() ? '<' : '>');
      said.message().writeDelimitedTo(out);
    }
    frozen.pack(FILE, out.toByteArray());
  }

  /** Notes and passes on what one side says, until the session ends. */
  public void relay(Session from, Session to) {
    try (to) {
      while (true) {
        Envelope message = from.receive(PATIENCE);
        messages.add(new Said(from.peer().role() == Role.NODE, message));
        to.send(message.toBuilder());
      }
    } catch (SessionLost over) {
      from.close();
    }
  }

  /**
   * Says one side's part again to today's other side, which must answer with messages of the same
   * kinds. Progress may come and go.
   *
   * @return what was heard
   */
  public List<Envelope> replayTo(Session peer) {
    boolean asAgent = peer.peer().role() == Role.CONTROLLER;
    List<Envelope> heard = new ArrayList<>();
    for (Said said : messages) {
      if (said.byAgent() == asAgent) {
        peer.send(said.message().toBuilder());
      } else if (!said.message().hasProgress()) {
        Envelope message = peer.receive(PATIENCE);
        while (message.hasProgress()) {
          message = peer.receive(PATIENCE);
        }
        assertThat(message.getBodyCase()).isEqualTo(said.message().getBodyCase());
        heard.add(message);
      }
    }
    return heard;
  }
}
