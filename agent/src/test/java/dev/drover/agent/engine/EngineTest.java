package dev.drover.agent.engine;

import static dev.drover.proto.Result.RESULT_CHANGED;
import static dev.drover.proto.Result.RESULT_DEFERRED;
import static dev.drover.proto.Result.RESULT_FAILED;
import static dev.drover.proto.Result.RESULT_PENDING;
import static dev.drover.proto.Result.RESULT_SKIPPED;
import static dev.drover.proto.Result.RESULT_UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.drover.agent.handler.Value;
import dev.drover.agent.host.Command;
import dev.drover.common.Failure;
import dev.drover.proto.Cause;
import dev.drover.proto.Probe;
import dev.drover.proto.ProbeResult;
import dev.drover.proto.Progress;
import dev.drover.proto.Report;
import dev.drover.proto.ResourceReport;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class EngineTest extends EngineFixture {
  @Test
  void aPlanShowsTheDifferenceAndWritesNothing() throws IOException {
    sandbox.write("/f", "old\n");

    ResourceReport report = plan(file("/f", "new\n")).getResources(0);

    assertThat(report.getResult()).isEqualTo(RESULT_PENDING);
    assertThat(report.getBeforeMap()).containsOnly(entry("content", "old\n"));
    assertThat(report.getAfterMap()).containsOnly(entry("content", "new\n"));
    assertThat(sandbox.read("/f")).isEqualTo("old\n");
    assertThat(sandbox.ledger()).doesNotExist();
  }

  @Test
  void anApplyWithNothingToChangeLeavesTheLedgerAlone() throws IOException {
    apply(file("/a/f", "text"));
    byte[] journal = Files.readAllBytes(sandbox.ledger().resolve("journal"));

    assertThat(results(apply(file("/a/f", "text")))).containsExactly(RESULT_UNCHANGED);
    assertThat(sandbox.ledger().resolve("journal")).hasBinaryContent(journal);
  }

  @Test
  void driftIsToldFromAChangeOfTheManifest() throws IOException {
    apply(file("/f", "one"));
    sandbox.write("/f", "edited");

    assertThat(plan(file("/f", "one") + " tags: 'new'").getResources(0).getCause())
        .isEqualTo(Cause.CAUSE_DRIFT);
    assertThat(plan(file("/f", "two")).getResources(0).getCause()).isEqualTo(Cause.CAUSE_MANIFEST);
  }

  @Test
  void aFailureStopsOnlyWhatDependsOnIt() {
    Report report =
        apply(
            service("a", "a", "refused"),
            service("b", "b", "text") + " after: 'service:a'",
            service("c", "c", "text") + " after: 'service:b'",
            service("d", "d", "text"));

    assertThat(results(report))
        .containsExactly(RESULT_FAILED, RESULT_SKIPPED, RESULT_SKIPPED, RESULT_CHANGED);
    assertThat(report.getResources(0).getMessage()).isEqualTo("it was refused");
    assertThat(report.getResources(0).getNextStep()).isEqualTo("ask nicely");
    assertThat(report.getResources(2).getMessage()).isEqualTo("it needs service:a, which failed");
  }

  @Test
  void aChangeThatDoesNotHoldIsAFailure() {
    ResourceReport report = apply(service("a", "x", "ignored")).getResources(0);

    assertThat(report.getResult()).isEqualTo(RESULT_FAILED);
    assertThat(report.getMessage()).isEqualTo("the drop in x still differs after the change");
  }

  @Test
  void aRefusalFailsAPlanUnlessANeedIsStillPending() {
    services.marks = setting -> setting.refused(new Failure("it cannot be", "give up"));

    assertThat(results(plan(service("a", "x", "text")))).containsExactly(RESULT_FAILED);
    assertThat(results(plan(file("/f", ""), service("a", "x", "text") + " after: 'file:/f'")))
        .containsExactly(RESULT_PENDING, RESULT_PENDING);
  }

  @Test
  void aHandlerCannotChangeTheMachineWhileObserving() throws IOException {
    sandbox.write("/f", "kept");
    services.whenObserving = host -> host.delete("/f");

    assertThat(results(plan(service("a")))).containsExactly(RESULT_FAILED);
    assertThat(sandbox.path("/f")).exists();
  }

  @Test
  void whatCannotBeRecordedIsNotChanged() throws IOException {
    sandbox.write("/f", "old");
    Files.createDirectories(sandbox.ledger().resolve("journal.next/in-the-way"));

    ResourceReport report = apply(file("/f", "new")).getResources(0);

    assertThat(report.getMessage()).startsWith("cannot write the ledger");
    assertThat(sandbox.read("/f")).isEqualTo("old");
  }

  @Test
  void neighboursShareABatchAsFarAsTheirNeedsAllow() {
    services.batches = true;

    apply(
        service("a", "a", "text"),
        service("b", "b", "text"),
        service("c", "c", "text") + " after: 'service:a'",
        service("d", "d", "text"),
        service("e", "e", "text"));

    assertThat(services.batchSizes).containsExactly(2, 3);
  }

  @Test
  void neighboursGoThroughTheStagesTogetherAndWhatNeedsOneWaitsForThat() {
    List<String> stages = new ArrayList<>();
    services.sharesStages = true;
    services.whenActivating = name -> stages.add(name + " of " + services.machine.size());
    services.whenConfirming =
        name -> {
          stages.add("confirm " + name);
          if (name.equals("a")) {
            throw new IllegalStateException("it fell over");
          }
        };

    Report report =
        apply(
            service("a", "a", "text"),
            service("b", "b", "text"),
            service("c", "c", "text") + " after: 'service:a'");

    assertThat(stages).containsExactly("a of 2", "b of 2", "confirm a", "confirm b");
    assertThat(results(report)).containsExactly(RESULT_FAILED, RESULT_CHANGED, RESULT_SKIPPED);
  }

  @Test
  void aFailedBatchFailsOnlyTheResourceAtFault() {
    services.batches = true;

    Report report =
        apply(service("a", "a", "text"), service("b", "b", "refused"), service("c", "c", "text"));

    assertThat(results(report)).containsExactly(RESULT_CHANGED, RESULT_FAILED, RESULT_CHANGED);
  }

  @Test
  void deferredWorkOwesARebootUntilItHoldsAndAgainWhenItLeaves() {
    services.marks = setting -> setting.deferred("it is read at boot");

    Report report = apply(service("a", "x", "text"));
    assertThat(results(report)).containsExactly(RESULT_DEFERRED);
    assertThat(report.getRebootReasonsList()).containsExactly("service:a: it is read at boot");

    services.machine.put("x", Value.of("text", "text"));
    assertThat(apply(service("a", "x", "text")).getRebootReasonsList()).isEmpty();

    assertThat(results(apply(service("a")))).containsExactly(RESULT_DEFERRED);
    assertThat(results(apply())).containsExactly(RESULT_DEFERRED);
    services.machine.clear();
    assertThat(results(apply())).containsExactly(RESULT_UNCHANGED);
    assertThat(results(apply())).isEmpty();
  }

  @Test
  void whatFollowsDeferredWorkWaitsForTheRebootUnlessItHoldsAlready() throws IOException {
    services.marks = setting -> setting.deferred("it is read at boot");
    sandbox.write("/right", "text");
    String[] state = {
      service("a", "x", "text"),
      file("/new", "text") + " after: 'service:a'",
      file("/right", "text") + " after: 'service:a'"
    };

    assertThat(results(apply(state)))
        .containsExactly(RESULT_DEFERRED, RESULT_DEFERRED, RESULT_UNCHANGED);
    assertThat(sandbox.path("/new")).doesNotExist();

    services.machine.put("x", Value.of("text", "text"));
    apply(state);
    assertThat(sandbox.read("/new")).isEqualTo("text");
  }

  @Test
  void anUpdatesRequestForARebootIsReported() throws IOException {
    sandbox.write("/run/reboot-required", "");
    sandbox.write("/run/reboot-required.pkgs", "libc6\ndbus\nlibc6\n");

    assertThat(plan().getRebootReasonsList()).singleElement().asString().endsWith(": libc6, dbus");
  }

  @Test
  void anUnknownResourceIsNeitherAppliedNorUndoneAndHoldsBackItsDependants() throws IOException {
    apply(file("/f", "text"));

    Report report =
        apply("file { name: '/f' } unknown: true", file("/g", "") + " after: 'file:/f'");

    assertThat(results(report)).containsExactly(RESULT_PENDING, RESULT_PENDING);
    assertThat(sandbox.read("/f")).isEqualTo("text");
    assertThat(sandbox.path("/g")).doesNotExist();
  }

  @Test
  void aCycleStopsTheRunBeforeAnythingIsUndone() {
    apply(file("/f", "text"));

    assertThat(apply(file("/g", "") + " after: 'file:/g'").getError())
        .contains("file:/g -> file:/g");
    assertThat(sandbox.path("/f")).exists();
  }

  @Test
  void theOutputOfAChangeIsPassedOnAndThatOfAQueryIsNot() {
    services.whenApplying =
        host -> {
          host.run(Command.query("echo", "looking"));
          host.run(Command.change("echo", "working"));
        };

    apply(service("a", "x", "text"));

    assertThat(progress).map(Progress::getOutput).containsExactly("", "working");
    assertThat(progress).map(Progress::getId).containsOnly("service:a");
  }

  @Test
  void probesAnswerForPathsAndCommands() throws IOException {
    sandbox.write("/d/f", "");
    Probes probes = new Probes(sandbox.host());

    assertThat(probes.answer(Probe.newBuilder().setPath("/d").build()).getType())
        .isEqualTo("directory");
    assertThat(probes.answer(Probe.newBuilder().setPath("/d/f/g").build()).getExists()).isFalse();
    assertThat(
            probes.answer(
                Probe.newBuilder().addAllRun(List.of("sh", "-c", "echo a; echo; exit 3")).build()))
        .isEqualTo(ProbeResult.newBuilder().setRc(3).setStdout("a\n").build());
  }
}
