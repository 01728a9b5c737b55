package dev.drover.controller.cli;

import static dev.drover.controller.terminal.Output.plain;
import static dev.drover.controller.terminal.Output.span;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.drover.common.Failure;
import dev.drover.controller.fleet.SideBySide;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.run.Controller;
import dev.drover.controller.run.Inspection;
import dev.drover.controller.terminal.Json;
import dev.drover.controller.terminal.Output;
import dev.drover.controller.terminal.Style;
import dev.drover.controller.terminal.Table;
import dev.drover.proto.Facts;
import dev.drover.proto.Probe;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "facts", description = "Show what nodes say of themselves, as templates see it.")
final class FactsCommand extends DroverCommand {
  @Mixin private NodesArgument nodes;
  @Mixin private JsonOption json;

  @Override
  Access access() {
    return Access.READ_ONLY;
  }

  @Override
  ExitCode run(Workspace workspace) throws IOException {
    Site site = nodes.site(workspace);
    List<SiteNode> chosen = nodes.select(site);
    try (Controller controller = workspace.controllerToRead()) {
      Inspection inspection = new Inspection(controller);
      List<Optional<JsonObject>> answers =
          SideBySide.map(chosen, node -> ask(inspection, site, node, workspace));
      JsonObject facts = new JsonObject();
      for (int i = 0; i < chosen.size(); i++) {
        String name = chosen.get(i).name();
        answers.get(i).ifPresent(answer -> facts.add(name, answer));
      }
      JsonObject document = Json.document();
      document.add("nodes", facts);
      json.print(workspace.out(), () -> document, out -> print(facts, out));
      return ExitCode.failedIf(facts.size() < chosen.size());
    }
  }

  private static Optional<JsonObject> ask(
      Inspection inspection, Site site, SiteNode node, Workspace workspace) {
    // A probe is a command from the caller's manifest, which runs as root.
    Function<Facts, Map<String, Probe>> probes =
        facts -> workspace.seat().isReadOnly() ? Map.of() : site.probes(node.name(), facts);
    try {
      return Optional.of(Json.of(inspection.facts(node, probes)));
    } catch (Failure failure) {
      workspace
          .err()
          .line(span(Style.RED, node.name() + ": "), plain(String.valueOf(failure.getMessage())));
      return Optional.empty();
    }
  }

  private static void print(JsonObject nodes, Output out) {
    for (String node : nodes.keySet()) {
      out.line(span(Style.BOLD, node));
      Table table = new Table();
      flatten("  facts", nodes.get(node), table);
      table.print(out);
    }
  }

  private static void flatten(String path, JsonElement value, Table table) {
    if (value instanceof JsonObject object) {
      object.asMap().forEach((key, inner) -> flatten(path + "." + key, inner, table));
    } else {
      table.row(path, value.isJsonPrimitive() ? value.getAsString() : value.toString());
    }
  }
}
