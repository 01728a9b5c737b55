package dev.drover.controller.cli;

import dev.drover.controller.exec.Audience;
import dev.drover.controller.exec.ExecJson;
import dev.drover.controller.exec.ExecText;
import dev.drover.controller.exec.Execution;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.run.Controller;
import dev.drover.controller.terminal.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "exec",
    description = "Run a command as root on many nodes at once.",
    footer = {
      "%nCtrl-C stops it on every node. For example:",
      "  drover exec web -- systemctl is-active nginx",
      "  drover exec 'all,!db' -- 'df -h | sort -k5 | tail -1'"
    })
final class ExecCommand extends DroverCommand {
  private static final Duration LONGEST = Duration.ofDays(365);

  @Parameters(index = "0", paramLabel = "PATTERN", description = "Which nodes; `all` for all.")
  private String pattern;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "After --, a program and its arguments, or one text for `sh -c`.")
  private List<String> command = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Stop it on a node after this long (default: 10m).")
  private Duration timeout = Duration.ofMinutes(10);

  @Mixin private LimitOption limit;
  @Mixin private VariablesOption variables;
  @Mixin private JsonOption json;

  @Override
  boolean endsWithItsOutput() {
    return true;
  }

  @Override
  ExitCode run(Workspace workspace) throws IOException {
    requireSense();
    Site site = workspace.offlineSite(variables.values());
    List<SiteNode> nodes = select(site);
    List<String> names = nodes.stream().map(SiteNode::name).toList();
    Audience audience =
        json.isSet() ? new ExecJson(names) : new ExecText(workspace.terminal(), names);
    try (Controller controller = workspace.controllerToPlan()) {
      controller.state().site().requireName(site.name());
      Workspace.route(site, controller);
      boolean succeeded = new Execution(controller, command, timeout, audience).run(pattern, nodes);
      if (audience instanceof ExecJson gathered) {
        Json.print(workspace.out(), gathered.document());
      }
      return ExitCode.failedIf(!succeeded);
    }
  }

  private void requireSense() {
    if (timeout.isZero() || timeout.compareTo(LONGEST) > 0) {
      throw new BadUsage("the timeout is zero, or over a year", "give one such as 30s or 2h");
    }
    if (command.get(0).isBlank()) {
      throw new BadUsage("the command is empty", "write it after --");
    }
  }

  private List<SiteNode> select(Site site) {
    Set<SiteNode> limited = Set.copyOf(Workspace.select(site, limit.pattern()));
    List<SiteNode> nodes =
        Workspace.select(site, Optional.of(pattern)).stream().filter(limited::contains).toList();
    if (nodes.isEmpty()) {
      throw new BadUsage("--limit leaves none of `" + pattern + "`", "widen one of them");
    }
    return nodes;
  }
}
