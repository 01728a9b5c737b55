package dev.drover.controller.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProbeRoundsTest {
  private static final String WAITING =
      """
      probes:
        first: {path: "/cpus-{{ facts.cpus }}", required: true}
        second: {path: /second, required: true}
      files:
        /second: {content: "{{ facts.probes.first.type }}"}
        "/third-{{ facts.probes.second.type }}": {content: x}
      """;

  @AutoClose TestSite site;

  @BeforeEach
  void declareSite(@TempDir Path directory) throws IOException {
    site = new TestSite(directory, "n1");
  }

  @Test
  void oneApplyGoesOnUntilEachRequiredProbeIsAnswered() throws IOException {
    site.declare(WAITING + "directories: {'/cpus-{{ facts.cpus }}': {}}");

    TestSite.Ran apply = site.apply().ok();

    assertThat(apply.json().getAsJsonObject("summary").get("changed").getAsInt()).isEqualTo(3);
    assertThat(apply.status("n1")).isEqualTo("changed");
    assertThat(site.node("n1").file("/second")).hasContent("directory");
    assertThat(site.node("n1").file("/third-file")).hasContent("x");
    assertThat(site.apply().ok().status("n1")).isEqualTo("unchanged");
    assertThat(site.drover("facts").ok().out()).contains("facts.probes.first.type");
  }

  @Test
  void aPlanShowsWhatALaterRoundUndoes() throws IOException {
    site.declare("files: {/old: {content: x}}");
    site.apply().ok();
    site.declare(WAITING + "directories: {'/cpus-{{ facts.cpus }}': {}}");

    assertThat(site.drover("plan").out()).contains("file:/old");

    site.apply().ok();
    assertThat(site.node("n1").file("/old")).doesNotExist();
  }

  @Test
  void aMistakeThatOnlyALaterRoundMeetsLeavesTheEarlierOnesTold() throws IOException {
    site.declare(
        """
        probes: {made: {path: /made, required: true}}
        directories: [/made]
        files: {/later: {content: "{{ facts.probes.made.type | int // 0 }}"}}
        """);

    TestSite.Ran apply = site.apply();

    assertThat(apply.status("n1")).isEqualTo("failed");
    assertThat(apply.json().getAsJsonObject("summary").get("changed").getAsInt()).isOne();
  }

  @Test
  void aProbeThatNothingMendsFailsItsNodeAfterTheRest() throws IOException {
    site.declare(WAITING + "directories: {/other: {}}");

    TestSite.Ran apply = site.apply();

    assertThat(apply.status("n1")).isEqualTo("failed");
    assertThat(apply.out()).contains("the required probe `first` still fails");
    assertThat(site.node("n1").file("/other")).isDirectory();
  }
}
