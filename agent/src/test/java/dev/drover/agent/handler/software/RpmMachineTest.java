package dev.drover.agent.handler.software;

import static dev.drover.agent.contract.States.content;
import static dev.drover.proto.Result.RESULT_CHANGED;
import static dev.drover.proto.Result.RESULT_FAILED;
import static dev.drover.proto.Result.RESULT_UNCHANGED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.drover.agent.contract.Case;
import dev.drover.agent.contract.HandlerContract;
import dev.drover.agent.contract.Machine;
import dev.drover.agent.contract.States;
import dev.drover.agent.host.LinuxHost;
import dev.drover.proto.ResourceReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The real dnf, zypper and rpm, on a Debian machine whose os-release says otherwise. */
class RpmMachineTest extends HandlerContract {
  private static final String NOTHING =
      """
      rpm -qa 'lab-*' 'gpg-pubkey*' | xargs -r rpm -e
      rm -rf /var/cache/zypp/*
      rm -f /etc/yum.repos.d/lab.repo /etc/zypp/repos.d/lab.repo /etc/zypp/locks /etc/pki/rpm-gpg/drover-* /etc/os-release
      : >/etc/dnf/plugins/versionlock.list
      """;

  enum Tool {
    DNF(
        "ID=rocky\\nID_LIKE=\"rhel centos fedora\"",
        "/etc/dnf/plugins/versionlock.list",
        "No match for argument: lab-none"),
    ZYPPER(
        "ID=\"opensuse-leap\"\\nID_LIKE=\"suse opensuse\"",
        "/etc/zypp/locks",
        "No provider of 'lab-none' found");

    final String start;
    final String locks;
    final String notFound;

    Tool(String release, String locks, String notFound) {
      this.start = NOTHING + "printf '" + release + "\\n' >/etc/os-release\n";
      this.locks = locks;
      this.notFound = notFound;
    }
  }

  private Machine machine;
  private String key = "";

  @BeforeAll
  static void makeTheRepository() throws IOException {
    new Machine()
        .sh(
            Resources.toString(
                Resources.getResource(RpmMachineTest.class, "rpm-repository.sh"), UTF_8));
  }

  @AfterAll
  static void beDebianAgain() {
    new Machine().sh(NOTHING + "ln -s ../usr/lib/os-release /etc/os-release");
  }

  @BeforeEach
  void takeTheMachine() {
    machine = new Machine();
    key = machine.sh("cat /var/tmp/rpm/key.asc");
  }

  @Override
  protected List<Case> cases() {
    return Stream.of(Tool.values())
        .map(
            tool ->
                Case.of(
                        tool + " holds a version",
                        repository(),
                        "package {name: 'lab-hello' version: '1.0' hold: true}")
                    .given(tool.start)
                    .slow()
                    .converged("rpm -q lab-hello-1.0; grep lab-hello " + tool.locks)
                    .brokenBy("rpm -U /var/tmp/rpm/repository/noarch/lab-hello-2.0-1.noarch.rpm")
                    .left(
                        "rpm -q lab-hello; test -z \"$(find /etc -name lab.repo)\"; ! grep lab-hello "
                            + tool.locks))
        .toList();
  }

  @ParameterizedTest
  @EnumSource
  void aBadNameFailsAloneAndARemovalTakesNothingAlong(Tool tool) {
    machine.sh(tool.start);
    List<ResourceReport> installed =
        apply("name: 'lab-none'", "name: 'lab-virtual'", "name: 'lab-application'");
    assertThat(installed)
        .extracting(ResourceReport::getResult)
        .containsExactly(RESULT_FAILED, RESULT_CHANGED, RESULT_CHANGED);
    assertThat(installed.get(0).getMessage()).contains(tool.notFound);

    String library = "name: 'lab-library' state: PRESENCE_ABSENT";
    List<ResourceReport> refused = apply("name: 'lab-virtual'", "name: 'lab-application'", library);
    assertThat(refused)
        .extracting(ResourceReport::getResult)
        .containsExactly(RESULT_UNCHANGED, RESULT_UNCHANGED, RESULT_FAILED);
    assertThat(refused.get(2).getMessage()).contains("needed by (installed) lab-application");

    apply(library, "name: 'lab-application' state: PRESENCE_ABSENT", "name: 'lab-hello'");
    assertThat(machine.sh("rpm -qa 'lab-*'")).isEqualTo("lab-hello-2.0-1.noarch\n");
  }

  @ParameterizedTest
  @EnumSource
  void theLatestVersionReplacesAnOlderOneThatWasHeld(Tool tool) {
    machine.sh(tool.start);
    apply("name: 'lab-hello' version: '1.0'");
    machine.sh(tool == Tool.DNF ? "dnf versionlock add lab-hello" : "zypper addlock lab-hello");
    String latest =
        "name: 'lab-hello' version: 'latest' hold: false options: '%s'"
            .formatted(tool == Tool.DNF ? "--enablerepo=lab" : "--no-recommends");

    assertThat(apply(latest)).extracting(ResourceReport::getResult).containsExactly(RESULT_CHANGED);
    assertThat(machine.sh("rpm -q lab-hello")).startsWith("lab-hello-2.0");
    assertThat(apply(latest))
        .extracting(ResourceReport::getResult)
        .containsExactly(RESULT_UNCHANGED);
  }

  @ParameterizedTest
  @EnumSource
  void anUpgradeThatAnInstallBringsToLightComesInTheSameApply(Tool tool) {
    machine.sh(tool.start);
    apply("name: 'lab-hello' version: '1.0'");
    machine.sh("rm -rf /var/cache/dnf/* /var/cache/zypp/*");

    apply("name: 'lab-hello' version: 'latest'", "name: 'lab-library'");

    assertThat(machine.sh("rpm -q lab-hello")).startsWith("lab-hello-2.0");
  }

  @Test
  void dnfsOptionsDecideWhichVersionIsTheLatest() {
    machine.sh(Tool.DNF.start);
    apply("name: 'lab-hello' version: '1.0'");

    for (String options :
        List.of(
            "'--disablerepo=lab'", "['-x', 'lab-hello-2*', '--nodocs']", "'--enablerepo=none'")) {
      assertThat(apply("name: 'lab-hello' version: 'latest' options: " + options))
          .as(options)
          .extracting(ResourceReport::getResult)
          .containsExactly(RESULT_UNCHANGED);
    }
  }

  @Test
  void zyppersOptionsDecideWhichVersionIsTheLatest() {
    machine.sh(Tool.ZYPPER.start);
    apply("name: 'lab-hello' version: '1.0'");
    machine.sh(
        "mkdir -p /var/tmp/rpm/empty; zypper addrepo --type plaindir /var/tmp/rpm/empty empty");
    machine.sh("zypper refresh empty");

    List<ResourceReport> reports =
        apply("name: 'lab-hello' version: 'latest' options: '--from=empty'");
    machine.sh("zypper removerepo empty");

    assertThat(reports).extracting(ResourceReport::getResult).containsExactly(RESULT_UNCHANGED);
  }

  @ParameterizedTest
  @EnumSource
  void aSystemUpdateWaitsUntilAHoldHasLeft(Tool tool) {
    machine.sh(tool.start);
    apply("name: 'lab-hello' version: '1.0' hold: true");
    assertThat(SystemUpdate.run(new LinuxHost(), line -> {}).upgraded()).isZero();

    apply("name: 'lab-hello'");

    assertThat(SystemUpdate.run(new LinuxHost(), line -> {}).upgraded()).isOne();
    assertThat(machine.sh("rpm -q lab-hello")).startsWith("lab-hello-2.0");
  }

  @ParameterizedTest
  @EnumSource
  void packagesThatAnotherKeySignedAreNotInstalled(Tool tool) {
    machine.sh(tool.start);
    String otherKey = machine.sh("cat /usr/share/keyrings/drover-lab.asc");

    List<ResourceReport> reports =
        machine
            .apply(States.of(repository(otherKey), "package {name: 'lab-hello'}"))
            .getResourcesList();

    assertThat(reports.get(1).getResult()).isEqualTo(RESULT_FAILED);
    assertThat(machine.sh("rpm -qa 'lab-*'")).isEmpty();
  }

  /** The reports of these packages, with the repository declared too. */
  private List<ResourceReport> apply(String... packages) {
    List<String> resources = new ArrayList<>(List.of(repository()));
    Stream.of(packages).forEach(fields -> resources.add("package {" + fields + "}"));
    return machine.apply(States.of(resources.toArray(String[]::new))).getResourcesList().stream()
        .filter(report -> report.getId().startsWith("package:") && !report.getLeaving())
        .toList();
  }

  private String repository() {
    return repository(key);
  }

  private static String repository(String key) {
    return "repository {name: 'lab' url: 'file:///var/tmp/rpm/repository' key_data "
        + content(key)
        + "}";
  }
}
