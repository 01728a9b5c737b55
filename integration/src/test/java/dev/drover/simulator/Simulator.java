package dev.drover.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;

/**
 * The fleet of the manifest in this folder, for a benchmark. It answers each line of its input with
 * one line, and ends with its input.
 */
public final class Simulator {
  private Simulator() {}

  public static void main(String[] arguments) throws IOException {
    try (SimulatedFleet fleet = new SimulatedFleet(Path.of("drover.yaml").toAbsolutePath());
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        System.out.println(answer(fleet, Splitter.on(' ').splitToList(line)));
      }
    }
  }

  private static long answer(SimulatedFleet fleet, List<String> words) throws IOException {
    return switch (words.get(0)) {
      case "pid" -> ProcessHandle.current().pid();
      case "start" -> fleet.start().served();
      case "served" -> fleet.served();
      case "dials" -> fleet.dials();
      case "runs" -> fleet.runs();
      case "holding" -> fleet.holding(words.get(1), words.get(2));
      default -> throw new IllegalArgumentException("no such question: " + words);
    };
  }
}
