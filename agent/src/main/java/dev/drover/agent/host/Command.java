package dev.drover.agent.host;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A program to run, with no shell between. It starts in {@code /}, with only {@code PATH}, {@code
 * HOME}, {@code LC_ALL=C.UTF-8} and what {@code environment} adds.
 *
 * @param changes whether it may change the machine; a plan runs no such command
 * @param onStart hears of the process of one that does, and must not fail
 */
public record Command(
    List<String> arguments,
    boolean changes,
    Map<String, String> environment,
    ByteString input,
    Optional<String> user,
    Duration timeout,
    Consumer<RunningCommand> onStart) {

  /** A command that only looks. It has two minutes. */
  public static Command query(List<String> arguments) {
    return of(arguments, false, Duration.ofMinutes(2));
  }

  public static Command query(String... arguments) {
    return query(List.of(arguments));
  }

  /** A command that changes the machine. It has ten minutes. */
  public static Command change(List<String> arguments) {
    return of(arguments, true, Duration.ofMinutes(10));
  }

  public static Command change(String... arguments) {
    return change(List.of(arguments));
  }

  private static Command of(List<String> arguments, boolean changes, Duration timeout) {
    return new Command(
        List.copyOf(arguments),
        changes,
        Map.of(),
        ByteString.EMPTY,
        Optional.empty(),
        timeout,
        process -> {});
  }

  public Command withEnvironment(Map<String, String> added) {
    Map<String, String> merged = new TreeMap<>(environment);
    merged.putAll(added);
    return new Command(arguments, changes, merged, input, user, timeout, onStart);
  }

  public Command withInput(ByteString input) {
    return new Command(arguments, changes, environment, input, user, timeout, onStart);
  }

  public Command asUser(String user) {
    return new Command(arguments, changes, environment, input, Optional.of(user), timeout, onStart);
  }

  public Command withTimeout(Duration timeout) {
    return new Command(arguments, changes, environment, input, user, timeout, onStart);
  }

  public Command whenStarted(Consumer<RunningCommand> onStart) {
    return new Command(arguments, changes, environment, input, user, timeout, onStart);
  }

  /** The start of the command line, for messages. */
  @Override
  public String toString() {
    String line = String.join(" ", arguments);
    return line.length() <= 120 ? line : line.substring(0, 120) + "...";
  }
}
