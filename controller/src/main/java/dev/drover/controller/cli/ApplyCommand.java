package dev.drover.controller.cli;

import dev.drover.common.Failure;
import dev.drover.controller.run.Applier;
import dev.drover.controller.run.Controller;
import dev.drover.controller.run.Intent;
import dev.drover.controller.run.Plan;
import dev.drover.controller.run.PlanFiles;
import dev.drover.controller.run.Planner;
import dev.drover.controller.run.RunResult;
import dev.drover.controller.run.Timeouts;
import dev.drover.proto.PlanFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "apply", description = "Show the plan, ask, and make the machines match it.")
final class ApplyCommand extends DroverCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "A plan saved by `drover plan -o`, which is carried out without asking.")
  private @Nullable Path savedPlan;

  @Mixin private Consent consent;
  @Mixin private RunOptions options;
  @Mixin private TakeOverOption takeOver;
  @Mixin private TimeoutOptions timeouts;
  @Mixin private ConfirmOption confirm;
  @Mixin private JsonOption json;

  @Option(
      names = {"-C", "--check"},
      description = "Only plan.")
  private boolean check;

  @Option(
      names = {"-D", "--diff"},
      description = "Show diffs, which is always so.")
  private boolean unusedDiff;

  @Override
  ExitCode run(Workspace workspace) throws IOException {
    RunResult result;
    if (savedPlan != null) {
      result = applySaved(workspace, savedPlan);
    } else if (check) {
      result = PlanCommand.plan(workspace, options, takeOver, Optional.empty());
    } else {
      result = applyManifest(workspace);
    }
    workspace.seat().applied(result);
    json.print(workspace.out(), result);
    return ExitCode.failedIf(result.hasFailed() || (!check && result.hasPendingChanges()));
  }

  private RunResult applyManifest(Workspace workspace) throws IOException {
    workspace.requireManifest();
    try (Controller controller = workspace.controllerToChange();
        OpenSite site =
            new OpenSite(
                workspace, controller, options.request(workspace.manifest()), timeouts())) {
      Intent intent = site.intent();
      consent.requireAskable(workspace.terminal());
      Plan plan = consent.obtain(planner(controller, intent)::plan, workspace.terminal(), json);
      return new Applier(controller, intent, takeOver.isSet()).apply(plan);
    }
  }

  private RunResult applySaved(Workspace workspace, Path file) throws IOException {
    if (check || options.isAnySet()) {
      throw new BadUsage(
          "a saved plan has its own nodes, tags and variables", "give those to drover plan");
    }
    try (Controller controller = workspace.controllerToChange()) {
      PlanFile saved = new PlanFiles(controller.state(), workspace.files()).read(file);
      try (OpenSite site = new OpenSite(workspace, controller, saved, timeouts())) {
        Intent intent = site.intent();
        Plan plan = planner(controller, intent).plan();
        if (!plan.isWithin(saved.getPreview())) {
          throw new Failure(
              "the machines have changed since " + file + " was made; nothing was changed",
              "plan again");
        }
        consent.requireAllowed(plan);
        return new Applier(controller, intent, takeOver.isSet()).apply(plan);
      }
    }
  }

  private Timeouts timeouts() {
    return timeouts.values().confirmingWithin(confirm.window());
  }

  private Planner planner(Controller controller, Intent intent) {
    return new Planner(controller, intent, Planner.Purpose.APPLY, takeOver.isSet());
  }
}
