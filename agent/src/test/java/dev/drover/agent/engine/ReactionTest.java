package dev.drover.agent.engine;

import static dev.drover.proto.Result.RESULT_CHANGED;
import static dev.drover.proto.Result.RESULT_UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.drover.agent.contract.CrashingHost;
import dev.drover.agent.contract.States;
import dev.drover.agent.handler.Reaction;
import dev.drover.common.Failure;
import dev.drover.proto.Mode;
import dev.drover.proto.NodeState;
import dev.drover.proto.Report;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ReactionTest extends EngineFixture {
  private static final String WATCHER = "service { name: 'web' restart_on: 'file:/conf/*' }";

  @Test
  void severalChangesCauseOneRestartWhichAPlanPredicts() {
    String[] state = {file("/conf/a", "a"), file("/conf/b", "b"), WATCHER};

    assertThat(plan(state).getResources(2).getAfterMap()).containsOnly(entry("action", "restart"));
    assertThat(services.reactions).isEmpty();

    apply(state);
    apply(state);
    assertThat(services.reactions).containsExactly("RESTART web");
  }

  @Test
  void aRestartIsStillOwedAfterAnotherResourceFails() {
    apply(file("/conf/a", "a"), file("/conf/b", "b", "validate: 'false'"), WATCHER);
    assertThat(services.reactions).isEmpty();

    apply(file("/conf/a", "a"), WATCHER);
    assertThat(services.reactions).containsExactly("RESTART web");
  }

  @Test
  void aRestartIsStillOwedAfterTheAgentDies() throws IOException {
    sandbox.write("/conf/a", "old");
    NodeState state = States.of(file("/conf/a", "new"), WATCHER);
    assertThatThrownBy(() -> run(new CrashingHost(sandbox.host(), 1), state, Mode.MODE_APPLY))
        .isInstanceOf(CrashingHost.Crash.class);

    Report report = run(sandbox.host(), state, Mode.MODE_APPLY);

    assertThat(results(report)).containsExactly(RESULT_UNCHANGED, RESULT_CHANGED);
    assertThat(services.reactions).containsExactly("RESTART web");
  }

  @Test
  void aRestartThatFailsIsTriedAgain() {
    services.whenApplying =
        host -> {
          throw new Failure("it will not start", "look at its log");
        };
    apply(file("/conf/a", "a"), WATCHER);

    services.whenApplying = host -> {};
    apply(file("/conf/a", "a"), WATCHER);

    assertThat(services.reactions).containsExactly("RESTART web");
  }

  @Test
  void aFileThatWasRefusedOwesNoRestart() throws IOException {
    sandbox.write("/conf/a", "good");
    apply(file("/conf/a", "bad", "validate: 'grep good %s'"), WATCHER);

    apply(file("/conf/a", "good"), WATCHER);

    assertThat(services.reactions).isEmpty();
  }

  @Test
  void aStartThatFailsTakesBackOnlyTheReactionThatItAskedFor() {
    String watcher = "service {name: 'web' restart_on: ['service:a', 'service:b']}";
    services.sharesStages = true;
    services.whenActivating =
        name -> {
          if (name.equals("a")) {
            services.machine.remove("a");
            throw new IllegalStateException("it did not start");
          }
        };
    apply(service("a", "a", "text"), watcher);
    apply(watcher);
    assertThat(services.reactions).isEmpty();

    apply(service("a", "a", "text"), service("b", "b", "text"), watcher);
    apply(service("b", "b", "text"), watcher);

    assertThat(services.reactions).containsExactly("RESTART web");
  }

  @Test
  void aFileThatLeavesIsAChangeToo() {
    apply(file("/conf/a", "a"));

    apply(WATCHER);

    assertThat(services.reactions).containsExactly("RESTART web");
  }

  @Test
  void aWatcherThatLeavesOwesNothing() {
    apply(WATCHER);
    apply(file("/conf/a", "a"), file("/conf/b", "b", "validate: 'false'"), WATCHER);

    apply(file("/conf/a", "a"));
    apply(file("/conf/a", "a"), WATCHER);

    assertThat(services.reactions).isEmpty();
  }

  @Test
  void oneDropInLeavingAndOneChangingCauseOneReloadAndOneRestart() {
    services.marks = setting -> setting.causing(Reaction.DAEMON_RELOAD, Reaction.RESTART);
    apply(service("web", "a", "one", "b", "one"));
    services.reactions.clear();

    apply(service("web", "b", "two"));

    assertThat(services.reactions).containsExactly("DAEMON_RELOAD web", "RESTART web");
  }
}
