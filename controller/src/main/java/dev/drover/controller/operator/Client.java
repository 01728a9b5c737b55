package dev.drover.controller.operator;

import dev.drover.common.Failure;
import dev.drover.common.identity.Role;
import dev.drover.common.session.Dialer;
import dev.drover.common.session.Duplex;
import dev.drover.common.session.Refusals;
import dev.drover.common.session.SessionLost;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.ssh.Workstation;
import dev.drover.controller.terminal.Output;
import dev.drover.controller.terminal.Terminal;
import dev.drover.proto.FromOperator;
import dev.drover.proto.Invocation;
import dev.drover.proto.OperationsGrpc;
import dev.drover.proto.ToOperator;
import java.nio.file.Path;
import java.util.List;

/**
 * The operator's end: it has a server run a command, and lends that its terminal, its files and its
 * ssh.
 *
 * @param inputs reads what the manifest names on this machine
 * @param endsWithItsOutput whether to hang up, and so stop the command, once nobody reads it
 */
public record Client(
    Route route,
    Terminal terminal,
    Inputs inputs,
    Workstation workstation,
    boolean endsWithItsOutput) {
  /** Returns the command's exit code. */
  public int run(List<String> arguments, Path manifest, String user) {
    try (Dialer dialer = new Dialer(route.credentials(), 1);
        Duplex<ToOperator, FromOperator> call = open(dialer);
        SshErrands ssh = new SshErrands(call, workstation)) {
      Invocation.Builder invocation =
          Invocation.newBuilder()
              .setProtocol(Visitor.PROTOCOL)
              .addAllArguments(arguments)
              .setWorkingDirectory(inputs.operator().workingDirectory().toString())
              .setManifest(manifest.toString())
              .setUser(user)
              .setCanAsk(terminal.canAsk())
              .setOut(describe(terminal.out()))
              .setErr(describe(terminal.err()));
      tell(call, FromOperator.newBuilder().setInvocation(invocation).build());
      return attend(call, new Errands(call, terminal, inputs, ssh));
    }
  }

  private Duplex<ToOperator, FromOperator> open(Dialer dialer) {
    Duplex<ToOperator, FromOperator> call;
    try {
      call = dialer.connect(route.address()).open(OperationsGrpc.getRunMethod());
    } catch (Failure failure) {
      throw new Failure(
          failure.problem(),
          "check that drover serve runs there, and that the operator file is of its site",
          failure);
    }
    if (call.peer().role() != Role.CONTROLLER) {
      throw new Failure(route.address() + " is not this site's controller", "check the address");
    }
    return call;
  }

  private int attend(Duplex<ToOperator, FromOperator> call, Errands errands) {
    try {
      while (true) {
        ToOperator message = call.receive(Visitor.PATIENCE);
        switch (message.getBodyCase()) {
          case OUT -> terminal.out().raw(message.getOut());
          case ERR -> terminal.err().raw(message.getErr());
          case REFUSAL -> throw Refusals.failure(message.getRefusal());
          case EXIT_CODE -> {
            return message.getExitCode();
          }
          default -> tell(call, errands.run(message));
        }
        if (endsWithItsOutput && message.hasOut() && terminal.out().writer().checkError()) {
          return 1;
        }
      }
    } catch (SessionLost lost) {
      throw new Failure(
          lost.problem(), "see drover status; running the command again carries on", lost);
    }
  }

  private static void tell(Duplex<ToOperator, FromOperator> call, FromOperator message) {
    try {
      call.send(message);
    } catch (SessionLost lost) {
      // The server may have said why it hung up, and that is still to be read.
    }
  }

  private static Invocation.Stream.Builder describe(Output output) {
    return Invocation.Stream.newBuilder()
        .setTerminal(output.isTerminal())
        .setColour(output.colour());
  }
}
