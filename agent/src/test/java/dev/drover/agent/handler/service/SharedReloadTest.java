package dev.drover.agent.handler.service;

import static dev.drover.proto.Result.RESULT_CHANGED;
import static dev.drover.proto.Result.RESULT_FAILED;
import static dev.drover.proto.Result.RESULT_UNCHANGED;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.agent.contract.PaperNode;
import dev.drover.common.Failure;
import dev.drover.proto.Mode;
import dev.drover.proto.ResourceReport;
import dev.drover.proto.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a stand-in for what the lab's systemd 252 does not do. */
final class SharedReloadTest {
  private static final String WANTS = "/etc/systemd/system/multi-user.target.wants/";

  private final Set<String> running = new HashSet<>();
  private PaperNode node;
  private boolean linksOutdateAll;
  private boolean outdated;
  private boolean reloadFails;

  @BeforeEach
  void enableOnlyB(@TempDir Path directory) throws IOException {
    node = new PaperNode(directory).file(WANTS + "b.service", "");
    node.program("systemctl", this::systemctl);
  }

  @Test
  void aNeighbourIsUnchangedThoughANewLinkMakesSystemd255CallItStale() {
    linksOutdateAll = true;
    running.add("b.service");

    assertThat(applyBoth()).containsExactly(RESULT_CHANGED, RESULT_UNCHANGED);
  }

  @Test
  void aReloadThatFailsStopsOnlyTheUnitThatNeedsIt() {
    reloadFails = true;

    assertThat(applyBoth()).containsExactly(RESULT_FAILED, RESULT_CHANGED);
    assertThat(running).containsExactly("b.service");
  }

  private List<Result> applyBoth() {
    return node
        .report(Mode.MODE_APPLY, "service {name: 'a'}", "service {name: 'b'}")
        .getResourcesList()
        .stream()
        .map(ResourceReport::getResult)
        .toList();
  }

  private String systemctl(List<String> words) {
    List<String> units = words.subList(words.indexOf("--") + 1, words.size());
    if (words.contains("enable")) {
      node.file(WANTS + units.get(0), "");
      outdated = linksOutdateAll;
    } else if (words.contains("daemon-reload") && reloadFails) {
      throw new Failure("/run is full", "make room");
    } else if (words.contains("daemon-reload")) {
      outdated = false;
    } else if (words.contains("start")) {
      running.addAll(units);
    }
    return words.contains("show") ? units.stream().map(this::show).collect(joining("\n")) : "";
  }

  private String show(String unit) {
    return "Id=%s\nLoadState=loaded\nActiveState=%s\nNeedDaemonReload=%s\n"
        .formatted(unit, running.contains(unit) ? "active" : "inactive", outdated ? "yes" : "no");
  }
}
