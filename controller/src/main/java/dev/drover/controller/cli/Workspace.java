package dev.drover.controller.cli;

import static java.util.stream.Collectors.toMap;

import dev.drover.common.Failure;
import dev.drover.common.file.FileErrors;
import dev.drover.controller.adopt.LocalAgent;
import dev.drover.controller.boot.Shelf;
import dev.drover.controller.download.Downloads;
import dev.drover.controller.download.Progress;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.input.OperatorFiles;
import dev.drover.controller.input.World;
import dev.drover.controller.machine.Machines;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.operator.Visitor;
import dev.drover.controller.progress.Monitor;
import dev.drover.controller.provider.MachineFailure;
import dev.drover.controller.provider.Owner;
import dev.drover.controller.provider.Selection;
import dev.drover.controller.provider.Supplies;
import dev.drover.controller.provider.pxe.Netboot;
import dev.drover.controller.run.Controller;
import dev.drover.controller.run.Seat;
import dev.drover.controller.secret.VaultPasswords;
import dev.drover.controller.seed.AgentBundles;
import dev.drover.controller.serve.Commands;
import dev.drover.controller.ssh.ThisWorkstation;
import dev.drover.controller.ssh.Workstation;
import dev.drover.controller.state.StateLocation;
import dev.drover.controller.terminal.LiveProgress;
import dev.drover.controller.terminal.Output;
import dev.drover.controller.terminal.ProgressLog;
import dev.drover.controller.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a command runs: the user's terminal and files, the manifest and the site's state. In a
 * server, the terminal, the files, the workstation and the manifest are the operator's, and the
 * rest is its own.
 */
record Workspace(
    Terminal terminal,
    Map<String, String> environment,
    Clock clock,
    Path manifest,
    StateChoice stateChoice,
    OperatorFiles files,
    VaultPasswords vault,
    Workstation workstation,
    Seat seat) {
  static final String MANIFEST = "drover.yaml";

  static Workspace of(
      Terminal terminal,
      Map<String, String> environment,
      Clock clock,
      @Nullable Path file,
      @Nullable String state,
      VaultOption vault) {
    Path named = Objects.requireNonNullElse(file, Path.of(MANIFEST));
    Path manifest = Files.isDirectory(named) ? named.resolve(MANIFEST) : named;
    String location = state != null ? state : environment.getOrDefault("DROVER_STATE", "");
    StateChoice choice = new StateChoice(location, manifest, environment);
    Seat seat = new Embedded(choice, clock, userOf(environment));
    Workstation workstation =
        new ThisWorkstation(
            AgentBundles.installed()::forArchitecture, environment, terminal.canAsk());
    return new Workspace(
        terminal,
        environment,
        clock,
        manifest,
        choice,
        OperatorFiles.here(),
        vault.passwords(environment),
        workstation,
        seat);
  }

  /** Only for a command that never runs in a server. */
  StateLocation state() {
    return stateChoice.location();
  }

  static String userOf(Map<String, String> environment) {
    return environment.getOrDefault("SUDO_USER", System.getProperty("user.name"));
  }

  Output out() {
    return terminal.out();
  }

  Output err() {
    return terminal.err();
  }

  /** Where a new site's manifest goes: into a folder, if the user names one. */
  Path manifestIn(@Nullable Path folder) {
    return folder == null ? manifest : folder.resolve(MANIFEST);
  }

  boolean hasManifest() {
    try {
      return files.exists(manifest);
    } catch (IOException e) {
      throw FileErrors.explain(e);
    }
  }

  /** Checked before any state is made, so that a command in the wrong folder leaves nothing. */
  void requireManifest() {
    if (!hasManifest()) {
      throw new BadUsage(
          "there is no " + manifest, "start a site with drover init, or name a manifest with -f");
    }
  }

  /** The manifest, with no secret read and nothing fetched. */
  Site offlineSite(List<String> extraVars) {
    requireManifest();
    return Site.load(manifest, extraVars, Inputs.offline(files, vault));
  }

  /** The controller of a command that changes the site, which only one may do at a time. */
  Controller controllerToChange() throws IOException {
    return controller(Seat.Use.CHANGE);
  }

  /** The controller of a command that goes on beside a writer, and adds only what stands alone. */
  Controller controllerToPlan() throws IOException {
    return controller(Seat.Use.PLAN);
  }

  /** The controller of a command that only looks. Where there is no state, none is made. */
  Controller controllerToRead() throws IOException {
    return controller(Seat.Use.READ);
  }

  World world(Controller controller) {
    Monitor monitor = controller.monitor();
    return new World(
        environment,
        controller.state().inputs(),
        controller.state().inputs(),
        downloads(),
        stateChoice.directory(),
        url -> download(url.replaceAll("[^?#]*/|[?#].*", ""), monitor),
        monitor::notice,
        files,
        vault);
  }

  /** For answering a server's questions, which keeps what is generated or pinned itself. */
  World worldOfOperator() {
    return World.ofOperator(environment, downloads(), cacheDirectory(), vault);
  }

  /** Where a server runs a command for someone. */
  Workspace lentTo(Commands.Caller caller) {
    return new Workspace(
        caller.terminal(),
        environment,
        clock,
        caller.manifest(),
        stateChoice,
        caller.files(),
        vault,
        Visitor.workstationWith(caller.files()).orElse(workstation),
        caller.seat());
  }

  /** The site's machines. From now on, the controller reaches their agents as the site says. */
  Machines machines(Site site, Controller controller) {
    route(site, controller);
    Machines machines =
        new Machines(
            new Supplies(
                site,
                new Owner(site.name(), controller.fleet()::fingerprint),
                downloads(),
                AgentBundles.installed()),
            new Netboot(
                controller.state(),
                new Shelf(stateChoice.directory()),
                clock,
                seat::listenForBoots),
            controller.state().site().providers());
    machines.alsoPlan(
        new LocalAgent(controller, site, machines, workstation, () -> establish(site, controller))
            ::plan);
    return machines;
  }

  /** Has the controller reach nodes through the jump hosts that the manifest now names. */
  static void route(Site site, Controller controller) {
    controller
        .fleet()
        .route(
            site.nodes().stream()
                .collect(toMap(SiteNode::name, node -> node.settings().getJump())));
  }

  /** Gives the site an authority, unless it has one. */
  void establish(Site site, Controller controller) {
    controller.state().site().requireName(site.name());
    if (controller.fleet().fingerprint().isPresent()) {
      return;
    }
    // Machines that carry this site's mark mean that its state is lost, not that it is new.
    try (Machines machines = machines(site, controller)) {
      List<SiteNode> made =
          site.nodes().stream().filter(node -> node.provider().isPresent()).toList();
      List<MachineFailure> failures =
          machines.planDestroy(new Selection(made, /* wholeSite= */ false)).failures();
      if (!failures.isEmpty()) {
        throw failures.get(0).failure();
      }
    }
    controller.fleet().establish(site.name());
  }

  Path agentBundles() {
    return AgentBundles.installed().directory();
  }

  /** The nodes that a pattern chooses; with no pattern, all. */
  static List<SiteNode> select(Site site, Optional<String> pattern) {
    try {
      return pattern.map(site::select).orElseGet(site::nodes);
    } catch (Failure failure) {
      throw new BadUsage(failure.problem(), failure.nextStep());
    }
  }

  static SiteNode selectOne(Site site, String name) {
    List<SiteNode> nodes = select(site, Optional.of(name));
    if (nodes.size() != 1) {
      throw new BadUsage("'%s' matches %d nodes".formatted(name, nodes.size()), "name one node");
    }
    return nodes.get(0);
  }

  private Controller controller(Seat.Use use) throws IOException {
    Controller controller =
        seat.open(
            use, err().isTerminal() ? new LiveProgress(err(), clock) : new ProgressLog(err()));
    controller.fleet().tunnelWith(workstation.newTunnels());
    return controller;
  }

  private static Progress download(String name, Monitor monitor) {
    return (bytes, total) -> {
      monitor.transferred(name, bytes, total);
      if (bytes >= total.orElse(0)) {
        monitor.finished(name);
      }
    };
  }

  private Downloads downloads() {
    return new Downloads(cacheDirectory(), environment);
  }

  private Path cacheDirectory() {
    String cache = environment.getOrDefault("XDG_CACHE_HOME", "");
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    return cache.isEmpty() ? Path.of(home, ".cache", "drover") : Path.of(cache, "drover");
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return manifest.toString();
  }
}
