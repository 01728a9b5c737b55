package dev.drover.controller.adopt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.drover.common.Failure;
import dev.drover.common.session.Refusals;
import dev.drover.controller.adopt.Outcome.Status;
import dev.drover.controller.download.Downloads;
import dev.drover.controller.fleet.Fleet;
import dev.drover.controller.fleet.TestNode;
import dev.drover.controller.input.Inputs;
import dev.drover.controller.input.OperatorFiles;
import dev.drover.controller.machine.Machines;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.provider.Check;
import dev.drover.controller.provider.Owner;
import dev.drover.controller.provider.Supplies;
import dev.drover.controller.provider.libvirt.Libvirt;
import dev.drover.controller.run.Applier;
import dev.drover.controller.run.Choice;
import dev.drover.controller.run.Controller;
import dev.drover.controller.run.Intent;
import dev.drover.controller.run.ManifestIntent;
import dev.drover.controller.run.Plan;
import dev.drover.controller.run.Planner;
import dev.drover.controller.run.Provisioning;
import dev.drover.controller.run.RunResult;
import dev.drover.controller.run.Tags;
import dev.drover.controller.run.Timeouts;
import dev.drover.controller.seed.AgentBundles;
import dev.drover.controller.ssh.Tunnels;
import dev.drover.controller.ssh.Workstation;
import dev.drover.controller.state.State;
import dev.drover.controller.state.StateLocation;
import dev.drover.controller.terminal.Output;
import dev.drover.controller.terminal.ProgressLog;
import dev.drover.proto.Handover;
import dev.drover.proto.Installation;
import dev.drover.proto.Login;
import dev.drover.proto.Survey;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What adoption decides. No installer runs: the lab has the tests with ssh and sudo. */
class AdoptionTest {
  private static final Survey BLANK = Survey.newBuilder().setArchitecture("x86_64").build();
  private static final Adoption.Terms USUAL = new Adoption.Terms(false, Adoption.DEFAULT_PATIENCE);

  @TempDir Path directory;

  private final FakeWorkstation workstation = new FakeWorkstation();
  private Inputs inputs;
  private TestNode machine;
  private Controller controller;
  private String nodeKeys;

  @BeforeEach
  void openState() throws IOException {
    machine = new TestNode(directory.resolve("n1"));
    nodeKeys = "address: 127.0.0.1, port: " + machine.endpoint().getPort();
    State state =
        State.openToChange(
            new StateLocation(directory.resolve("state"), Optional.empty(), Map.of()));
    Clock clock = Clock.systemUTC();
    Output nowhere = new Output(new PrintWriter(Writer.nullWriter()), false, false);
    controller =
        new Controller(
            state, new Fleet(state, clock), clock, new ProgressLog(nowhere), "ann", state::close);
  }

  @AfterEach
  void closeState() throws IOException {
    machine.close();
    controller.close();
  }

  @Test
  void aNodeIsInstalledOnceAndAgainOnlyWhenItsAgentIsOfNoUse() throws IOException {
    assertThat(adopt(false).status()).isEqualTo(Status.ADOPTED);
    assertThat(adopt(false).status()).isEqualTo(Status.UNCHANGED);
    assertThat(workstation.installed).isEqualTo(1);

    workstation.findsHolder("test", "n1");
    controller.state().nodes().revoke("n1");

    assertThat(adopt(false).status()).isEqualTo(Status.ADOPTED);
    assertThat(workstation.installed).isEqualTo(2);
  }

  @Test
  void anotherNodesMachineIsTakenOnlyWhenThatIsAskedFor() throws IOException {
    workstation.findsHolder("test", "n2");
    assertRefused("the machine is already n2 of the site test");
    workstation.findsHolder("other", "n1");
    assertRefused("the machine is already n1 of the site other");

    assertThat(adopt(true).status()).isEqualTo(Status.ADOPTED);
  }

  @Test
  void aLostStateIsNotReplacedByANewAuthority() throws IOException {
    workstation.findsHolder("test", "n1");

    assertRefused("this state does not know it");
  }

  @Test
  void aStateThatWasStartedAfreshDoesNotTakeAMachineByItsName() throws IOException {
    workstation.findsHolder("test", "n1");
    establish();
    Provisioning.invite(controller.fleet(), load("nodes: {n1: {%s}}".formatted(nodeKeys)), "n1");

    assertThat(adopt(false).failure().orElseThrow()).hasMessageContaining("drover state import");
    assertThat(workstation.installed).isZero();
  }

  @Test
  void aLostStateGetsNoNewAuthorityForTheSakeOfANewNode() throws IOException {
    workstation.findsHolder("test", "n1");
    Site site = load("nodes: {n0: {address: 127.0.0.1, port: 1}, n1: {%s}}".formatted(nodeKeys));

    try (Machines machines = machinesOf(site)) {
      assertThat(adopt(site, machines, USUAL).get(0).failure().orElseThrow())
          .hasMessageContaining("n1 is enrolled in the site test already");
    }
    assertThat(controller.fleet().fingerprint()).isEmpty();
  }

  @Test
  void aMachineWhoseAgentWasRemovedIsTakenOnlyForANodeThatTheStateKnows() throws IOException {
    workstation.survey.setHolder(Survey.Holder.getDefaultInstance());
    assertRefused("whose agent is removed or broken");

    adopt(true);
    machine.close();

    assertThat(adopt(false).status()).isEqualTo(Status.ADOPTED);
  }

  @Test
  void anApplyGivesTheMachineAtHandItsAgent() throws IOException {
    assertThat(applyToTheMachineAtHand().hasFailed()).isFalse();

    assertThat(workstation.installed).isEqualTo(1);
  }

  @Test
  void anApplyToTheMachineAtHandLeavesALostStateEmpty() throws IOException {
    workstation.findsHolder("test", "n1");

    assertThat(applyToTheMachineAtHand().nodes().get(0).failure().orElseThrow())
        .hasMessageContaining("drover state import");

    assertThat(controller.fleet().fingerprint()).isEmpty();
  }

  @Test
  void aVmThatAnotherToolMadeBecomesTheSites() throws IOException {
    Site site = withTheirVm(nodeKeys);
    try (Machines machines = machinesOf(site)) {
      assertThat(adopt(site, machines, USUAL).get(0).status()).isEqualTo(Status.ADOPTED);

      assertThat(machines.controls(site.node("n1"))).isPresent();
    }
  }

  @Test
  void aVmThatHasJoinedByFileBecomesTheSitesWithNoLogin() throws IOException {
    Site site = withTheirVm(nodeKeys);
    establish();
    machine.join(Provisioning.invite(controller.fleet(), site, "n1"));
    try (Machines machines = machinesOf(site)) {
      adopt(site, machines, USUAL);

      assertThat(machines.controls(site.node("n1"))).isPresent();
      assertThat(workstation.hosts).isEmpty();
    }
  }

  @Test
  void aVmIsSoughtWhereItsProviderSeesItAndStaysTheirsIfThatFails() throws IOException {
    Site site = withTheirVm("");
    workstation.survey.setRefusal(Refusals.of(new Failure("cannot log in", "try by hand")));
    try (Machines machines = machinesOf(site)) {
      assertThat(adopt(site, machines, USUAL).get(0).status()).isEqualTo(Status.FAILED);

      assertThat(workstation.hosts)
          .containsExactly(machines.addressToAdopt(site.node("n1")).orElseThrow());
      assertThatThrownBy(() -> machines.controls(site.node("n1")))
          .hasMessageContaining("this site has no VM for n1");
    }
  }

  @Test
  void whereANodeLastAnsweredIsAskedForItsAgentButNeverLoggedInTo() throws IOException {
    adopt(false);
    workstation.hosts.clear();
    Site site = load("controller: {addresses: ['127.0.0.1:1']}\nnodes: {n1: {}}");
    try (Machines machines = machinesOf(site)) {
      assertThat(adopt(site, machines, USUAL).get(0).status()).isEqualTo(Status.UNCHANGED);

      machine.close();
      workstation.survey.setRefusal(Refusals.of(new Failure("cannot log in", "try by hand")));
      adopt(site, machines, USUAL);
    }
    assertThat(workstation.hosts).containsExactly("n1");
  }

  @Test
  void aNodeThatCouldNeverBeReachedIsRefused() throws IOException {
    nodeKeys = "";
    assertRefused("no address is known for n1");
    nodeKeys = "local: true";
    assertRefused("the server is on another");
  }

  @Test
  void anEarlierAgentThatStillAnswersIsNotTakenForTheNewOne() throws IOException {
    adopt(false);
    machine.close();
    workstation.restartsTheEarlierAgent = true;

    assertThat(adopt(false, Duration.ZERO).failure().orElseThrow())
        .hasMessageContaining("the earlier one still answers");
  }

  private void assertRefused(String cause) throws IOException {
    assertThat(adopt(false).failure().orElseThrow()).hasMessageContaining(cause);
    assertThat(workstation.installed).isZero();
    assertThat(controller.fleet().fingerprint()).isEmpty();
  }

  private Outcome adopt(boolean takeOver) throws IOException {
    return adopt(takeOver, Adoption.DEFAULT_PATIENCE);
  }

  private Outcome adopt(boolean takeOver, Duration patience) throws IOException {
    Site site = load("nodes: {n1: {%s}}".formatted(nodeKeys));
    try (Machines machines = machinesOf(site)) {
      return adopt(site, machines, new Adoption.Terms(takeOver, patience)).get(0);
    }
  }

  private List<Outcome> adopt(Site site, Machines machines, Adoption.Terms terms) {
    return new Adoption(controller, site, machines, workstation, terms)
        .of(site.nodes(), this::establish);
  }

  private RunResult applyToTheMachineAtHand() throws IOException {
    workstation.isElsewhere = false;
    Site site =
        load("nodes: {n1: {local: true, port: %d}}".formatted(machine.endpoint().getPort()));
    try (Machines machines = machinesOf(site)) {
      machines.alsoPlan(
          new LocalAgent(controller, site, machines, workstation, this::establish)::plan);
      Choice all = new Choice(Optional.empty(), new Tags(List.of(), List.of()));
      Intent intent =
          new ManifestIntent(controller, site, inputs, machines, site.nodes(), all, Timeouts.USUAL);
      Plan plan = new Planner(controller, intent, Planner.Purpose.APPLY, false).plan();
      assertThat(plan.result().nodes().get(0).note()).isEqualTo("its agent is to be installed");
      return new Applier(controller, intent, false).apply(plan);
    }
  }

  /** A site whose hypervisor is libvirt's test driver, on which somebody else's n1 runs. */
  private Site withTheirVm(String keys) throws IOException {
    boolean installed =
        Libvirt.check("test:///default", "default", List.of()).get(0).status() == Check.Status.OK;
    assumeTrue(installed || System.getenv("CI") != null, "libvirt0 is not installed");
    Path hypervisor =
        Files.writeString(
            directory.resolve("hypervisor.xml"),
            """
            <node><domain type='test'><name>n1</name><memory>65536</memory><os><type>hvm</type></os>
              <devices><interface type='bridge'><source bridge='br0'/></interface></devices>
            </domain></node>
            """);
    return load(
        """
        providers: {rack: {libvirt: 'test://%s'}}
        images: {debian: {source: debian.qcow2}}
        nodes: {n1: {vm: {image: debian}, %s}}
        """
            .formatted(hypervisor, keys));
  }

  private Site load(String keys) throws IOException {
    Path manifest =
        Files.writeString(directory.resolve("drover.yaml"), "version: 1\nname: test\n" + keys);
    inputs = Inputs.offline(OperatorFiles.here());
    return Site.load(manifest, List.of(), inputs);
  }

  private Machines machinesOf(Site site) {
    Owner owner = new Owner("test", controller.fleet()::fingerprint);
    return new Machines(
        new Supplies(site, owner, new Downloads(directory, Map.of()), new AgentBundles(directory)),
        null,
        Set.of());
  }

  private void establish() {
    controller.fleet().establish("test");
  }

  private final class FakeWorkstation implements Workstation {
    /** What is found on n1. Any other machine is blank. */
    final Survey.Builder survey = BLANK.toBuilder();

    final List<String> hosts = new ArrayList<>();
    boolean isElsewhere = true;
    int installed;
    boolean restartsTheEarlierAgent;

    void findsHolder(String site, String node) {
      survey.getHolderBuilder().setSite(site).setNode(node).setEnrolled(true);
      controller.fleet().fingerprint().ifPresent(survey.getHolderBuilder()::addAuthorities);
    }

    @Override
    public boolean isElsewhere() {
      return isElsewhere;
    }

    @Override
    public List<Survey> survey(List<Login> logins) {
      logins.forEach(login -> hosts.add(login.getHost()));
      return logins.stream()
          .map(login -> login.getNode().equals("n1") ? survey.build() : BLANK)
          .toList();
    }

    @Override
    public Map<String, Failure> install(List<Installation> installations) {
      try {
        for (Installation installation : installations) {
          installed++;
          if (restartsTheEarlierAgent) {
            machine.start();
          } else {
            machine.join(installation.getJoinFile().toByteArray());
          }
        }
        return Map.of();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public Tunnels newTunnels() {
      throw new UnsupportedOperationException();
    }

    @Override
    public void handOver(Handover handover) {
      throw new UnsupportedOperationException();
    }

    @Override
    public OptionalInt carryOutHandover() {
      throw new UnsupportedOperationException();
    }
  }
}
