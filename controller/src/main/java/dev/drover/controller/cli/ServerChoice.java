package dev.drover.controller.cli;

import com.google.common.net.HostAndPort;
import dev.drover.common.session.Session;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.operator.Client;
import dev.drover.controller.operator.Doorplate;
import dev.drover.controller.operator.OperatorFile;
import dev.drover.controller.operator.Route;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which server runs a command: one that is named, or else one that has the state's folder. */
record ServerChoice(Workspace workspace, @Nullable String controller, @Nullable Path operator) {
  /** Empty if the command runs in this process. */
  Optional<Route> routeFor(Access access) throws IOException {
    String named = Objects.requireNonNullElse(controller, variable("DROVER_CONTROLLER"));
    return switch (access) {
      case LOCAL -> Optional.empty();
      case BESIDE_STATE -> {
        if (!named.isEmpty()) {
          throw new BadUsage(
              "this command needs the state itself",
              "run it on the server's machine, with no --controller or DROVER_CONTROLLER");
        }
        yield Optional.empty();
      }
      case READ_ONLY, FULL -> named.isEmpty() ? nearby() : Optional.of(elsewhere(named));
    };
  }

  /** Returns the command's exit code. */
  int send(Route route, DroverCommand command, List<String> arguments) throws IOException {
    try (Inputs inputs = Inputs.live(workspace.worldOfOperator())) {
      return new Client(
              route,
              workspace.terminal(),
              inputs,
              workspace.workstation(),
              command.endsWithItsOutput())
          .run(arguments, workspace.manifest(), Workspace.userOf(workspace.environment()));
    }
  }

  private Optional<Route> nearby() throws IOException {
    StateChoice choice = workspace.stateChoice();
    return Doorplate.in(choice.directory(), choice.namedDatabase());
  }

  private Route elsewhere(String address) throws IOException {
    if (!workspace.stateChoice().option().isEmpty()) {
      throw new BadUsage(
          "a server has its own state",
          "give --controller or --state, and unset the other's variable");
    }
    return new Route(address(address), OperatorFile.read(operatorFile()));
  }

  private Path operatorFile() {
    if (operator != null) {
      return operator;
    }
    if (variable("DROVER_OPERATOR").isEmpty()) {
      throw new BadUsage(
          "a server lets in only its operators",
          "give --operator the file that drover operator add NAME -o FILE writes there");
    }
    return Path.of(variable("DROVER_OPERATOR"));
  }

  private String variable(String name) {
    return workspace.environment().getOrDefault(name, "");
  }

  private static HostAndPort address(String text) {
    try {
      return HostAndPort.fromString(text).withDefaultPort(Session.SERVER_PORT);
    } catch (IllegalArgumentException e) {
      throw new BadUsage(
          "the controller's address is not HOST:PORT", "write it like drover.example.org:7444");
    }
  }
}
