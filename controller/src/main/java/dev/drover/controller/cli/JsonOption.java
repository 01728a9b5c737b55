package dev.drover.controller.cli;

import com.google.gson.JsonObject;
import dev.drover.controller.run.RunResult;
import dev.drover.controller.terminal.Json;
import dev.drover.controller.terminal.Output;
import dev.drover.controller.terminal.ResultJson;
import dev.drover.controller.terminal.ResultText;
import java.util.function.Consumer;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** Whether a command's result is for a program or for a person. */
final class JsonOption {
  @Option(names = "--json", description = "Print the result as JSON.")
  private boolean json;

  boolean isSet() {
    return json;
  }

  void print(Output out, Supplier<JsonObject> asJson, Consumer<Output> asText) {
    if (json) {
      Json.print(out, asJson.get());
    } else {
      asText.accept(out);
    }
  }

  void print(Output out, RunResult result) {
    if (json) {
      ResultJson.print(out, result);
    } else {
      new ResultText(out).print(result);
    }
  }
}
