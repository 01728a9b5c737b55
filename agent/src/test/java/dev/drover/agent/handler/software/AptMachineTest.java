package dev.drover.agent.handler.software;

import static dev.drover.agent.contract.States.content;
import static dev.drover.proto.Result.RESULT_CHANGED;
import static dev.drover.proto.Result.RESULT_FAILED;
import static dev.drover.proto.Result.RESULT_PENDING;
import static dev.drover.proto.Result.RESULT_UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.agent.contract.Case;
import dev.drover.agent.contract.HandlerContract;
import dev.drover.agent.contract.Machine;
import dev.drover.agent.contract.States;
import dev.drover.agent.handler.RecordingHost;
import dev.drover.proto.Mode;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AptMachineTest extends HandlerContract {
  static final String NO_PACKAGES =
      """
      dpkg-query -Wf '${Package}\\n' | grep ^lab- | xargs -r dpkg --purge --force-hold --force-remove-reinstreq
      rm -f /etc/apt/sources.list.d/* /etc/apt/keyrings/* /var/lib/apt/lists/*extra*
      """;
  private static final String URL = "http://10.99.0.1:8080/apt";
  private static final String INSTALL = "apt-get -qq update; apt-get -qq install ";
  private static final String HELLO_VERSION = "cat /usr/share/lab-hello/version";
  private static final String PINS = "/etc/apt/preferences.d/lab";

  private Machine machine;
  private String extraKey = "";
  private final RecordingHost host = new RecordingHost();

  @AfterEach
  void removeThePackages() {
    machine.sh(NO_PACKAGES + "rm -f " + PINS);
  }

  @BeforeEach
  void takeTheMachine() {
    machine = new Machine();
    extraKey = key("extra");
  }

  @Override
  protected List<Case> cases() {
    return List.of(
        Case.of(
                "a package at a version, held",
                "package {name: 'lab-hello' version: '1.0' hold: true}")
            .given(NO_PACKAGES)
            .converged("grep 1.0 /usr/share/lab-hello/version; apt-mark showhold | grep lab-hello")
            .brokenBy("apt-mark unhold lab-hello")
            .brokenBy(
                INSTALL + "--allow-change-held-packages lab-hello=2.0; apt-mark hold lab-hello")
            .left("test -e /usr/share/lab-hello/version; test -z \"$(apt-mark showhold)\""),
        Case.of("a repository", extra(extraKey))
            .given(NO_PACKAGES)
            .converged("apt-cache show lab-extra")
            .brokenBy("rm /etc/apt/keyrings/extra.asc")
            .brokenBy("echo 'Enabled: no' >>/etc/apt/sources.list.d/extra.sources")
            .foreign("cat /etc/apt/sources.list")
            .left("test -z \"$(find /etc/apt -name 'extra*')\""));
  }

  @Test
  void packagesComeAndGoInOneTransactionAndASecondRunStartsNoProgram() {
    machine.sh(INSTALL + "lab-hello");
    String[] packages = {
      "package {name: 'lab-application'}",
      "package {name: 'lab-hello' state: PRESENCE_ABSENT}",
      "package {name: 'lab-daemon'}"
    };

    assertThat(results(packages)).containsOnly(RESULT_CHANGED);
    assertThat(host.count("sh apt-get --quiet --yes")).isOne();
    assertThat(host.count("apt-get update")).isOne();
    assertThat(installed()).containsExactly("lab-application", "lab-daemon", "lab-library");

    host.commands().clear();
    assertThat(results(packages)).containsOnly(RESULT_UNCHANGED);
    assertThat(host.commands()).isEmpty();
  }

  @Test
  void theLatestVersionReplacesAnOlderOneAndOptionsStayWithTheirPackage() {
    machine.sh(INSTALL + "lab-hello=1.0 lab-daemon");
    String[] packages = {
      "package {name: 'lab-hello' version: 'latest'}",
      "package {name: 'lab-daemon' state: PRESENCE_ABSENT options: '--purge'}"
    };

    assertThat(results(packages)).containsOnly(RESULT_CHANGED);
    assertThat(machine.sh(HELLO_VERSION)).isEqualTo("2.0\n");
    assertThat(machine.succeeds("test -e /etc/lab-daemon.conf")).isFalse();
    assertThat(host.count("sh apt-get --quiet --yes")).isEqualTo(2);
    assertThat(results(packages)).containsOnly(RESULT_UNCHANGED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHoldHidesNoNewerVersion(boolean hold) {
    machine.sh(INSTALL + "lab-hello=1.0; apt-mark hold lab-hello");
    String latest = "package {name: 'lab-hello' version: 'latest' hold: " + hold + "}";

    assertThat(apply("package {name: 'lab-hello' version: 'latest'}").get(0).getMessage())
        .contains("is held");
    assertThat(results(latest)).containsExactly(RESULT_CHANGED);
    assertThat(machine.sh(HELLO_VERSION)).isEqualTo("2.0\n");
    assertThat(machine.succeeds("apt-mark showhold | grep lab-hello")).isEqualTo(hold);
    assertThat(results(latest)).containsExactly(RESULT_UNCHANGED);
  }

  @Test
  void anUpgradeThatAnInstallBringsToLightComesInTheSameApply() {
    machine.sh(INSTALL + "lab-hello=1.0; rm -r /var/lib/apt/lists/*");
    String latest = "package {name: 'lab-hello' version: 'latest'}";
    String[] packages = {latest, "package {name: 'lab-library'} after: 'package:lab-hello'"};

    assertThat(results(latest)).containsExactly(RESULT_UNCHANGED);
    machine.run(host, States.of(packages), Mode.MODE_PLAN);
    assertThat(host.count("apt-get update")).isZero();

    assertThat(results(packages)).containsExactly(RESULT_CHANGED, RESULT_CHANGED);
    assertThat(host.count("apt-get update")).isOne();
    assertThat(results(packages)).containsOnly(RESULT_UNCHANGED);
  }

  @Test
  void aPlanForeseesThatDroversOwnHoldGoes() {
    apply("package {name: 'lab-hello' version: '1.0' hold: true}");
    String newer = "package {name: 'lab-hello' version: '2.0'}";

    assertThat(machine.plan(States.of(newer)).getResources(0).getResult())
        .isEqualTo(RESULT_PENDING);
    assertThat(results(newer)).containsExactly(RESULT_CHANGED);
  }

  @Test
  void optionsDecideWhichVersionIsTheLatest() {
    machine.sh(INSTALL + "lab-hello=1.0");
    machine.sh("printf 'Package: *\\nPin: release a=lab\\nPin-Priority: 1\\n' >" + PINS);
    String latest = "package {name: 'lab-hello' version: 'latest' %s}";

    assertThat(results(latest.formatted(""))).containsExactly(RESULT_UNCHANGED);
    assertThat(results(latest.formatted("options: '--target-release=unfetched'")))
        .containsExactly(RESULT_UNCHANGED);
    assertThat(results(latest.formatted("options: '--target-release=lab'")))
        .containsExactly(RESULT_CHANGED);
    assertThat(machine.sh(HELLO_VERSION)).isEqualTo("2.0\n");
  }

  @Test
  void anUpgradeThatCannotBeFetchedFailsWithItsCause() {
    machine.sh(INSTALL + "lab-hello=1.0");
    machine.sh(
        """
        cd "$(mktemp -d)"; chmod 755 .
        apt-cache show lab-hello=2.0 | sed 's/^Version: .*/Version: 3.0/' >Packages
        echo "deb [trusted=yes] file:$PWD ./" >/etc/apt/sources.list.d/hollow.list
        apt-get -qq update
        """);

    ResourceReport report = apply("package {name: 'lab-hello' version: 'latest'}").get(0);

    assertThat(report.getResult()).isEqualTo(RESULT_FAILED);
    assertThat(report.getMessage()).contains("Failed to fetch", "File not found");
  }

  @Test
  void aNameWithItsArchitectureIsUpgradedAndKept() {
    machine.sh(INSTALL + "lab-hello=1.0 lab-application");

    List<ResourceReport> reports =
        apply(
            "package {name: 'lab-hello:all' version: 'latest'}",
            "package {name: 'lab-application:all'}",
            "package {name: 'lab-library' state: PRESENCE_ABSENT}");

    assertThat(reports.get(0).getResult()).isEqualTo(RESULT_CHANGED);
    assertThat(machine.sh(HELLO_VERSION)).isEqualTo("2.0\n");
    assertThat(reports.get(2).getMessage()).contains("would remove lab-application");
  }

  @Test
  void aRemovalFetchesNoLists() {
    machine.sh(INSTALL + "lab-daemon");

    assertThat(results("package {name: 'lab-daemon' state: PRESENCE_ABSENT}"))
        .containsOnly(RESULT_CHANGED);
    assertThat(host.count("apt-get update")).isZero();
    assertThat(machine.succeeds("test -e /etc/lab-daemon.conf"))
        .as("its configuration stays")
        .isTrue();
  }

  @Test
  void aBadPackageFailsAloneWithItsCause() {
    List<ResourceReport> reports =
        apply(
            "package {name: 'lab-broken'}",
            "package {name: 'lab.hello'}",
            "package {name: 'lab-library' version: '9'}",
            "package {name: 'lab-hello-'}",
            "package {name: '-oDebug::NoLocking=1'}",
            "package {name: 'lab-daemon'}");

    assertThat(reports.subList(0, 5))
        .extracting(ResourceReport::getResult)
        .containsOnly(RESULT_FAILED);
    assertThat(reports.get(0).getMessage()).contains("this package never installs");
    assertThat(reports.get(1).getMessage()).contains("Unable to locate package lab.hello");
    assertThat(reports.get(2).getMessage()).contains("Version '9' for 'lab-library' was not found");
    assertThat(reports.get(5).getResult()).isEqualTo(RESULT_CHANGED);
    assertThat(installed()).containsExactly("lab-daemon");
  }

  @Test
  void aVirtualPackageIsThereOnceItsProviderIs() {
    assertThat(results("package {name: 'lab-virtual'}")).containsOnly(RESULT_CHANGED);
    assertThat(results("package {name: 'lab-virtual'}")).containsOnly(RESULT_UNCHANGED);
    assertThat(installed()).containsExactly("lab-library");
  }

  @Test
  void anInstallThatWasCutOffIsFinished() {
    machine.sh(INSTALL + "lab-hello");
    for (String status : List.of("ok unpacked", "ok half-configured", "reinstreq half-installed")) {
      // dpkg's journal holds what it had not yet merged into its database when the power failed.
      machine.sh(
          "sed -i '/^Package: lab-hello$/{n;s/ok installed/"
              + status
              + "/}' /var/lib/dpkg/status\n"
              + "sed -n '/^Package: lab-hello$/,/^$/p' /var/lib/dpkg/status >/var/lib/dpkg/updates/0000");

      assertThat(apply("package {name: 'lab-hello'}").get(0).getBeforeMap())
          .containsEntry("state", status.substring(status.indexOf(' ') + 1));
      assertThat(installed()).as(status).containsExactly("lab-hello");
    }
  }

  @Test
  void anUpgradeKeepsAnEditedConfigurationAndDroppingTheVersionChangesNothing() {
    machine.sh(INSTALL + "lab-daemon=1.0; echo mine >/etc/lab-daemon.conf");

    assertThat(results("package {name: 'lab-daemon' version: '2.*'}")).containsOnly(RESULT_CHANGED);
    assertThat(results("package {name: 'lab-daemon'}")).containsOnly(RESULT_UNCHANGED);

    assertThat(machine.sh("cat /etc/lab-daemon.conf /usr/share/lab-daemon/version"))
        .isEqualTo("mine\n2.0\n");
  }

  @Test
  void aSystemUpdateUpgradesAllThatIsNotHeld() {
    machine.sh(INSTALL + "lab-hello=1.0 lab-daemon=1.0; apt-mark hold lab-daemon");
    machine.sh("rm -r /var/lib/apt/lists/*; touch /run/reboot-required");
    List<String> output = new CopyOnWriteArrayList<>();

    SystemUpdate.Result result = SystemUpdate.run(host, output::add);
    machine.sh("rm /run/reboot-required");

    assertThat(result.upgraded()).isOne();
    assertThat(result.rebootReasons()).singleElement().asString().contains("reboot-required");
    assertThat(output).contains("Setting up lab-hello (2.0) ...");
    assertThat(machine.sh("cd /usr/share; cat lab-hello/version lab-daemon/version"))
        .isEqualTo("2.0\n1.0\n");
    assertThat(SystemUpdate.run(host, line -> {})).isEqualTo(new SystemUpdate.Result(0, List.of()));
  }

  @Test
  void someoneElsesHoldIsRespected() {
    machine.sh(INSTALL + "lab-hello=1.0; apt-mark hold lab-hello");

    assertThat(apply("package {name: 'lab-hello' version: '2.0'}").get(0).getMessage())
        .contains("is held");
    assertThat(results("package {name: 'lab-hello' version: '2.0' hold: false}"))
        .containsOnly(RESULT_CHANGED);
  }

  @Test
  void aRemovalDoesNotTakeAWantedPackageAlong() {
    machine.sh(INSTALL + "lab-application");

    List<ResourceReport> reports =
        apply(
            "package {name: 'lab-application'}",
            "package {name: 'lab-library' state: PRESENCE_ABSENT}");

    assertThat(reports.get(1).getMessage()).contains("would remove lab-application");
    assertThat(installed()).containsExactly("lab-application", "lab-library");
  }

  @Test
  void whatAPackageBringsIsPendingInAPlanAndThereInTheSameApply() {
    String[] resources = {
      "user {name: 'operator1' groups: 'lab-daemon'}",
      extra(extraKey),
      "package {name: 'lab-daemon'}",
      "package {name: 'lab-extra'}",
      "service {name: 'lab-daemon'}"
    };

    assertThat(machine.plan(States.of(resources)).getResourcesList())
        .extracting(ResourceReport::getResult)
        .containsOnly(RESULT_PENDING);
    assertThat(results(resources)).containsOnly(RESULT_CHANGED, RESULT_UNCHANGED);
    assertThat(machine.sh("id -nG operator1; userdel -r operator1")).contains("lab-daemon");
    assertThat(installed()).containsExactly("lab-daemon", "lab-extra");
  }

  @Test
  void whatAStagedPackageMayBringWaitsForTheReboot() {
    machine.sh("mkdir -p /run/ostree; touch /run/ostree/staged-deployment");
    List<Result> results =
        results("user {name: 'daemon' groups: 'layered'}", "service {name: 'layered'}");
    machine.sh("rm -r /run/ostree");

    assertThat(results).containsExactly(Result.RESULT_DEFERRED, Result.RESULT_DEFERRED);
  }

  @Test
  void aRepositoryWithTheWrongKeyFailsUntilItIsMendedAndStopsNoOtherPackage() {
    for (Result hello : List.of(RESULT_CHANGED, RESULT_UNCHANGED)) {
      List<ResourceReport> reports = apply(extra(key("lab")), "package {name: 'lab-hello'}");

      assertThat(reports)
          .extracting(ResourceReport::getResult)
          .containsExactly(RESULT_FAILED, hello);
      assertThat(reports.get(0).getMessage()).contains("NO_PUBKEY");
    }
    String savedOnWindows = "\uFEFF" + extraKey.replace("\n", "\r\n");
    assertThat(results(extra(savedOnWindows), "package {name: 'lab-hello'}"))
        .containsExactly(RESULT_CHANGED, RESULT_UNCHANGED);
  }

  @Test
  void aRepositoryThatWouldStopAptIsNotLeftBehind() {
    String twice = extra(key("lab")).replace("suites: 'extra'", "suites: 'lab'");

    assertThat(apply(twice).get(0).getMessage())
        .contains("Conflicting values set for option Signed-By");
    assertThat(machine.succeeds("apt-get update")).isTrue();
  }

  @Test
  void anAbsentRepositoryGoesWithItsKey() {
    apply(extra(extraKey));

    assertThat(results("repository {name: 'extra' state: PRESENCE_ABSENT}"))
        .containsOnly(RESULT_CHANGED);
    assertThat(machine.sh("find /etc/apt -name 'extra*'")).isEmpty();
  }

  private String key(String suite) {
    return machine.sh("curl -fsS " + URL + "/" + suite + ".asc");
  }

  private static String extra(String key) {
    return "repository {name: 'extra' url: '"
        + URL
        + "' suites: 'extra' key_data "
        + content(key)
        + "}";
  }

  private List<String> installed() {
    return machine
        .sh(
            "dpkg-query -Wf '${db:Status-Status} ${Package}\\n' | sed -n 's/^installed lab-/lab-/p'")
        .lines()
        .toList();
  }

  private List<ResourceReport> apply(String... resources) {
    return machine.run(host, States.of(resources), Mode.MODE_APPLY).getResourcesList();
  }

  private List<Result> results(String... resources) {
    return apply(resources).stream().map(ResourceReport::getResult).toList();
  }
}
