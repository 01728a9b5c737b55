package dev.drover.controller.cli;

import dev.drover.common.Version;
import dev.drover.controller.operator.Route;
import dev.drover.controller.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code drover} command, and the options that all of its commands share. */
@Command(
    name = "drover",
    description = "Takes one YAML file from nothing to running, converged machines.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.VersionLine.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true)
public final class Main {
  private final Terminal terminal;
  private final Map<String, String> environment;
  private final List<String> arguments;

  /** Present while a server runs the command for someone. */
  private final Optional<Workspace> served;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "PATH",
      scope = ScopeType.INHERIT,
      description = "The manifest (default: drover.yaml).")
  private @Nullable Path manifest;

  @Option(
      names = "--state",
      paramLabel = "DIR|URL",
      scope = ScopeType.INHERIT,
      description =
          "The site's state: a folder or a PostgreSQL URL (default: $DROVER_STATE, the manifest's controller.state, or .drover beside it).")
  private @Nullable String state;

  @Option(
      names = "--controller",
      paramLabel = "HOST:PORT",
      scope = ScopeType.INHERIT,
      description = "A drover serve on another machine (default: $DROVER_CONTROLLER).")
  private @Nullable String controller;

  @Option(
      names = "--operator",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description =
          "Your file from drover operator add, for --controller (default: $DROVER_OPERATOR).")
  private @Nullable Path operator;

  @Option(names = "--debug", scope = ScopeType.INHERIT, description = "Show stack traces.")
  private boolean debug;

  private Main(
      Terminal terminal,
      Map<String, String> environment,
      List<String> arguments,
      Optional<Workspace> served) {
    this.arguments = arguments;
    this.served = served;
    this.terminal = terminal;
    this.environment = environment;
  }

  public static void main(String[] arguments) {
    // The parser would take five times as long as the rest.
    if (List.of(arguments).equals(List.of("--version"))) {
      System.out.println(VersionLine.text());
      return;
    }
    HeadStart.begin(List.of(arguments));
    System.exit(run(Terminal.ofProcess(System.getenv()), System.getenv(), arguments));
  }

  /** Runs one command, and returns its exit code. */
  public static int run(Terminal terminal, Map<String, String> environment, String... arguments) {
    return new Main(terminal, environment, List.of(arguments), Optional.empty()).execute();
  }

  /** Runs one command within a server. */
  static int run(Workspace served, List<String> arguments) {
    return new Main(served.terminal(), served.environment(), arguments, Optional.of(served))
        .execute();
  }

  /** Runs a parsed command here, or has the site's server run it. */
  int dispatch(DroverCommand command) throws IOException {
    if (served.isPresent()) {
      command.access().requireAllowedIn(served.get().seat());
      if (command.access() == Access.FULL) {
        served.get().seat().announce(command.name());
      }
      return command.run(served.get()).number();
    }
    Workspace workspace =
        Workspace.of(terminal, environment, Clock.systemUTC(), manifest, state, command.vault());
    ServerChoice choice = new ServerChoice(workspace, controller, operator);
    Optional<Route> route = choice.routeFor(command.access());
    int exitCode =
        route.isPresent()
            ? choice.send(route.get(), command, arguments)
            : command.run(workspace).number();
    return workspace.workstation().carryOutHandover().orElse(exitCode);
  }

  private int execute() {
    Errors errors = new Errors(terminal.err());
    return Subcommands.addNeeded(new CommandLine(this), arguments)
        .setOut(terminal.out().writer())
        .setErr(terminal.err().writer())
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(terminal.out().colour() ? Ansi.ON : Ansi.OFF))
        // `-e @FILE` names a file of variables, not one of arguments.
        .setExpandAtFiles(false)
        .registerConverter(Duration.class, new DurationConverter())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(errors::ofUsage)
        .setExecutionExceptionHandler((error, command, parsed) -> errors.of(error, debug))
        .execute(arguments.toArray(String[]::new));
  }

  static final class VersionLine implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {text()};
    }

    static String text() {
      return "drover " + Version.current();
    }
  }
}
