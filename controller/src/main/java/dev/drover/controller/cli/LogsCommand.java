package dev.drover.controller.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.drover.common.Failure;
import dev.drover.common.session.Journals;
import dev.drover.controller.fleet.AgentLink;
import dev.drover.controller.run.Controller;
import dev.drover.controller.secret.Scrubber;
import dev.drover.controller.terminal.Json;
import dev.drover.proto.JournalPage;
import dev.drover.proto.JournalRequest;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "logs", description = "Show the end of a node's journal.")
final class LogsCommand extends DroverCommand {
  private static final Duration FOLLOW_PERIOD = Duration.ofSeconds(1);

  @Mixin private EnrolledNode node;
  @Mixin private JsonOption json;

  @Option(
      names = {"-u", "--unit"},
      paramLabel = "UNIT",
      description = "Only this unit, or pattern.")
  private String unit = "";

  @Option(
      names = {"-n", "--lines"},
      paramLabel = "COUNT",
      description = "This many entries (default: ${DEFAULT-VALUE}).")
  private int lines = 100;

  @Option(
      names = "--since",
      paramLabel = "DURATION",
      converter = DurationConverter.class,
      description = "Only entries this young, such as 10m.")
  private Duration since = Duration.ZERO;

  @Option(names = "--follow", description = "Go on showing new entries.")
  private boolean follow;

  @Override
  boolean endsWithItsOutput() {
    return true;
  }

  @Override
  ExitCode run(Workspace workspace) throws IOException {
    JournalRequest request = firstRequest();
    try (Controller controller = workspace.controllerToRead();
        AgentLink link = node.visit(controller)) {
      Scrubber scrubber = controller.fleet().scrubberOf(link);
      JournalPage page = link.journal(request);
      print(page, scrubber, workspace);
      while (follow && awaitMore(workspace)) {
        if (!page.getCursor().isEmpty()) {
          request =
              request.toBuilder()
                  .setAfterCursor(page.getCursor())
                  .setLines(Journals.MAX_LINES)
                  .build();
        }
        page = link.journal(request);
        if (page.getLinesCount() > 0) {
          print(page, scrubber, workspace);
        }
      }
    }
    return ExitCode.DONE;
  }

  private JournalRequest firstRequest() {
    JournalRequest request =
        JournalRequest.newBuilder()
            .setUnit(unit)
            .setLines(lines)
            .setSinceMillis(since.toMillis())
            .build();
    try {
      Journals.requireValid(request);
      return request;
    } catch (Failure failure) {
      throw new BadUsage(failure.problem(), failure.nextStep());
    }
  }

  private void print(JournalPage told, Scrubber scrubber, Workspace workspace) {
    JournalPage page =
        told.toBuilder()
            .clearLines()
            .addAllLines(told.getLinesList().stream().map(scrubber::scrub).toList())
            .build();
    if (page.getTruncated()) {
      workspace.err().line("Earlier lines are left out, as there is too much text.");
    }
    json.print(workspace.out(), () -> toJson(page), out -> page.getLinesList().forEach(out::line));
  }

  /** False once nobody reads any more. */
  private static boolean awaitMore(Workspace workspace) {
    try {
      Thread.sleep(FOLLOW_PERIOD.toMillis());
      return !workspace.out().writer().checkError();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static JsonObject toJson(JournalPage page) {
    JsonArray lines = new JsonArray();
    page.getLinesList().forEach(lines::add);
    JsonObject document = Json.document();
    document.add("lines", lines);
    document.addProperty("truncated", page.getTruncated());
    return document;
  }
}
