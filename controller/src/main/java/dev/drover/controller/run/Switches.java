package dev.drover.controller.run;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.drover.common.Failure;
import dev.drover.controller.cluster.lifecycle.Stops;
import dev.drover.controller.machine.Machines;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.provider.Controls;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;

/** Switches machines off and on through their providers. Nothing here ever cuts the power. */
record Switches(Controller controller, Intent intent, Site site, Machines machines) {
  private static final Duration POLL = Duration.ofMillis(250);

  /** A system that is still booting does not hear the button, so it is pressed again. */
  private static final int POLLS_PER_PRESS = 20;

  Optional<Controls> find(String node) {
    return machines.controls(site.node(node));
  }

  /** Fails for a node that has none. */
  Controls controls(String node) {
    return find(node)
        .orElseThrow(
            () ->
                new Failure(
                    node + " has no provider that can switch it on or off",
                    "drover node reboot works through its agent"));
  }

  /**
   * Returns once the machine is off.
   *
   * @param alsoStopping which other nodes the user wants off
   */
  void shutDown(String node, Predicate<String> alsoStopping) {
    Controls controls = controls(node);
    if (controls.isOn()) {
      new Stops(intent.clustering().clusters())
          .around(node, alsoStopping, () -> awaitOff(node, controls));
    }
  }

  /** If the controller dies half-way, the next apply finds the machine off, and starts it. */
  void powerCycle(String node) {
    Controls controls = controls(node);
    awaitOff(node, controls);
    controls.switchOn();
  }

  private void awaitOff(String node, Controls controls) {
    Duration patience = intent.bootTimeout(node);
    Instant deadline = controller.clock().instant().plus(patience);
    for (int poll = 0; controls.isOn(); poll++) {
      controller.fleet().requireOpen();
      if (controller.clock().instant().isAfter(deadline)) {
        throw new Failure(
            "%s was asked to shut down, and is still on after %d s"
                .formatted(node, patience.toSeconds()),
            "see drover node console; or cut its power with drover node stop --force " + node);
      }
      if (poll % POLLS_PER_PRESS == 0) {
        controls.pressPowerButton();
      }
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
  }
}
