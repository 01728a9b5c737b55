package dev.drover.agent.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.net.HostAndPort;
import dev.drover.agent.facts.MachineFacts;
import dev.drover.agent.host.Host;
import dev.drover.agent.host.LinuxHost;
import dev.drover.agent.session.Agent;
import dev.drover.agent.store.Identity;
import dev.drover.agent.store.MachineMarks;
import dev.drover.common.Failure;
import dev.drover.common.Printable;
import dev.drover.common.Version;
import dev.drover.common.file.AtomicFiles;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = "Keep this machine in its state, and do what the controller asks.")
final class RunCommand implements Callable<Integer> {
  /** Where the installer leaves a join file. It is deleted once it has been taken in. */
  private static final String INSTALLED_JOIN_FILE = "join.pem";

  @Mixin private StateDirectory state = new StateDirectory();

  @Option(names = "--join", paramLabel = "FILE", description = "Join the site with this file.")
  private @Nullable Path joinFile;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      converter = AddressConverter.class,
      description = "Where to listen (default: everywhere, on the node's port).")
  private @Nullable HostAndPort listen;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path directory = AtomicFiles.createPrivateDirectory(state.path());
    Path file = directory.resolve("lock");
    // On a read-only disk the agent must still answer, and only a shared lock is to be had.
    boolean shared = Files.exists(file) && !Files.isWritable(file);
    try (FileChannel lock =
        shared ? FileChannel.open(file) : FileChannel.open(file, CREATE, WRITE)) {
      if (lock.tryLock(0, Long.MAX_VALUE, shared) == null) {
        throw new Failure(
            "another agent is running on " + directory,
            "stop it first: systemctl stop drover-agent");
      }
      takeInJoinFiles(directory);
      Identity identity = state.identity();
      stayInertIfCloned(identity);
      serve(directory, identity);
    }
    return 0;
  }

  /** A clone waits for the installer to restart it; if it ended, systemd would, over and over. */
  private static void stayInertIfCloned(Identity identity)
      throws IOException, InterruptedException {
    MachineMarks machine = MachineMarks.readOnceSettled(Path.of("/"), identity.marks());
    Optional<String> reason = identity.marks().whyInertOn(machine);
    if (reason.isPresent()) {
      log(Printable.of("inert: " + reason.get()));
      Thread.currentThread().join();
    }
    identity.tieTo(machine);
  }

  private void takeInJoinFiles(Path directory) throws IOException {
    Path installed = directory.resolve(INSTALLED_JOIN_FILE);
    if (Files.exists(installed)) {
      Identity.takeIn(installed, directory);
    }
    if (joinFile != null) {
      Identity.takeIn(joinFile, directory);
    }
    Files.deleteIfExists(installed);
  }

  private void serve(Path directory, Identity identity) throws InterruptedException {
    Host host = new LinuxHost();
    try (Agent agent =
        new Agent(
            host,
            directory,
            identity,
            new MachineFacts(host),
            address(identity.port()),
            RunCommand::log)) {
      agent.watch(Path.of("/"));
      int port = agent.start();
      log(
          "drover-agent %s listens on port %d as %s"
              .formatted(Version.current(), port, identity.credentials()));
      agent.awaitClose();
    }
  }

  /** systemd puts this in the journal. */
  private static void log(String line) {
    System.err.println(line);
  }

  private InetSocketAddress address(int ownPort) {
    if (listen == null) {
      return new InetSocketAddress(ownPort);
    }
    int port = listen.getPortOrDefault(ownPort);
    return listen.getHost().isEmpty()
        ? new InetSocketAddress(port)
        : new InetSocketAddress(listen.getHost(), port);
  }

  static final class AddressConverter implements ITypeConverter<HostAndPort> {
    @Override
    public HostAndPort convert(String text) {
      return HostAndPort.fromString(text);
    }
  }
}
