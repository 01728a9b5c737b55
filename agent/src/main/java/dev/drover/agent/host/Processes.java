package dev.drover.agent.host;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs commands, each in a session of its own, so that all it starts can be ended with it. */
final class Processes {
  private static final String PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  /** A daemon that the command started may keep its output open for ever. */
  private static final Duration OUTPUT_GRACE = Duration.ofSeconds(2);

  private Processes() {}

  static Outcome run(Command command, Consumer<String> lines) {
    Process process = start(command);
    Capture stdout = new Capture(process.getInputStream(), lines);
    Capture stderr = new Capture(process.getErrorStream(), lines);
    List<Thread> readers = List.of(background(stdout), background(stderr));
    background(() -> feed(process, command.input()));
    if (command.changes()) {
      RunningCommand.of(process, command.timeout()).ifPresent(command.onStart());
    }
    awaitExit(process, command);
    readers.forEach(reader -> Uninterruptibles.joinUninterruptibly(reader, OUTPUT_GRACE));
    return new Outcome(
        command, process.exitValue(), stdout.finish(), stderr.finish(), stdout.isTruncated());
  }

  static Started begin(Command command) {
    Process process = start(command);
    feed(process, ByteString.EMPTY);
    return new StartedProcess(process);
  }

  static void kill(ProcessHandle process) {
    // The group holds orphans; the descendants hold those that made a session of their own.
    List<ProcessHandle> descendants = process.descendants().toList();
    Libc.kill(-Math.toIntExact(process.pid()), Libc.SIGKILL);
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private static Process start(Command command) {
    List<String> arguments = new ArrayList<>(List.of("setsid", "--"));
    command.user().ifPresent(user -> arguments.addAll(List.of("runuser", "-u", user, "--")));
    arguments.addAll(command.arguments());
    ProcessBuilder builder = new ProcessBuilder(arguments).directory(new File("/"));
    Map<String, String> environment = builder.environment();
    environment.clear();
    environment.putAll(Map.of("PATH", PATH, "HOME", "/root", "LC_ALL", "C.UTF-8"));
    try {
      environment.putAll(command.environment());
      return builder.start();
    } catch (IOException | IllegalArgumentException e) {
      throw new HostFailure(
          "cannot start `" + command + "`: " + e.getMessage(),
          "a command could not be started",
          "check its arguments and environment",
          e);
    }
  }

  private static void awaitExit(Process process, Command command) {
    String reason;
    try {
      if (process.waitFor(command.timeout().toMillis(), MILLISECONDS)) {
        return;
      }
      reason = "it was killed after " + command.timeout().toMillis() / 1000.0 + " s";
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      reason = "the agent is stopping";
    }
    kill(process.toHandle());
    throw new HostFailure(
        "finish `" + command + "`", reason, "find out what it waits for, or give it more time");
  }

  private static void feed(Process process, ByteString input) {
    try (OutputStream in = process.getOutputStream()) {
      input.writeTo(in);
    } catch (IOException ignored) {
      // A command need not read its input; its status says whether it worked.
    }
  }

  private static Thread background(Runnable task) {
    Thread thread = new Thread(task, "command-io");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
