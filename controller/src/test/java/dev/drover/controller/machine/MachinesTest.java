package dev.drover.controller.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.drover.common.Failure;
import dev.drover.controller.manifest.Site;
import dev.drover.controller.manifest.SiteNode;
import dev.drover.controller.provider.Check;
import dev.drover.controller.provider.Controls;
import dev.drover.controller.provider.MachineChange;
import dev.drover.controller.provider.MachineChange.Action;
import dev.drover.controller.provider.MachineFailure;
import dev.drover.controller.provider.MachineListener;
import dev.drover.controller.provider.MachinePlan;
import dev.drover.controller.provider.Provider;
import dev.drover.controller.provider.Selection;
import dev.drover.controller.provider.Step;
import dev.drover.controller.provider.Step.Stage;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

final class MachinesTest {
  private static final String VMS =
      """
      providers: {a: {libvirt: "qemu://a/system"}, b: {libvirt: "qemu://b/system"}}
      images: {base: {source: "https://images.test/base.qcow2"}}
      networks: {lan: {mode: bridge, interface: br0}}
      nodes:
        "a[1:2]": {vm: {provider: a, image: base, networks: [lan]}}
        b1: {vm: {provider: b, image: base, networks: [lan]}}
      """;

  private final Failure refused = new Failure("refused", "try again");
  private final List<String> events = new CopyOnWriteArrayList<>();
  private Map<String, Stage> needs = Map.of();
  @TempDir private Path folder;

  @Test
  void aSiteOfExistingMachinesOpensNoProvider() {
    Site site = TestSites.load(folder, "nodes: {n1: {address: 10.0.0.1}}");
    Machines machines = new Machines(site, Set.of(), this::connect);

    assertThat(machines.plan(whole(site)).changes()).isEmpty();
    assertThat(machines.address(site.nodes().get(0))).contains("10.0.0.1");
    assertThat(Machines.doctor(Optional.of(site))).isEmpty();
    assertThat(events).isEmpty();
  }

  @Test
  void theDoctorLooksAtTheNetworksThatVmsJoinAndDroverDoesNotMake() {
    Site site =
        TestSites.load(
            folder,
            """
            providers: {here: {libvirt: "test:///default"}}
            images: {base: {source: "https://images.test/base.qcow2"}}
            networks: {own: {cidr: 10.9.0.0/24}, absent: {mode: existing}, unused: {mode: existing}}
            nodes:
              "a[1:2]": {vm: {image: base}}
              b1: {vm: {image: base, networks: [own, absent]}}
            """);

    List<Check> checks = Machines.doctor(Optional.of(site));

    boolean installed = checks.get(0).status() == Check.Status.OK;
    assumeTrue(installed || System.getenv("CI") != null, "libvirt0 is not installed");
    assertThat(checks)
        .filteredOn(check -> check.name().startsWith("network"))
        .extracting(Check::name, Check::status, Check::finding)
        .containsExactly(
            tuple("network default", Check.Status.OK, "running"),
            tuple("network absent", Check.Status.WARNING, "libvirt has no network named absent"));
  }

  @Test
  void theDoctorTellsAllOfEachHypervisorThoughTheyAreAlike() {
    String providers = VMS.replaceAll("qemu://(.)/system", "test:///default?host=$1");

    List<Check> checks = Machines.doctor(Optional.of(TestSites.load(folder, providers)));

    boolean installed = checks.get(0).status() == Check.Status.OK;
    assumeTrue(installed || System.getenv("CI") != null, "libvirt0 is not installed");
    assertThat(checks)
        .extracting(Check::name)
        .containsSubsequence("libvirt connection", "KVM", "libvirt connection", "KVM");
  }

  @Test
  void providersShareADownloadAndTheirOtherChangesAreToldApart() {
    Site site = TestSites.load(folder, VMS);
    needs = Map.of("download:base", Stage.DOWNLOAD, "pool:default", Stage.POOLS);
    Machines machines = new Machines(site, Set.of(), this::connect);

    assertThat(machines.plan(whole(site)).steps())
        .extracting(step -> step.changes().get(0).id(), Step::nodes)
        .containsExactly(
            tuple("download:base", List.of("a1", "a2", "b1")),
            tuple("pool:default@a", List.of("a1", "a2")),
            tuple("pool:default@b", List.of("b1")));
    assertThat(machines.plan(new Selection(site.select("b1"), false)).changes())
        .extracting(MachineChange::id)
        .containsExactly("download:base", "pool:default");
  }

  @Test
  void anUnreachableProviderIsOneFailureAndStopsNoOther() {
    Site site = TestSites.load(folder, VMS);
    Function<String, Provider> onlyB =
        address -> {
          if (address.contains("//a/")) {
            throw refused;
          }
          return connect(address);
        };

    MachinePlan plan = new Machines(site, Set.of(), onlyB).plan(whole(site));

    assertThat(plan.failures()).containsExactly(new MachineFailure(List.of("a1", "a2"), refused));
    assertThat(events).containsExactly("plan qemu://b/system [b1] true");
    assertThat(plan.providers()).contains("qemu://a/system");
  }

  @Test
  void aProviderThatLeftTheManifestIsVisitedOnlyForTheWholeSite() {
    Site site = TestSites.load(folder, VMS);
    Machines machines = new Machines(site, Set.of("qemu://old/system"), this::connect);

    assertThat(machines.plan(new Selection(site.select("a1"), false)).providers())
        .contains("qemu://old/system");
    assertThat(events).containsExactly("plan qemu://a/system [a1] false");

    assertThat(machines.plan(whole(site)).providers()).doesNotContain("qemu://old/system");
    assertThat(events).contains("plan qemu://old/system [] true");
  }

  @Test
  void aProvidersOldUriIsForgottenNotEmptied() {
    Site site = TestSites.load(folder, VMS);

    MachinePlan plan =
        new Machines(site, Set.of("qemu+ssh://a/system"), this::connect).plan(whole(site));

    assertThat(events).hasSize(2).noneMatch(event -> event.contains("ssh"));
    assertThat(plan.providers()).doesNotContain("qemu+ssh://a/system");
  }

  @Test
  void aLimitThatMatchesEveryNodeLeavesAloneWhatHasLeftTheManifest() {
    Site site = TestSites.load(folder, VMS);

    new Machines(site, Set.of("qemu://old/system"), this::connect)
        .plan(new Selection(site.nodes(), false));

    assertThat(events)
        .containsExactly("plan qemu://a/system [a1, a2] false", "plan qemu://b/system [b1] false");
  }

  @Test
  void oneHypervisorUnderTwoUrisIsRefusedAndNothingIsPlannedOnIt() {
    Site site = TestSites.load(folder, VMS.replace("qemu://b/", "qemu+ssh://a/"));

    MachinePlan plan = new Machines(site, Set.of(), this::connect).plan(whole(site));

    assertThat(events).isEmpty();
    assertThat(plan.failures()).hasSize(1);
    assertThat(plan.failures().get(0).nodes()).containsExactlyInAnyOrder("a1", "a2", "b1");
    assertThat(plan.failures().get(0).failure())
        .hasMessageContaining("qemu+ssh://a/system and qemu://a/system are one hypervisor");
  }

  @Test
  void twoOldUrisOfOneHypervisorAreEmptiedOnce() {
    Site site = TestSites.load(folder, "nodes: {n1: {address: 10.0.0.1}}");

    new Machines(site, Set.of("qemu://a/system", "qemu+ssh://a/system"), this::connect)
        .plan(whole(site));

    assertThat(events).hasSize(1);
  }

  @Test
  void aFailureStopsOnlyWhatDependsOnIt() {
    List<MachineFailure> failures =
        run(
            step(Stage.IMAGES, Action.CREATE, "image:bad", this::refuse, "n1"),
            step(Stage.NETWORKS, Action.CREATE, "network:own", () -> {}, "n1"),
            step(Stage.NETWORKS, Action.CREATE, "network:shared", () -> {}, "n1", "n2"),
            step(Stage.MACHINES, Action.CREATE, "vm:n1", () -> {}, "n1"),
            step(Stage.MACHINES, Action.CREATE, "vm:n2", () -> {}, "n2"));

    assertThat(failures).containsExactly(new MachineFailure(List.of("n1"), refused));
    assertThat(events)
        .containsExactly(
            "failed image:bad",
            "skipped network:own",
            "finished network:shared",
            "skipped vm:n1",
            "finished vm:n2");
  }

  @Test
  void whatIsSharedStaysWhileOneMachineCouldNotBeDeleted() {
    run(
        step(Stage.DELETE_MACHINES, Action.DELETE, "vm:n1", this::refuse, "n1"),
        step(Stage.DELETE_SHARED, Action.DELETE, "image:base", () -> {}, "n1", "n2"));

    assertThat(events).containsExactly("failed vm:n1", "skipped image:base");
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void machinesAreMadeSideBySide() {
    Phaser both = new Phaser(2);

    run(
        step(Stage.MACHINES, Action.CREATE, "vm:n1", both::arriveAndAwaitAdvance, "n1"),
        step(Stage.MACHINES, Action.CREATE, "vm:n2", both::arriveAndAwaitAdvance, "n2"));

    assertThat(events).containsExactlyInAnyOrder("finished vm:n1", "finished vm:n2");
  }

  private static Selection whole(Site site) {
    return new Selection(site.nodes(), true);
  }

  private List<MachineFailure> run(Step... steps) {
    MachineListener recorder =
        new MachineListener() {
          @Override
          public void finished(MachineChange change) {
            events.add("finished " + change.id());
          }

          @Override
          public void failed(MachineChange change, Failure failure) {
            events.add("failed " + change.id());
          }

          @Override
          public void skipped(MachineChange change) {
            events.add("skipped " + change.id());
          }
        };
    return new StepRunner(/* guests= */ null, recorder).run(List.of(steps));
  }

  private static Step step(Stage stage, Action action, String id, Runnable work, String... nodes) {
    return new Step(
        stage,
        List.of(MachineChange.of(action, id)),
        List.of(nodes),
        (joinFiles, progress) -> work.run());
  }

  private void refuse() {
    throw refused;
  }

  private Provider connect(String address) {
    return new Provider() {
      @Override
      public String identity() {
        return URI.create(address).getHost();
      }

      @Override
      public void plan(Selection selection, MachinePlan.Builder plan) {
        List<String> names = selection.nodes().stream().map(SiteNode::name).toList();
        events.add("plan " + address + " " + names + " " + selection.wholeSite());
        String[] nodes = names.toArray(String[]::new);
        needs.forEach((id, stage) -> plan.step(step(stage, Action.CREATE, id, () -> {}, nodes)));
      }

      @Override
      public void planDestroy(Selection selection, MachinePlan.Builder plan) {}

      @Override
      public void planRemoval(Selection selection, MachinePlan.Builder plan) {}

      @Override
      public void requireReplaceable(SiteNode node) {}

      @Override
      public Optional<Controls> controls(SiteNode node) {
        throw refused;
      }

      @Override
      public Optional<String> addressToAdopt(SiteNode node) {
        return Optional.empty();
      }

      @Override
      public void takeOver(SiteNode node) {}

      @Override
      public Optional<String> address(SiteNode node) {
        return Optional.empty();
      }

      @Override
      public String diagnose(SiteNode node) {
        return "";
      }

      @Override
      public Duration bootTimeout(SiteNode node) {
        return Duration.ZERO;
      }

      @Override
      public void close() {}
    };
  }
}
