package dev.drover.controller.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpServer;
import dev.drover.compatibility.Listing;
import dev.drover.controller.TestPorts;
import dev.drover.controller.cli.TestSite.Ran;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.manifest.Knowledge;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.state.State;
import dev.drover.proto.Report;
import dev.drover.proto.StoredSettings;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What users' scripts and manifests depend on. */
final class Surface {
  private static final List<String> WITH_JSON =
      List.of(
          "validate",
          "show n1",
          "inventory",
          "history",
          "report n1",
          "operator list",
          "facts n1",
          "status n1",
          "exec n1 -- true",
          "plan -l n1 -e greeting=other --exit-code",
          "apply -l n1 -e greeting=other --yes",
          "rollback -l n1 --yes");

  private Surface() {}

  /** Every command of both programs, with its options. What it requires may not grow. */
  static Listing commands() {
    Listing listing = new Listing();
    addCommand(Subcommands.addAll(new CommandLine(Main.class)).getCommandSpec(), listing);
    addCommand(new CommandLine(dev.drover.agent.cli.Main.class).getCommandSpec(), listing);
    Stream.of(ExitCode.values()).forEach(code -> listing.add("exit %s %d", code, code.number()));
    return listing;
  }

  /** Exit codes, the keys of each JSON document, routes and metrics. It changes the site. */
  static Listing outputs(FrozenSite site) throws IOException {
    Listing listing = new Listing();
    for (String line : WITH_JSON) {
      Ran ran =
          site.drover(
              line.contains(" -- ") ? line.replace(" -- ", " --json -- ") : line + " --json");
      assertThat(ran.out()).as("%s: %s", line, ran.err()).startsWith("{");
      listing.add("%s: exits with %d", line, ran.exitCode());
      listing.addShape(line.replaceFirst(" (n1|-).*", "") + " ", ran.json());
    }
    addServed(site, listing);
    return listing;
  }

  /** What the site's manifests compile to, with no facts and no secrets. */
  static Listing meaning(Path folder) throws IOException {
    Listing listing = new Listing();
    for (String manifest : List.of("drover.yaml", "machines.yaml")) {
      try (Inputs inputs = Inputs.offline()) {
        Site site = Site.load(folder.resolve(manifest), List.of("port=1"), inputs);
        site.validate();
        listing.addValues(site.name(), site.definition());
        for (SiteNode node : site.nodes()) {
          listing.addValues(node.name(), node.settings());
          Knowledge nothing = new Knowledge(Optional.empty(), Map.of());
          listing.addValues(node.name() + " state", site.compile(node.name(), nothing).state());
        }
      }
    }
    Listing anywhere = new Listing();
    listing.lines().forEach(line -> anywhere.add("%s", line.replace(folder.toString(), ".")));
    return anywhere;
  }

  private static void addCommand(CommandSpec command, Listing listing) {
    String name = command.qualifiedName();
    listing.add(
        "%s requires %s",
        name,
        command.args().stream().filter(ArgSpec::required).map(Surface::nameOf).sorted().toList());
    for (ArgSpec argument : command.args()) {
      List<String> spellings =
          argument instanceof OptionSpec option
              ? List.of(option.names())
              : List.of(nameOf(argument));
      if (!argument.inherited()) {
        String often = argument.isMultiValue() ? "repeatedly" : "";
        spellings.forEach(
            each -> listing.add("%s %s takes %s %s", name, each, argument.arity(), often));
      }
    }
    command.subcommands().values().forEach(below -> addCommand(below.getCommandSpec(), listing));
  }

  private static String nameOf(ArgSpec argument) {
    return argument instanceof OptionSpec option
        ? option.longestName()
        : "argument " + ((CommandLine.Model.PositionalParamSpec) argument).index();
  }

  /** A run is made to have failed, so that the webhook has news. */
  private static void addServed(FrozenSite site, Listing listing) throws IOException {
    CompletableFuture<String> posted = new CompletableFuture<>();
    HttpServer hook =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    hook.createContext(
        "/",
        exchange -> {
          posted.complete(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    try (State state = site.open()) {
      StoredSettings.Builder settings = state.settings().read().toBuilder();
      settings.getControllerBuilder().addNotify("http://127.0.0.1:" + hook.getAddress().getPort());
      state.settings().save(settings.build());
      Report last = state.reports().last("n1").orElseThrow();
      state.reports().add("n1", last.toBuilder().setRunId("failed").setError("it broke").build());
    }
    hook.start();
    int web = TestPorts.reserve();
    String serve = "serve --listen 127.0.0.1:%d --web 127.0.0.1:%d";
    try (TestCommand server = site.command(serve.formatted(TestPorts.reserve(), web)).start()) {
      server.awaitOutput("serving on port");
      addRoutes("http://127.0.0.1:" + web, listing);
      listing.addShape(
          "webhook ", JsonParser.parseString(posted.orTimeout(1, TimeUnit.MINUTES).join()));
    } finally {
      hook.stop(0);
    }
  }

  private static void addRoutes(String base, Listing listing) throws IOException {
    for (String route : List.of("/", "/fleet.json", "/nodes/n1.json", "/metrics")) {
      URLConnection page = URI.create(base + route).toURL().openConnection();
      try (InputStream in = page.getInputStream()) {
        String body = new String(in.readAllBytes(), UTF_8);
        listing.add("GET %s gives %s", route, page.getContentType().replaceFirst(";.*", ""));
        if (route.endsWith(".json")) {
          listing.addShape("GET " + route + " ", JsonParser.parseString(body));
        }
        body.lines()
            .filter(line -> line.startsWith("drover_"))
            .forEach(
                sample -> listing.add("metric %s", sample.replaceAll("=\"[^\"]*\"| \\S+$", "")));
      }
    }
  }
}
