package dev.drover.controller.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.agent.store.Identity;
import dev.drover.common.Failure;
import dev.drover.common.Printable;
import dev.drover.common.session.Session;
import dev.drover.common.session.SessionServer;
import dev.drover.controller.cli.TestSite.Ran;
import dev.drover.controller.fleet.TestNode;
import dev.drover.fuzz.FuzzTarget;
import dev.drover.fuzz.Input;
import dev.drover.fuzz.Scratch;
import dev.drover.fuzz.Scripts;
import dev.drover.proto.Envelope;
import dev.drover.proto.Envelope.BodyCase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/** The real commands, over TLS on loopback, with a node whose key a stranger holds. */
final class StrangerFuzzing {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Scripts<Envelope> ANSWERS =
      new Scripts<>("stranger", Envelope.getDefaultInstance());
  private static final List<String> COMMANDS =
      List.of(
          "apply --yes",
          "plan --json",
          "status",
          "status --json",
          "report n1 --last 9",
          "report --json",
          "facts",
          "node logs n1",
          "node pause n1 --for 1m",
          "exec n1 -- true");

  private StrangerFuzzing() {}

  /** No command crashes or hangs, prints broken JSON, or lets the node steer the terminal. */
  @FuzzTarget(name = "stranger")
  static void stranger(Input input) {
    ANSWERS.play(
        input,
        answers -> {
          try (Scratch scratch = new Scratch();
              TestSite site = new TestSite(scratch.folder(), "n1");
              SessionServer stranger = takeOver(site, answers)) {
            stranger.start();
            for (String command : COMMANDS) {
              check(command, site.drover(("--debug " + command).split(" ")));
            }
          }
        });
  }

  private static void check(String command, Ran ran) {
    String printed = ran.out() + ran.err();
    assertThat(printed).as(command).doesNotContain("bug in Drover");
    assertThat(ran.exitCode()).as("%s: %s", command, printed).isIn(0, 1, 2);
    assertThat(printed.replace("\n", "").codePoints().filter(Printable::steers))
        .as("%s: %s", command, printed)
        .isEmpty();
    if (command.endsWith("--json") && ran.exitCode() == 0) {
      assertThat(ran.json().has("version")).isTrue();
    }
  }

  private static SessionServer takeOver(TestSite site, List<Envelope> answers) throws IOException {
    site.declare(
        """
        probes: {p: {path: /p}}
        files: {/etc/motd: {content: "{{ facts.hostname }} {{ ansible_facts.default_ipv4 }}"}}
        """);
    site.apply().ok();
    TestNode node = site.node("n1");
    node.close();
    return new SessionServer(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), node.endpoint().getPort()),
        Identity.read(node.stateDirectory()).orElseThrow().credentials(),
        session -> answer(session, answers));
  }

  /** Each request gets the messages of the kinds that it expects, or else all of them. */
  private static void answer(Session session, List<Envelope> answers) {
    try {
      session.send(answers.get(0).toBuilder());
      while (true) {
        BodyCase request = session.receive(PATIENCE).getBodyCase();
        for (BodyCase kind : expectedAfter(request)) {
          List<Envelope> fitting = answers.stream().filter(it -> it.getBodyCase() == kind).toList();
          (fitting.isEmpty() ? answers : fitting).forEach(it -> session.send(it.toBuilder()));
        }
      }
    } catch (Failure hungUp) {
      session.close();
    }
  }

  private static List<BodyCase> expectedAfter(BodyCase request) {
    return switch (request) {
      case PROBE_REQUEST -> List.of(BodyCase.PROBE_ANSWERS);
      case RUN_REQUEST -> List.of(BodyCase.PROGRESS, BodyCase.REPORT);
      case COLLECT -> List.of(BodyCase.REPORT, BodyCase.DONE);
      case STANDING_REQUEST, PAUSE_REQUEST -> List.of(BodyCase.STANDING);
      case JOURNAL_REQUEST -> List.of(BodyCase.JOURNAL_PAGE);
      case EXEC -> List.of(BodyCase.EXEC_OUTPUT, BodyCase.EXEC_END);
      default -> List.of(BodyCase.DONE);
    };
  }
}
