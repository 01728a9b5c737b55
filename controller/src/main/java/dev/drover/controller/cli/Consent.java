package dev.drover.controller.cli;

import dev.drover.common.Failure;
import dev.drover.controller.run.Plan;
import dev.drover.controller.terminal.Output;
import dev.drover.controller.terminal.ResultText;
import dev.drover.controller.terminal.Terminal;
import java.io.IOException;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** Gets the user's word before anything is changed. */
final class Consent {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask. Required when there is no terminal.")
  private boolean yes;

  @Option(
      names = "--allow-destroy",
      description = "Allow what loses data, such as deleting a machine or installing over PXE.")
  private boolean allowDestroy;

  /** Checked before any work, so that a script fails at once. */
  void requireAskable(Terminal terminal) {
    if (!yes && !terminal.canAsk()) {
      throw new BadUsage("there is no terminal to ask on", "add --yes, or look with drover plan");
    }
  }

  /** A plan that the user has seen and agreed to. If things moved while they read, asks again. */
  Plan obtain(Supplier<Plan> planner, Terminal terminal, JsonOption json) throws IOException {
    Output screen = json.isSet() ? terminal.err() : terminal.out();
    Plan shown = planner.get();
    while (shown.result().hasPendingChanges()) {
      if (!yes || !json.isSet()) {
        // With no question to answer, causes are told once, with the result.
        new ResultText(screen, /* withCauses= */ !yes).print(shown.result());
        screen.line("");
      }
      requireAllowed(shown);
      if (yes) {
        break;
      }
      if (!terminal.confirm("Go ahead?")) {
        throw new Failure("cancelled; nothing was changed", "answer y to go ahead");
      }
      Plan now = planner.get();
      if (now.isWithin(shown)) {
        return now;
      }
      terminal.err().line("Something has changed meanwhile. This is the plan now:");
      shown = now;
    }
    return shown;
  }

  void requireAllowed(Plan plan) {
    if (!allowDestroy && !plan.destroyed().isEmpty()) {
      throw new BadUsage(
          "this would destroy data (%s), so nothing was changed"
              .formatted(String.join(", ", plan.destroyed())),
          "add --allow-destroy if that is what you want");
    }
  }
}
