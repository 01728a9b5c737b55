package dev.drover.agent.handler.service;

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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServiceMachineTest extends HandlerContract {
  private static final String INSTALL = "[Install]\nWantedBy=multi-user.target\n";
  private static final String COUNT = "/bin/sh -c \"echo $WORD >>/run/web.starts\"\n";
  private static final String DAEMON =
      "[Unit]\nStartLimitIntervalSec=0\n[Service]\nExecStart=/bin/sleep infinity\nExecStartPre="
          + COUNT
          + "ExecReload=/bin/touch /run/web.reloaded\n";
  private static final String NO_UNITS =
      """
      systemctl stop 'web*'
      find /etc/systemd/system /run/systemd/system /usr/lib/systemd/system -name 'web*' -prune -exec rm -r {} +
      rm -f /run/web.* /etc/web.conf
      systemctl daemon-reload
      systemctl reset-failed
      """;
  private static final String STARTED = "systemctl enable --now web\n";
  private static final String UP = "systemctl is-active web; systemctl is-enabled web\n";

  private Machine machine;
  private final RecordingHost host = new RecordingHost();

  @AfterEach
  void removeTheUnits() {
    machine.sh(NO_UNITS);
  }

  @BeforeEach
  void takeTheMachine() {
    machine = new Machine();
  }

  @Override
  protected List<Case> cases() {
    return List.of(
        Case.of(
                "a unit of Drover's",
                "service {name: 'web' data " + content(DAEMON + INSTALL) + "}")
            .given(NO_UNITS)
            .converged(UP)
            .brokenBy("systemctl disable --now web")
            .brokenBy("rm /etc/systemd/system/multi-user.target.wants/web.service")
            .brokenBy("echo Nice=1 >>/etc/systemd/system/web.service")
            .left("test -z \"$(find /etc/systemd -name 'web*')\"; ! systemctl is-active web"),
        Case.of(
                "a drop-in for a running service",
                "service {name: 'web' " + dropIn("a", "one") + "}")
            .given(NO_UNITS + vendor("web.service", DAEMON + INSTALL) + STARTED)
            .converged(UP + "tail -1 /run/web.starts | grep one")
            .brokenBy("systemctl stop web")
            .brokenBy("systemctl mask web")
            .left(
                UP
                    + "test ! -e /etc/systemd/system/web.service.d; ! tail -1 /run/web.starts | grep one"),
        Case.of("a masked service", "service {name: 'web' state: STATE_MASKED}")
            .given(NO_UNITS + vendor("web.service", DAEMON + INSTALL) + STARTED)
            .converged("systemctl is-enabled web | grep -x masked; ! systemctl is-active web")
            .brokenBy("systemctl unmask web; systemctl mask --runtime web")
            .left(UP));
  }

  @Test
  void twoChangedDropInsGiveOneReloadAndOneRestart() {
    machine.sh(vendor("web.service", DAEMON + INSTALL) + STARTED);
    apply("service {name: 'web' " + dropIn("a", "one") + dropIn("b.conf", "two") + "}");
    assertThat(host.count("daemon-reload")).isOne();

    apply("service {name: 'web' " + dropIn("a", "three") + "}");

    assertThat(host.count("daemon-reload")).isEqualTo(2);
    assertThat(machine.sh("cat /run/web.starts")).isEqualTo("\ntwo\nthree\n");
  }

  @Test
  void neighboursShareOneReloadSoOneMayRequireTheNext() {
    String requiring = "[Unit]\nRequires=web2.service\n" + DAEMON + INSTALL;

    assertThat(
            results(
                "service {name: 'web1' data " + content(requiring) + "}",
                "service {name: 'web2' data " + content(DAEMON + INSTALL) + "}"))
        .containsExactly(RESULT_CHANGED, RESULT_CHANGED);

    assertThat(host.count("daemon-reload")).isOne();
    assertThat(starts()).isEqualTo(2);
  }

  @Test
  void aServiceThatMustNotRunIsStoppedAfterItsNeighbourHasPulledItIn() {
    machine.sh(vendor("web2.service", DAEMON));
    String wanting = "[Unit]\nWants=web2.service\nAfter=web2.service\n" + DAEMON + INSTALL;

    apply(
        "service {name: 'web1' data " + content(wanting) + "}",
        "service {name: 'web2' state: STATE_STOPPED}");

    assertThat(starts()).isEqualTo(2);
    assertThat(state("web2")).startsWith("inactive");
  }

  @Test
  void aServiceThatWasJustStartedIsNotAlsoRestarted() {
    apply(
        config("1"),
        "service {name: 'web' restart_on: 'file:*' data " + content(DAEMON + INSTALL) + "}");

    assertThat(starts()).isOne();
    assertThat(host.count("daemon-reload")).isOne();
  }

  @Test
  void aRestartIsStillOwedAfterAFailureKeptItFromHappening() {
    machine.sh(vendor("web.service", DAEMON + INSTALL) + STARTED);
    String service = "after: 'check:*' service {name: 'web' restart_on: 'file:/etc/web.conf'}";
    String check = "check {name: 'gate' path: '/run/web.gate' timeout: 1}";
    apply(config("1"), check, service);
    assertThat(starts()).isOne();

    machine.sh("touch /run/web.gate");
    apply(config("1"), check, service);
    apply(config("1"), check, service);

    assertThat(starts()).isEqualTo(2);
  }

  @Test
  void reloadOnReloadsAndAStoppedServiceIsLeftAlone() {
    machine.sh(vendor("web.service", DAEMON + INSTALL) + STARTED);
    apply(config("1"), "service {name: 'web' reload_on: 'file:*'}");
    machine.sh("test -e /run/web.reloaded");

    apply(config("2"), "service {name: 'web' state: STATE_STOPPED restart_on: 'file:*'}");

    assertThat(starts()).isOne();
    assertThat(state("web")).isEqualTo("inactive disabled");
  }

  @Test
  void aChangedTimerRestartsAndItsJobIsNeitherStartedNorDrift() {
    String job =
        "service {name: 'web' data " + content("[Service]\nType=oneshot\nExecStart=" + COUNT) + "}";
    assertThat(results(timer("1h"), job)).containsOnly(RESULT_CHANGED);
    String invocation = machine.sh("systemctl show -P InvocationID web.timer");

    assertThat(results(timer("2h"), job)).containsExactly(RESULT_UNCHANGED, RESULT_CHANGED);

    assertThat(machine.sh("systemctl show -P InvocationID web.timer")).isNotEqualTo(invocation);
    assertThat(state("web.timer")).isEqualTo("active enabled");
    assertThat(starts()).isZero();
  }

  @Test
  void aJobRunsOnlyForWhatItWatches() {
    String data = " data " + content("[Service]\nType=oneshot\nExecStart=" + COUNT + INSTALL) + "}";
    apply("service {name: 'web'" + data);
    assertThat(starts()).isZero();
    assertThat(state("web")).isEqualTo("inactive enabled");

    assertThat(results(config("1"), "service {name: 'web' restart_on: 'file:*'" + data))
        .containsOnly(RESULT_CHANGED);
    assertThat(starts()).isOne();
    assertThat(apply("service {name: 'web' state: STATE_RUNNING" + data).getNextStep())
        .contains("RemainAfterExit");
  }

  @Test
  void aStaticUnitIsStartedIfItIsThePackagesAndOnlyWrittenIfItIsDrovers() {
    machine.sh(vendor("web.service", DAEMON));

    assertThat(
            results("service {name: 'web'}", "service {name: 'web2' data " + content(DAEMON) + "}"))
        .containsOnly(RESULT_CHANGED);

    assertThat(state("web")).isEqualTo("active static");
    assertThat(state("web2")).isEqualTo("inactive static");
  }

  @Test
  void anAliasStandsForItsUnit() {
    machine.sh(vendor("web.service", DAEMON + INSTALL + "Alias=web2.service\n") + STARTED);
    assertThat(results("service {name: 'web2'}")).containsOnly(RESULT_UNCHANGED);

    assertThat(results("service {name: 'web2' state: STATE_STOPPED}")).containsOnly(RESULT_CHANGED);
    assertThat(state("web")).isEqualTo("inactive disabled");

    assertThat(results()).containsOnly(RESULT_CHANGED);
    assertThat(state("web")).isEqualTo("active enabled");
  }

  @Test
  void aUnitIsEnabledByAnAliasAlone() {
    String service =
        "service {name: 'web' data " + content(DAEMON + "[Install]\nAlias=web2.service\n") + "}";

    assertThat(results(service)).containsOnly(RESULT_CHANGED);
    assertThat(results(service)).containsOnly(RESULT_UNCHANGED);
    assertThat(state("web")).isEqualTo("active enabled");
  }

  @Test
  void aTemplateIsWrittenAndItsInstancesRun() {
    String[] units = {
      "service {name: 'web@a'}",
      "service {name: 'web@b'}",
      "service {name: 'web@' data " + content(DAEMON + INSTALL) + "}"
    };
    assertThat(machine.plan(States.of(units)).getResourcesList())
        .extracting(ResourceReport::getResult)
        .containsOnly(RESULT_PENDING);
    assertThat(results(units)).containsOnly(RESULT_CHANGED);
    assertThat(state("web@b")).isEqualTo("active enabled");

    host.commands().clear();
    assertThat(results(units)).containsOnly(RESULT_UNCHANGED);
    assertThat(host.commands()).as("one question for all units").hasSize(1);
  }

  @Test
  void aUnitFileUnderFilesIsLoadedBeforeItsRestart() {
    String service = "service {name: 'web' restart_on: 'file:*'}";
    for (String word : List.of("one", "two")) {
      String text = DAEMON + "Environment=WORD=" + word + "\n" + INSTALL;
      apply("file {name: '/etc/systemd/system/web.service' data " + content(text) + "}", service);
    }

    assertThat(machine.sh("cat /run/web.starts")).isEqualTo("one\ntwo\n");
  }

  @Test
  void maskingAMaskedUnitChangesNothing() {
    machine.sh(vendor("web.service", DAEMON) + "systemctl mask web");

    assertThat(results("service {name: 'web' state: STATE_MASKED}")).containsOnly(RESULT_UNCHANGED);
  }

  @Test
  void aMaskedUnitIsStoppedAndCountsAsDisabled() {
    machine.sh(vendor("web.service", DAEMON + INSTALL) + STARTED + "\nsystemctl mask web");
    String stopped = "service {name: 'web' state: STATE_STOPPED enabled: false}";

    assertThat(results(stopped)).containsOnly(RESULT_CHANGED);
    assertThat(results(stopped)).containsOnly(RESULT_UNCHANGED);
    assertThat(state("web")).endsWith(" masked").doesNotStartWith("active");
  }

  @Test
  void aUnitWhoseFileIsInEtcCannotBeMasked() {
    machine.sh("echo '" + DAEMON + INSTALL + "' >/etc/systemd/system/web.service\n" + STARTED);

    assertThat(apply("service {name: 'web' state: STATE_MASKED}").getMessage())
        .contains("cannot be masked", "/etc/systemd/system/web.service");
    assertThat(state("web")).isEqualTo("active enabled");
  }

  @Test
  void aServiceThatWasMaskedAndThenRunIsLeftAsItWasFound() {
    machine.sh(vendor("web.service", DAEMON + INSTALL) + STARTED);
    for (String state : List.of("MASKED", "RUNNING", "STOPPED", "MASKED")) {
      assertThat(results("service {name: 'web' state: STATE_" + state + "}"))
          .containsOnly(RESULT_CHANGED);
    }
    apply();

    assertThat(state("web")).isEqualTo("active enabled");
  }

  @Test
  void anAbsentUnitIsStoppedAndRemoved() {
    apply(
        "service {name: 'web' " + dropIn("a", "one") + " data " + content(DAEMON + INSTALL) + "}");

    assertThat(results("service {name: 'web' state: STATE_ABSENT}")).containsOnly(RESULT_CHANGED);

    assertThat(
            machine.sh(
                "find /etc/systemd -name 'web*'; systemctl list-units --all --no-legend 'web*'"))
        .isEmpty();
  }

  @Test
  void aServiceThatKeepsRestartingFailsAndOneThatItsNeighbourRestartsDoesNot() {
    String looping =
        "[Unit]\nStartLimitIntervalSec=0\n[Service]\nRestart=always\nRestartSec=0\nExecStart=/bin/sleep 0.2\n";
    assertThat(apply("service {name: 'web' data " + content(looping + INSTALL) + "}").getMessage())
        .contains("did not stay running");

    String partOfWeb = "[Unit]\nPartOf=web.service\n" + DAEMON + INSTALL;
    for (String version : List.of("# one\n", "# two\n")) {
      assertThat(
              results(
                  "service {name: 'part' data " + content(version + partOfWeb) + "}",
                  "service {name: 'web' data " + content(version + DAEMON + INSTALL) + "}"))
          .containsExactly(RESULT_CHANGED, RESULT_CHANGED);
    }
    apply();
  }

  @Test
  void aServiceThatDiesShowsItsLastWordsAndLeavesNoTrace() {
    for (String how : List.of("Type=simple", "Type=notify", "Restart=always\nRestartSec=5")) {
      String script = "seq -f chatter%%g 20; echo port is taken; sleep 0.1; exit 3";
      String text = "[Service]\n" + how + "\nExecStart=/bin/sh -c '" + script + "'\n";

      ResourceReport report = apply("service {name: 'web' data " + content(text + INSTALL) + "}");

      assertThat(report.getResult()).as(how).isEqualTo(RESULT_FAILED);
      assertThat(report.getMessage())
          .contains("chatter20", "port is taken", "status=3")
          .doesNotContain("chatter9");
      apply();
      assertThat(machine.sh("systemctl list-units --all --no-legend 'web*'")).isEmpty();
    }
  }

  @Test
  void aMissingUnitIsPendingInAPlanAndNamedInAnApply() {
    String service = "service {name: 'web'}";

    assertThat(machine.plan(States.of(service)).getResources(0).getResult())
        .isEqualTo(RESULT_PENDING);
    assertThat(apply(service).getMessage()).isEqualTo("the node has no unit web.service");
  }

  @Test
  void aNameThatIsAPatternAnOptionOrAPathReachesNoOtherUnit() {
    machine.sh(vendor("web.service", DAEMON + INSTALL) + STARTED);

    assertThat(
            results(
                "service {name: 'we*' state: STATE_STOPPED}",
                "service {name: '--all' state: STATE_STOPPED}",
                "service {name: 'web2' " + dropIn("../web.service.d/a", "one") + "}",
                "service {name: 'drover-agent'}",
                "service {name: 'web'}"))
        .containsExactly(
            RESULT_FAILED, RESULT_UNCHANGED, RESULT_FAILED, RESULT_FAILED, RESULT_UNCHANGED);
  }

  /** The report of the last resource. */
  private ResourceReport apply(String... resources) {
    List<ResourceReport> reports = run(resources);
    return reports.get(reports.size() - 1);
  }

  private List<Result> results(String... resources) {
    return run(resources).stream().map(ResourceReport::getResult).toList();
  }

  private List<ResourceReport> run(String... resources) {
    return machine.run(host, States.of(resources), Mode.MODE_APPLY).getResourcesList();
  }

  private long starts() {
    return machine.sh("touch /run/web.starts; cat /run/web.starts").lines().count();
  }

  private String state(String unit) {
    return machine
        .sh("echo $(systemctl is-active " + unit + ") $(systemctl is-enabled " + unit + ")")
        .strip();
  }

  private static String vendor(String unit, String text) {
    return "echo '" + text + "' >/usr/lib/systemd/system/" + unit + "\n";
  }

  private static String dropIn(String name, String word) {
    return "drop_ins {key: '" + name + "' value: '[Service]\\nEnvironment=WORD=" + word + "'} ";
  }

  private static String config(String text) {
    return "file {name: '/etc/web.conf' data " + content(text) + "}";
  }

  private static String timer(String delay) {
    String text = "[Timer]\nOnActiveSec=" + delay + "\n[Install]\nWantedBy=timers.target\n";
    return "service {name: 'web.timer' data " + content(text) + "}";
  }
}
